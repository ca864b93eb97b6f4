// From a stack to a segment. The records are gathered in the thread and their references in its handles, where they
// wait while the arrays are made.
#include "classloading/cld.h"
#include "vm/runtime/classes/loading.h"
#include "vm/runtime/compiler_host.h"
#include "vm/runtime/continuations/segments.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/frames/stack_walk.h"
#include "vm/runtime/library/known.h"

#include <string.h>

OpenRecord record_open(JavaThread *thread, SavedFrame frame) {
    uint64_t *start = saved_words_reserve(thread, FRAME_WORDS + bitmap_words(frame) + frame.word_count);
    *(SavedFrame *)start = frame;
    for (size_t i = 0; i < bitmap_words(frame); i++) start[FRAME_WORDS + i] = 0;
    return (OpenRecord){start + FRAME_WORDS, (Value *)start + FRAME_WORDS + bitmap_words(frame)};
}

void record_close(JavaThread *thread, OpenRecord record) {
    size_t word_count = ((SavedFrame *)record.references)[-1].word_count;
    Value *end = record.words;
    for (size_t i = 0; i < word_count; i++) {
        if (slot_bit(record.references, i))
            handle_new(thread, value_ref(record.words[i]));
        else
            *end++ = record.words[i];
    }
    thread->saved_words.count = (size_t)((uint64_t *)end - thread->saved_words.items);
}

static void note_reference(OpenRecord record, size_t index) {
    record.references[index / 64] |= (uint64_t)1 << index % 64;
}

static void save_monitors(JavaThread *thread, size_t first_lock, Waiter *waiter) {
    size_t count = (size_t)(thread->locks_top - thread->locks_base) - first_lock;
    if (!count && !waiter) return;
    _Static_assert(sizeof(SavedMonitors) == 2 * sizeof(Value) && sizeof(HeldLock) == 2 * sizeof(Value), "word pairs");
    OpenRecord record = record_open(thread, (SavedFrame){.kind = SAVED_MONITORS, .word_count = 2 * (count + 1)});
    SavedMonitors *monitors = (SavedMonitors *)record.words;
    *monitors = (SavedMonitors){thread->awaited_object, waiter};
    memcpy(monitors->locks, thread->locks_base + first_lock, count * sizeof(HeldLock));
    for (size_t pair = 0; pair <= count; pair++) note_reference(record, 2 * pair);
    record_close(thread, record);
}

static void save_interpreted(JavaThread *thread, const Frame *frame, const Value *end) {
    const Method *method = frame->method;
    bool may_unload = !method_source(method)->cld->is_permanent, has_lock = method->access & ACC_SYNCHRONIZED;
    if (may_unload) handle_new(thread, class_mirror(method_source(method)));
    SlotMap map = frame_slot_map(frame, end);
    size_t count = (size_t)method->max_locals + map.stack_depth;
    OpenRecord record =
        record_open(thread, (SavedFrame){method, count + has_lock + 1, end ? SAVED_CALLING : SAVED_LOCKING,
                                         (uint16_t)frame_bci(frame), may_unload});
    memcpy(record.words, frame->locals, method->max_locals * sizeof(Value));
    memcpy(record.words + method->max_locals, frame_operands(frame), map.stack_depth * sizeof(Value));
    for (size_t i = 0; i < count; i++)
        if (slot_bit(map.references, i)) note_reference(record, i);
    if (has_lock) {
        note_reference(record, count);
        record.words[count++].as_root = frame->lock;
    }
    record.words[count].bits = frame->loop_count;
    record_close(thread, record);
}

// The only native frame is the newest. One that OSR has replaced is left out: the compiled frame returns in its place.
static bool try_gather(JavaThread *thread, const Frame *entry, bool shows_native) {
    const Value *end = NULL;
    for (const Frame *frame = thread->top_frame; frame != entry; end = frame->locals, frame = frame->caller) {
        if (!frame->method) {
            if (frame->anchor && !compiler_host_try_save_run(thread, frame)) return false;
        } else if (method_is_native(frame->method)) {
            SavedFrame native = {.place = frame->method, .kind = SAVED_NATIVE};
            if (shows_native) record_close(thread, record_open(thread, native));
        } else if (!(frame->flags & FRAME_REPLACED)) {
            save_interpreted(thread, frame, end);
        }
        if (spare_handle_count(thread) < MAX_LOCAL_HANDLES / 8) return false;
    }
    return true;
}

static Ref older_segment(const Frame *entry) {
    return get_ref(value_ref(entry->locals[0]), known.Continuation_vm_frames);
}

static Ref try_make_segment(JavaThread *thread, const Frame *entry, const Root *references) {
    size_t word_count = thread->saved_words.count, reference_count = (size_t)(thread->handles_top - references);
    *(SegmentHead *)thread->saved_words.items = (SegmentHead){{HEAD_WORDS, SEGMENT_FIRST_REFERENCE}};

    Ref records = gc_allocate_array(&thread->gc, primitive_array_classes[TYPE_LONG]->id, (int32_t)word_count);
    if (ref_is_null(records)) return NULL_REF;
    memcpy(array_data(records), thread->saved_words.items, word_count * sizeof(uint64_t));
    Handle kept_records = handle_new(thread, records);
    const Class *object_array = pointer_load_acquire(&known.Object->array_class);
    Ref segment =
        gc_allocate_array(&thread->gc, object_array->id, (int32_t)(SEGMENT_FIRST_REFERENCE + reference_count));
    if (ref_is_null(segment)) return NULL_REF;
    array_set(segment, SEGMENT_OLDER, older_segment(entry));
    array_set(segment, SEGMENT_RECORDS, deref(kept_records));
    for (size_t i = 0; i < reference_count; i++)
        array_set(segment, SEGMENT_FIRST_REFERENCE + i, root_get(references[i]));
    return segment;
}

Ref stack_try_save(JavaThread *thread, const Frame *entry, size_t first_lock, Waiter *waiter) {
    HANDLE_SCOPE(thread);
    const Root *references = thread->handles_top;
    thread->saved_words.count = 0;
    saved_words_reserve(thread, HEAD_WORDS);
    thread->saved_words.count = HEAD_WORDS;
    save_monitors(thread, first_lock, waiter);
    return try_gather(thread, entry, waiter) ? try_make_segment(thread, entry, references) : NULL_REF;
}
