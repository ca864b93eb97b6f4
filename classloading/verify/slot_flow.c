// Three passes: cut the code into blocks, find what is live going backwards, and what the slots hold going forwards.
#include "classloading/verify/slot_flow.h"

#include "classloading/cld.h"
#include "support/vector.h"

#include <string.h>

enum {
    MOST_INSTRUCTIONS_PER_BLOCK = 24,
    MOST_NESTED_WAYS = 4096, // Into one block, beyond one for each jsr. Each level of nesting multiplies them.
};

typedef struct {
    SlotBlock *block;
    SlotState *state;
} Pending;

// What only the analysis needs to know of a block.
typedef struct BlockNotes {
    Instruction last;
    uint64_t *live_at_start, *written;
    struct Predecessor *predecessors; // But for those by ret or by an exception.
    struct BlockNotes *next_stale;
    bool is_stale; // What is live in it may have changed.
} BlockNotes;

typedef struct Predecessor {
    BlockNotes *from;
    struct Predecessor *next;
} Predecessor;

typedef struct {
    const Method *method;
    SlotFlow *flow;
    Arena scratch;
    BlockNotes *notes, *stale;
    VECTOR(unsigned) return_bcis; // After each jsr.
    VECTOR(Pending) pending;
    SlotState state, thrown;
    uint16_t *live_returns; // Of the state that is arriving at a block.
    size_t ways_bytes;      // Of the states so far, if there are subroutines.
} Analysis;

SlotBlock *slot_flow_block_at(const SlotFlow *flow, unsigned bci) {
    unsigned low = 0, high = flow->block_count - 1;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (bci < flow->blocks[middle].end_bci)
            high = middle;
        else
            low = middle + 1;
    }
    return &flow->blocks[low];
}

static BlockNotes *notes_at(const Analysis *analysis, unsigned bci) {
    return &analysis->notes[slot_flow_block_at(analysis->flow, bci) - analysis->flow->blocks];
}

typedef void TargetVisitor(Analysis *analysis, unsigned bci, void *context);

// All but where a ret goes.
ALWAYS_INLINE void each_target(Analysis *analysis, Instruction instruction, TargetVisitor *visit, void *context) {
    if (opcode_is_branch(instruction.opcode)) visit(analysis, instruction.operand, context);
    if (opcode_falls_through(instruction.opcode) && instruction.next < analysis->method->code_length)
        visit(analysis, instruction.next, context);
    if (!opcode_is_switch(instruction.opcode)) return;
    Switch cases = switch_at(analysis->method->code, instruction.bci);
    visit(analysis, cases.default_bci, context);
    for (unsigned i = 0; i < cases.case_count; i++) visit(analysis, switch_target_bci(&cases, i), context);
}

ALWAYS_INLINE void each_handler(Analysis *analysis, unsigned bci, TargetVisitor *visit, void *context) {
    for (unsigned i = 0; i < analysis->method->handler_count; i++) {
        const ExceptionHandler *handler = &analysis->method->handlers[i];
        if (handler_covers(handler, bci)) visit(analysis, handler->handler_bci, context);
    }
}

static void mark_start(Analysis *analysis, unsigned bci, void *is_start) { ((bool *)is_start)[bci] = true; }

static bool *find_block_starts(Analysis *analysis) {
    const Method *method = analysis->method;
    bool *is_start = ARENA_NEW_ARRAY(&analysis->scratch, bool, method->code_length + 1);
    for (unsigned i = 0; i < method->handler_count; i++) {
        const ExceptionHandler *handler = &method->handlers[i];
        is_start[handler->start_bci] = is_start[handler->end_bci] = is_start[handler->handler_bci] = true;
    }
    for (unsigned bci = 0, run = 0; bci < method->code_length;) {
        Instruction instruction = instruction_at(method->code, bci);
        run = is_start[bci] ? 1 : run + 1;
        bci = instruction.next;
        if (instruction.opcode == OP_JSR) VECTOR_PUSH(&analysis->return_bcis, bci);
        if (!opcode_is_branch(instruction.opcode) && opcode_falls_through(instruction.opcode) &&
            run < MOST_INSTRUCTIONS_PER_BLOCK)
            continue;
        is_start[bci] = true;
        each_target(analysis, instruction, mark_start, is_start);
    }
    is_start[method->code_length] = true;
    return is_start;
}

