#include "vm/jdk/lang/operand_sources.h"

#include "classloading/class.h"
#include "classloading/parts/bytecodes.h"
#include "classloading/verify/slot_maps.h"

#include <string.h>

enum { TRACKED_LOCALS = 64, MOST_STATE_BYTES = 16 * MB };

typedef struct OperandState {
    uint64_t stored_locals;
    bool is_done;
    unsigned depth;
    uint16_t sources[];
} OperandState;

static OperandState *state_new(OperandSources *analysis, unsigned room) {
    return arena_allocate(&analysis->arena, sizeof(OperandState) + room * sizeof(uint16_t));
}

// `pushed_by` is the source of the top operand there, or NO_SOURCE if the instruction has pushed nothing new.
static void flow_to(OperandSources *analysis, const OperandState *from, unsigned pushed_by, unsigned bci) {
    if (bci >= analysis->method->code_length) return;
    OperandState *to = analysis->states[bci];
    bool is_first = !to;
    if (is_first && analysis->arena.reserved_bytes > MOST_STATE_BYTES) return;
    if (is_first) {
        unsigned depth = method_slot_map(analysis->method, bci).stack_depth;
        to = analysis->states[bci] = state_new(analysis, depth);
        to->depth = depth;
    }
    to->stored_locals |= from->stored_locals;
    for (unsigned i = 0; i < to->depth; i++) {
        bool is_new = i >= from->depth || (pushed_by != NO_SOURCE && i == to->depth - 1);
        uint16_t source = is_new ? pushed_by : from->sources[i];
        to->sources[i] = is_first || to->sources[i] == source ? source : NO_SOURCE;
    }
}

static void duplicate(OperandState *state, unsigned count, unsigned under) {
    uint16_t *lowest = &state->sources[state->depth - count - under];
    memmove(lowest + count, lowest, (count + under) * sizeof(uint16_t));
    memcpy(lowest, &state->sources[state->depth], count * sizeof(uint16_t));
    state->depth += count;
}

static void note_store(OperandState *state, unsigned local) {
    if (local < TRACKED_LOCALS) state->stored_locals |= (uint64_t)1 << local;
}

// Applies an instruction that goes on to the next. Returns whether it computes the top operand.
static bool apply(const Method *method, const uint8_t *code, OperandState *state) {
    switch (*code) {
    case OP_DUP ... OP_DUP2_X2: duplicate(state, 1 + (*code - OP_DUP) / 3, (*code - OP_DUP) % 3); return false;
    case OP_SWAP: duplicate(state, 1, 1); return false;
    case OP_ISTORE ... OP_ASTORE: note_store(state, code[1]); return false;
    case OP_ISTORE_0 ... OP_ASTORE_3: note_store(state, (*code - OP_ISTORE_0) % 4); return false;
    case OP_WIDE:
        if (code[1] >= OP_ISTORE && code[1] <= OP_ASTORE) note_store(state, read_u2(&code[2]));
        return code[1] <= OP_ALOAD;
    case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC:
        return descriptor_result(constant_member_descriptor(&method_source(method)->pool, read_u2(&code[1]))->text)
                   .basic != TYPE_VOID;
    case OP_NOP:
    case OP_IASTORE ... OP_POP2:
    case OP_IINC:
    case OP_PUTSTATIC:
    case OP_PUTFIELD:
    case OP_CHECKCAST:
    case OP_MONITORENTER ... OP_MONITOREXIT: return false;
    default: return true;
    }
}

static void flow_through_switch(OperandSources *analysis, const OperandState *state, unsigned bci) {
    Switch instruction = switch_at(analysis->method->code, bci);
    flow_to(analysis, state, NO_SOURCE, instruction.default_bci);
    for (unsigned i = 0; i < instruction.case_count; i++)
        flow_to(analysis, state, NO_SOURCE, switch_target_bci(&instruction, i));
}

static void flow_from(OperandSources *analysis, unsigned bci, OperandState *scratch) {
    const uint8_t *code = &analysis->method->code[bci];
    const OperandState *state = analysis->states[bci];
    unsigned next = bci + instruction_length(analysis->method->code, bci);
    switch (*code) {
    case OP_IFEQ ... OP_IF_ACMPNE:
    case OP_IFNULL ... OP_IFNONNULL:
    case OP_JSR: flow_to(analysis, state, NO_SOURCE, next); // Falls through.
    case OP_GOTO: return flow_to(analysis, state, NO_SOURCE, bci + (int16_t)read_u2(&code[1]));
    case OP_JSR_W: flow_to(analysis, state, NO_SOURCE, next); // Falls through.
    case OP_GOTO_W: return flow_to(analysis, state, NO_SOURCE, bci + read_u4(&code[1]));
    case OP_TABLESWITCH ... OP_LOOKUPSWITCH: return flow_through_switch(analysis, state, bci);
    case OP_RET:
    case OP_IRETURN ... OP_RETURN:
    case OP_ATHROW: return;
    default:
        memcpy(scratch, state, sizeof(OperandState) + state->depth * sizeof(uint16_t));
        bool pushes = apply(analysis->method, code, scratch);
        flow_to(analysis, scratch, pushes ? bci : NO_SOURCE, next);
    }
}

// Returns whether another pass could get further.
static bool analyse_pass(OperandSources *analysis, unsigned goal, OperandState *scratch) {
    Method *method = analysis->method;
    bool has_advanced = false;
    for (unsigned bci = 0; bci < method->code_length; bci += instruction_length(method->code, bci)) {
        OperandState *state = analysis->states[bci];
        if (!state || state->is_done) continue;
        if (bci == goal) return false;
        state->is_done = has_advanced = true;
        if (method_slot_map(method, bci).is_reachable) flow_from(analysis, bci, scratch);
    }
    return has_advanced;
}

OperandSources operand_sources_find(Method *method, unsigned bci) {
    OperandSources analysis = {.method = method};
    analysis.states = ARENA_NEW_ARRAY(&analysis.arena, OperandState *, method->code_length);
    OperandState *scratch = state_new(&analysis, method->max_stack + 1); // A swap needs one more.
    flow_to(&analysis, scratch, NO_SOURCE, 0);
    for (unsigned i = 0; i < method->handler_count; i++)
        flow_to(&analysis, scratch, NO_SOURCE, method->handlers[i].handler_bci);
    while (analyse_pass(&analysis, bci, scratch)) continue;
    return analysis;
}

unsigned operand_source(const OperandSources *sources, unsigned bci, unsigned slots_above) {
    const OperandState *state = sources->states[bci];
    return state && slots_above < state->depth ? state->sources[state->depth - 1 - slots_above] : NO_SOURCE;
}

bool local_was_stored(const OperandSources *sources, unsigned bci, unsigned local) {
    return local >= TRACKED_LOCALS || sources->states[bci]->stored_locals >> local & 1;
}
