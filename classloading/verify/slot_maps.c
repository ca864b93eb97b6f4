#include "classloading/verify/slot_maps.h"

#include "classloading/verify/slot_flow.h"
#include "classloading/verify/verifier.h"
#include "support/check.h"
#include "support/memory.h"

#include <pthread.h>
#include <stdlib.h>

// Each thread's answers are built in a buffer of its own.
typedef struct {
    size_t word_count;
    uint64_t words[];
} Buffer;

static pthread_key_t buffer_key;
static __attribute__((constructor)) void create_buffer_key(void) { pthread_key_create(&buffer_key, free); }

static uint64_t *zeroed_buffer(size_t word_count) {
    Buffer *buffer = pthread_getspecific(buffer_key);
    if (!buffer || buffer->word_count < word_count) {
        buffer = memory_resize(buffer, sizeof(Buffer) + word_count * sizeof(uint64_t));
        buffer->word_count = word_count;
        pthread_setspecific(buffer_key, buffer);
    }
    return memset(buffer->words, 0, word_count * sizeof(uint64_t));
}

static const SlotFlow *flow_of(Method *method) {
    SlotFlow *flow = pointer_load_acquire(&method->slot_maps);
    if (!flow) pointer_store_release(&method->slot_maps, flow = slot_flow_analyze(method)); // A race makes equal ones.
    return flow;
}

// With fewer slots than this, the maps take less than 200 bytes for each byte of code.
enum { LARGE_FRAME_SLOTS = 256 };

static bool may_have_subroutines(const Method *method) {
    return method_source(method)->major_version <= FIRST_TYPE_CHECKED_VERSION &&
           (memchr(method->code, OP_JSR, method->code_length) || memchr(method->code, OP_JSR_W, method->code_length));
}

static bool refuse(const Method *method, const char *complaint, LoadError *error) {
    SCOPED_TEXT(name);
    method_print(&name, method);
    return load_fail(error, LOAD_VERIFY, "'%s' has too many %s for the size of its frame", name.chars, complaint);
}

bool method_make_costly_slot_maps(Method *method, LoadError *error) {
    if (!method->code || (method_slot_count(method) < LARGE_FRAME_SLOTS && !may_have_subroutines(method))) return true;
    if (!pointer_load(&method->slot_maps)) {
        size_t size_bytes = slot_flow_block_bytes(method);
        if (size_bytes > MOST_SLOT_FLOW_BYTES) return refuse(method, "branches", error);
        if (!metadata_check_room(size_bytes, error)) return false;
    }
    return !flow_of(method)->is_incomplete || refuse(method, "nested subroutines (jsr)", error);
}

static bool agrees_with_frame(const SlotState *state, ReturnAddressReader *return_bci, const void *frame) {
    for (unsigned slot = 0; state->return_bcis && slot < state->top; slot++)
        if (state->return_bcis[slot] && state->return_bcis[slot] != return_bci(frame, slot)) return false;
    return true;
}

static void find_live(const Method *method, const SlotFlow *flow, const SlotBlock *block, unsigned bci,
                      uint64_t *live) {
    uint64_t *written = live + flow->word_count;
    slot_flow_scan_uses(method, block, bci, live, written);
    for (unsigned i = 0; i < flow->word_count; i++)
        live[i] |= (block->live_at_end[i] & ~written[i]) | block->live_in_handlers[i];
}

SlotMap method_slot_map_in_frame(Method *method, unsigned bci, ReturnAddressReader *return_bci, const void *frame) {
    ASSERT(bci < method->code_length, "%s has no bci %u", method->name->text, bci);
    const SlotFlow *flow = flow_of(method);
    CHECK(!flow->is_incomplete, "the subroutines of %s, which was not verified, nest too deeply", method->name->text);
    const SlotBlock *block = slot_flow_block_at(flow, bci);
    size_t words = flow->word_count;
    bool follows_returns = flow->has_subroutines && return_bci;
    uint64_t *references = zeroed_buffer(4 * words + (follows_returns ? flow->slot_count / 4 + 1 : 0));
    uint64_t *live = references + 2 * words;
    SlotState state = {.references = references + words,
                       .return_bcis = follows_returns ? (uint16_t *)(references + 4 * words) : NULL};
    SlotMap map = {.references = references, .live = live};
    for (const SlotState *start = block->states; start; start = start->next) {
        slot_state_copy(flow, &state, start);
        for (Instruction instruction = {.next = block->start_bci}; instruction.next < bci;) {
            instruction = instruction_at(method->code, instruction.next);
            slot_state_step(method, &state, instruction);
        }
        if (!agrees_with_frame(&state, return_bci, frame)) continue;
        for (size_t i = 0; i < words; i++)
            references[i] = state.references[i] & (map.is_reachable ? references[i] : UINT64_MAX);
        map.is_reachable = true;
        map.stack_depth = state.top - method->max_locals;
    }
    find_live(method, flow, block, bci, live);
    for (unsigned i = 0; i < map.stack_depth; i++) slot_bit_put(live, method->max_locals + i, true);
    return map;
}

SlotMap method_slot_map(Method *method, unsigned bci) { return method_slot_map_in_frame(method, bci, NULL, NULL); }

const uint64_t *method_live_locals(Method *method, unsigned bci) {
    const SlotFlow *flow = flow_of(method);
    uint64_t *live = zeroed_buffer(2 * (size_t)flow->word_count);
    find_live(method, flow, slot_flow_block_at(flow, bci), bci, live);
    return live;
}
