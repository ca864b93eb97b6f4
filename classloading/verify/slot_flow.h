// The analysis behind slot_maps.h: what the slots hold at the start of each block, and which are live at its end.
//
// Invariant: the code has been verified, or is trusted. Blocks are short, so the state at any instruction is quickly
// replayed from its block's, and the same handlers cover all of a block.
#pragma once

#include "classloading/parts/instruction.h"
#include "classloading/verify/slot_maps.h"

// Paths that hold different return addresses are kept apart, as if each jsr had its own copy of the subroutine.
typedef struct SlotState {
    uint64_t *references;
    uint16_t *return_bcis; // For each slot, or 0. NULL in a method without jsr.
    unsigned top;          // The first free slot.
    struct SlotState *next;
    bool is_queued;
} SlotState;

typedef struct {
    uint16_t start_bci, end_bci;
    SlotState *states;          // At its start. None if it is unreachable; several only where return addresses differ.
    uint64_t *live_at_end;      // Locals only, here and below.
    uint64_t *live_in_handlers; // Live throughout the block, whatever it stores.
} SlotBlock;

typedef struct {
    unsigned slot_count, word_count, block_count;
    bool has_subroutines;
    bool is_incomplete; // There are too many ways through its subroutines: see method_make_costly_slot_maps().
    SlotBlock *blocks;
} SlotFlow;

// For the blocks of one method, and again for the ways through its subroutines.
enum { MOST_SLOT_FLOW_BYTES = 64 * MB };

static inline unsigned method_slot_count(const Method *method) { return method->max_locals + method->max_stack; }
size_t slot_flow_block_bytes(const Method *method); // What the analysis keeps, but for the ways through subroutines.
SlotFlow *slot_flow_analyze(const Method *method);  // The result is in the method's CLD.
SlotBlock *slot_flow_block_at(const SlotFlow *flow, unsigned bci);

void slot_state_copy(const SlotFlow *flow, SlotState *to, const SlotState *from);
void slot_state_step(const Method *method, SlotState *state, Instruction instruction);
// Adds the locals that are read before they are written, and those that are written, from `bci` to the block's end.
void slot_flow_scan_uses(const Method *method, const SlotBlock *block, unsigned bci, uint64_t *read, uint64_t *written);

static inline void slot_bit_put(uint64_t *bits, unsigned slot, bool value) {
    bits[slot / 64] = (bits[slot / 64] & ~((uint64_t)1 << slot % 64)) | (uint64_t)value << slot % 64;
}
