// Reading segments: to restore their frames, and to walk them.
#include "vm/runtime/compiler_host.h"
#include "vm/runtime/continuations/segments.h"
#include "vm/runtime/library/known.h"

#include <stdlib.h>
#include <string.h>

static const uint64_t *record_at(Ref segment, RecordPlace place) {
    return (uint64_t *)segment_head(segment) + place.word;
}
static SavedFrame frame_at(Ref segment, RecordPlace place) { return *(const SavedFrame *)record_at(segment, place); }

// Returns where the next record starts. `words` may be NULL.
static RecordPlace unpack(Ref segment, RecordPlace place, Value *words) {
    const uint64_t *record = record_at(segment, place), *references = record + FRAME_WORDS;
    SavedFrame frame = *(const SavedFrame *)record;
    const uint64_t *number = references + bitmap_words(frame);
    uint32_t reference = place.reference + frame.kept_count;
    for (size_t i = 0; i < frame.word_count; i++) {
        bool is_reference = slot_bit(references, i);
        if (words) words[i] = is_reference ? ref_value(array_get(segment, reference)) : (Value){.bits = *number};
        reference += is_reference;
        number += !is_reference;
    }
    return (RecordPlace){place.word + (uint32_t)(number - record), reference};
}

SavedFrame saved_stack_pop(JavaThread *thread, Ref continuation) {
    Ref segment = get_ref(continuation, known.Continuation_vm_frames);
    if (ref_is_null(segment)) return (SavedFrame){.kind = SAVED_NOTHING};
    SegmentHead *head = segment_head(segment);
    SavedFrame frame = frame_at(segment, head->newest);
    if (frame.kind == SAVED_COMPILED) compiler_host_note_restored(frame.place);
    thread->saved_words.count = 0;
    RecordPlace next = unpack(segment, head->newest, (Value *)saved_words_reserve(thread, frame.word_count));
    if (next.word == segment_word_count(segment)) {
        set_ref(continuation, known.Continuation_vm_frames, array_get(segment, SEGMENT_OLDER));
    } else { // The frame may let go of these long before the segment is used up.
        for (size_t i = head->newest.reference; i < next.reference; i++) array_set(segment, i, NULL_REF);
        head->newest = next;
    }
    return frame;
}

static Value *unpack_copy(Ref segment, RecordPlace place) {
    Value *words = NEW_ARRAY(Value, frame_at(segment, place).word_count);
    unpack(segment, place, words);
    return words;
}

SavedMonitors *saved_monitors(Ref continuation, size_t *lock_count) {
    Ref segment = get_ref(continuation, known.Continuation_vm_frames);
    if (ref_is_null(segment)) return NULL;
    RecordPlace newest = segment_head(segment)->newest;
    if (frame_at(segment, newest).kind != SAVED_MONITORS) return NULL;
    *lock_count = frame_at(segment, newest).word_count / 2 - 1;
    return (SavedMonitors *)unpack_copy(segment, newest);
}

static uint64_t walker_epoch(void) { return current_thread() ? current_thread()->gc.epoch : 0; }

static Ref segment_of(const SavedWalk *walk) {
    if (walk->epoch && walk->epoch == walker_epoch()) return root_get(walk->segment);
    Ref segment = get_ref(deref(walk->continuation), known.Continuation_vm_frames);
    for (size_t depth = 0; depth < walk->segment_depth; depth++) segment = array_get(segment, SEGMENT_OLDER);
    return segment;
}

SavedWalk saved_walk_start(Handle continuation) { return (SavedWalk){.continuation = continuation}; }

static bool try_next_record(SavedWalk *walk) {
    Ref segment = segment_of(walk);
    if (!ref_is_null(segment) && walk->next.word == segment_word_count(segment)) {
        segment = array_get(segment, SEGMENT_OLDER);
        walk->segment_depth++;
        walk->next.word = 0;
    }
    if (ref_is_null(segment)) return false;
    walk->segment = root_of(segment);
    walk->epoch = walker_epoch();
    walk->place = walk->next.word ? walk->next : segment_head(segment)->newest;
    walk->frame = frame_at(segment, walk->place);
    walk->next = unpack(segment, walk->place, NULL);
    walk->scope = NULL;
    walk->inlining_depth = -1;
    return true;
}

static bool try_next_call(SavedFrame frame, const void **scope, JavaFrame *found) {
    if (frame.kind == SAVED_COMPILED)
        return compiler_host_next_call_at(frame.place, scope, &found->method, &found->bci);
    if (frame.kind < SAVED_NATIVE || *scope) return false;
    *scope = frame.place;
    *found = (JavaFrame){(Method *)frame.place, frame.position};
    return true;
}

bool saved_walk_next(SavedWalk *walk, JavaFrame *found) {
    while (!try_next_call(walk->frame, &walk->scope, found)) {
        if (try_next_record(walk)) continue;
        *walk = (SavedWalk){0};
        return false;
    }
    walk->inlining_depth++;
    return true;
}

static unsigned return_bci_in(const void *slots, unsigned slot) { return ((const Value *)slots)[slot].as_int; }

SlotMap saved_walk_read_slots(const SavedWalk *walk, JavaFrame call, Value *slots) {
    Value *words = unpack_copy(segment_of(walk), walk->place);
    unsigned stack_depth = 0;
    if (walk->frame.kind == SAVED_COMPILED) {
        compiler_host_read_slots((uintptr_t *)words + walk->frame.position, walk->inlining_depth, slots, &stack_depth);
    } else {
        size_t count = walk->frame.word_count - 1 - (call.method->access & ACC_SYNCHRONIZED ? 1 : 0);
        memcpy(slots, words, count * sizeof(Value));
        stack_depth = count - call.method->max_locals;
    }
    free(words);
    SlotMap map = method_slot_map_in_frame(call.method, call.bci, return_bci_in, slots);
    map.stack_depth = (uint16_t)stack_depth;
    return map;
}

bool segment_find_frame(Ref segment, size_t index, JavaFrame *found) {
    if (index < SEGMENT_FIRST_REFERENCE) return false;
    RecordPlace place = segment_head(segment)->newest;
    for (RecordPlace next; (next = unpack(segment, place, NULL)).reference <= index;) place = next;
    return try_next_call(frame_at(segment, place), &(const void *){NULL}, found);
}