static unsigned count_blocks(const Method *method, const bool *is_start) {
    unsigned count = 0;
    for (unsigned bci = 1; bci <= method->code_length; bci++) count += is_start[bci];
    return count;
}

static void make_blocks(Analysis *analysis) {
    const Method *method = analysis->method;
    SlotFlow *flow = analysis->flow;
    const bool *is_start = find_block_starts(analysis);
    flow->has_subroutines = analysis->return_bcis.count;
    flow->block_count = count_blocks(method, is_start);
    size_t words = flow->word_count;
    flow->blocks = cld_allocate(method_source(method)->cld,
                                flow->block_count * (sizeof(SlotBlock) + 2 * words * sizeof(uint64_t)));
    uint64_t *kept_bits = (uint64_t *)(flow->blocks + flow->block_count);
    uint64_t *scratch_bits = ARENA_NEW_ARRAY(&analysis->scratch, uint64_t, 2 * words * flow->block_count);
    analysis->notes = ARENA_NEW_ARRAY(&analysis->scratch, BlockNotes, flow->block_count);
    for (unsigned i = 0, bci = 0; i < flow->block_count; i++, kept_bits += 2 * words, scratch_bits += 2 * words) {
        Instruction last = instruction_at(method->code, bci);
        while (!is_start[last.next]) last = instruction_at(method->code, last.next);
        flow->blocks[i] = (SlotBlock){bci, last.next, NULL, kept_bits, kept_bits + words};
        analysis->notes[i] = (BlockNotes){.last = last, .live_at_start = scratch_bits, .written = scratch_bits + words};
        slot_flow_scan_uses(method, &flow->blocks[i], bci, scratch_bits, scratch_bits + words);
        bci = last.next;
    }
}

static void add_live(Analysis *analysis, unsigned bci, void *live) {
    const uint64_t *there = notes_at(analysis, bci)->live_at_start;
    for (unsigned i = 0; i < analysis->flow->word_count; i++) ((uint64_t *)live)[i] |= there[i];
}

static bool update_liveness(Analysis *analysis, SlotBlock *block, BlockNotes *notes) {
    each_target(analysis, notes->last, add_live, block->live_at_end);
    if (notes->last.opcode == OP_RET)
        for (size_t i = 0; i < analysis->return_bcis.count; i++)
            add_live(analysis, analysis->return_bcis.items[i], block->live_at_end);
    each_handler(analysis, block->start_bci, add_live, block->live_in_handlers);
    uint64_t added = 0;
    for (unsigned i = 0; i < analysis->flow->word_count; i++) {
        uint64_t live = (block->live_at_end[i] & ~notes->written[i]) | block->live_in_handlers[i];
        added |= live & ~notes->live_at_start[i];
        notes->live_at_start[i] |= live;
    }
    return added;
}

static void add_predecessor(Analysis *analysis, unsigned bci, void *from) {
    BlockNotes *to = notes_at(analysis, bci);
    Predecessor *edge = ARENA_NEW(&analysis->scratch, Predecessor);
    *edge = (Predecessor){from, to->predecessors};
    to->predecessors = edge;
}

static void mark_stale(Analysis *analysis, BlockNotes *notes) {
    if (notes->is_stale) return;
    notes->is_stale = true;
    notes->next_stale = analysis->stale;
    analysis->stale = notes;
}

// Those from which a jump, a ret or an exception leads to this block.
static void mark_predecessors_stale(Analysis *analysis, const SlotBlock *block, const BlockNotes *notes) {
    for (const Predecessor *edge = notes->predecessors; edge; edge = edge->next) mark_stale(analysis, edge->from);
    if (block->start_bci && notes[-1].last.opcode == OP_JSR)
        for (unsigned i = 0; i < analysis->flow->block_count; i++)
            if (analysis->notes[i].last.opcode == OP_RET) mark_stale(analysis, &analysis->notes[i]);
    for (unsigned i = 0; i < analysis->method->handler_count; i++) {
        const ExceptionHandler *handler = &analysis->method->handlers[i];
        if (handler->handler_bci != block->start_bci) continue;
        BlockNotes *last = notes_at(analysis, handler->end_bci - 1);
        for (BlockNotes *covered = notes_at(analysis, handler->start_bci); covered <= last; covered++)
            mark_stale(analysis, covered);
    }
}

// Sweeping until nothing changes would take as many sweeps as there are backward jumps in a row.
static void find_liveness(Analysis *analysis) {
    for (BlockNotes *notes = analysis->notes; notes < analysis->notes + analysis->flow->block_count; notes++) {
        each_target(analysis, notes->last, add_predecessor, notes);
        mark_stale(analysis, notes);
    }
    for (BlockNotes *notes; (notes = analysis->stale);) {
        SlotBlock *block = &analysis->flow->blocks[notes - analysis->notes];
        analysis->stale = notes->next_stale;
        notes->is_stale = false;
        if (update_liveness(analysis, block, notes)) mark_predecessors_stale(analysis, block, notes);
    }
}

static size_t returns_bytes(const SlotFlow *flow) {
    return flow->has_subroutines ? flow->slot_count * sizeof(uint16_t) : 0;
}
static size_t state_data_bytes(const SlotFlow *flow) {
    return flow->word_count * sizeof(uint64_t) + returns_bytes(flow);
}

static SlotState state_with_data(const SlotFlow *flow, uint64_t *data) {
    return (SlotState){.references = data,
                       .return_bcis = flow->has_subroutines ? (uint16_t *)(data + flow->word_count) : NULL};
}

// A return address that will never be read must not keep paths apart.
static void find_live_returns(Analysis *analysis, const SlotBlock *block, const SlotState *state) {
    const uint64_t *live = analysis->notes[block - analysis->flow->blocks].live_at_start;
    for (unsigned slot = 0; slot < analysis->flow->slot_count; slot++)
        analysis->live_returns[slot] =
            slot >= analysis->method->max_locals || slot_bit(live, slot) ? state->return_bcis[slot] : 0;
}

static bool has_the_live_returns(const Analysis *analysis, const SlotState *known) {
    return !known->return_bcis || !memcmp(known->return_bcis, analysis->live_returns, returns_bytes(analysis->flow));
}

static SlotState *add_state(Analysis *analysis, SlotBlock *block, const SlotState *arriving) {
    const SlotFlow *flow = analysis->flow;
    SlotState *state = cld_allocate(method_source(analysis->method)->cld, sizeof(SlotState) + state_data_bytes(flow));
    if (flow->has_subroutines) analysis->ways_bytes += sizeof(SlotState) + state_data_bytes(flow);
    *state = state_with_data(flow, (uint64_t *)(state + 1));
    slot_state_copy(flow, state, arriving);
    if (state->return_bcis) memcpy(state->return_bcis, analysis->live_returns, returns_bytes(flow));
    state->next = block->states;
    return block->states = state;
}

static void arrive(Analysis *analysis, unsigned bci, void *context) {
    const SlotState *arriving = context;
    SlotBlock *block = slot_flow_block_at(analysis->flow, bci);
    SlotState *state = block->states;
    size_t ways = 0;
    if (arriving->return_bcis) find_live_returns(analysis, block, arriving);
    for (; state && !has_the_live_returns(analysis, state); state = state->next) ways++;
    if (ways >= analysis->return_bcis.count + MOST_NESTED_WAYS || analysis->ways_bytes > MOST_SLOT_FLOW_BYTES) {
        analysis->flow->is_incomplete = true;
        return;
    }
    uint64_t changes = !state;
    if (!state) state = add_state(analysis, block, arriving);
    for (unsigned i = 0; i < analysis->flow->word_count; i++) {
        changes |= state->references[i] & ~arriving->references[i];
        state->references[i] &= arriving->references[i];
    }
    if (!changes || state->is_queued) return;
    state->is_queued = true;
    VECTOR_PUSH(&analysis->pending, (Pending){block, state});
}

static void arrive_at_handler(Analysis *analysis, unsigned bci, void *context) {
    SlotState *thrown = &analysis->thrown;
    slot_state_copy(analysis->flow, thrown, &analysis->state);
    while (thrown->top > analysis->method->max_locals)
        slot_state_step(analysis->method, thrown, (Instruction){.opcode = OP_POP});
    slot_state_step(analysis->method, thrown, (Instruction){.opcode = OP_ACONST_NULL});
    arrive(analysis, bci, thrown);
}

static void run_block(Analysis *analysis, const SlotBlock *block) {
    const Method *method = analysis->method;
    SlotState *state = &analysis->state;
    Instruction instruction = {.next = block->start_bci};
    unsigned return_bci = 0;
    for (bool has_new_locals = true; instruction.next < block->end_bci;) {
        if (has_new_locals) each_handler(analysis, block->start_bci, arrive_at_handler, NULL);
        instruction = instruction_at(method->code, instruction.next);
        if (instruction.opcode == OP_RET && state->return_bcis) return_bci = state->return_bcis[instruction.operand];
        slot_state_step(method, state, instruction);
        has_new_locals = opcode_is_store(instruction.opcode);
    }
    if (return_bci) arrive(analysis, return_bci, state);
    each_target(analysis, instruction, arrive, state);
}

static void find_references(Analysis *analysis) {
    const Method *method = analysis->method;
    const SlotFlow *flow = analysis->flow;
    analysis->state = state_with_data(flow, arena_allocate(&analysis->scratch, state_data_bytes(flow)));
    analysis->thrown = state_with_data(flow, arena_allocate(&analysis->scratch, state_data_bytes(flow)));
    analysis->live_returns = arena_allocate(&analysis->scratch, returns_bytes(flow));
    unsigned slot = 0;
    if (!method_is_static(method)) slot_bit_put(analysis->state.references, slot++, true);
    for (DescribedType parameter = {0}; descriptor_next_parameter(method->descriptor->text, &parameter);) {
        slot_bit_put(analysis->state.references, slot, parameter.basic == TYPE_REFERENCE);
        slot += type_slot_count(parameter.basic);
    }
    analysis->state.top = method->max_locals;
    arrive(analysis, 0, &analysis->state);
    while (analysis->pending.count && !flow->is_incomplete) {
        Pending next = VECTOR_POP(&analysis->pending);
        next.state->is_queued = false;
        slot_state_copy(flow, &analysis->state, next.state);
        run_block(analysis, next.block);
    }
}

static unsigned count_words(const Method *method) { return method_slot_count(method) / 64 + 1; }

size_t slot_flow_block_bytes(const Method *method) {
    Analysis analysis = {.method = method};
    size_t block_count = count_blocks(method, find_block_starts(&analysis));
    VECTOR_FREE(&analysis.return_bcis);
    arena_free(&analysis.scratch);
    return block_count * (sizeof(SlotBlock) + sizeof(SlotState) + 3 * sizeof(uint64_t) * count_words(method));
}

SlotFlow *slot_flow_analyze(const Method *method) {
    SlotFlow *flow = CLD_NEW(method_source(method)->cld, SlotFlow);
    flow->slot_count = method_slot_count(method);
    flow->word_count = count_words(method);
    Analysis analysis = {.method = method, .flow = flow};
    make_blocks(&analysis);
    find_liveness(&analysis);
    find_references(&analysis);
    VECTOR_FREE(&analysis.return_bcis);
    VECTOR_FREE(&analysis.pending);
    arena_free(&analysis.scratch);
    return flow;
}
