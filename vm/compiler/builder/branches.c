// Conditional branches, switches and returns. A way that the interpreter has never gone becomes a trap.
#include "vm/compiler/builder/builder.h"
#include "vm/runtime/frames/profile.h"

// With fewer runs than this, a branch is trusted only to say that code which has never run will not.
enum { CONVINCING_COUNT = 100 };

static bool was_never_reached(const Method *method, unsigned bci) {
    Cell *cells = method_cells(method);
    return cells && !u16_load(&cells[bci].operation);
}

static bool can_prune(Builder *builder, uint32_t count, uint64_t total, unsigned target_bci) {
    if (count || !total || !may_speculate(builder, TRAP_UNREACHED)) return false;
    return (total >= CONVINCING_COUNT && !builder->is_cautious) ||
           was_never_reached(builder->frame->method, target_bci);
}

static Test pop_test(Builder *builder, Opcode opcode) {
    if (opcode >= OP_IFNULL) return test_of(IS_EQUAL + (opcode - OP_IFNULL), pop(builder), null_constant(builder));
    Node *right = opcode < OP_IF_ICMPEQ ? int_number(builder, 0) : pop(builder);
    return test_of(IS_EQUAL + (opcode - OP_IFEQ) % 6, pop(builder), right);
}

// javac makes a boolean of a test like this: if<test> L; iconst; goto M; L: iconst; M:
static bool try_build_boolean(Builder *builder, Test test, unsigned target_bci) {
    Activation *frame = builder->frame;
    const uint8_t *next = frame->method->code + frame->next_bci;
    if (target_bci != frame->next_bci + 4 || next[1] != OP_GOTO || read_u2(next + 2) != 4) return false;
    if (MIN(next[0], next[4]) != OP_ICONST_0 || MAX(next[0], next[4]) != OP_ICONST_1) return false;
    push(builder, test_result(builder, next[4] == OP_ICONST_1 ? test : test_negated(test)));
    jump(builder, join_at(frame, target_bci + 1));
    return true;
}

// Whether the top operand is a phi of this block, and says more of itself on one of the ways in.
static bool is_better_unmerged(Builder *builder, unsigned depth) {
    const Node *phi = *top_slots(builder, depth);
    for (uint32_t i = 0; phi && phi->operation == IR_PHI && phi->block == builder->merge && i < phi->input_count; i++)
        if (is_constant(phi->inputs[i]) || phi->inputs[i]->operation == IR_SELECT) return true;
    return false;
}

static void build_on_each(Builder *builder, Join ways, void (*build)(Builder *, Opcode), Opcode opcode) {
    for (Arrival *way = ways.first, *next; way; way = next) {
        next = way->next;
        way->next = NULL;
        continue_at(builder, &(Join){way, way}, NULL);
        builder->frame->state_before = NULL;
        builder->is_unmerged = true;
        build(builder, opcode);
    }
    builder->is_unmerged = false;
}

// If the guard fails, a boolean that it has tested is known. So that boolean need not be computed for the trap's sake.
static void guard_never_going(Builder *builder, Opcode opcode, Test test, bool is_jump) {
    Node **operand = &builder->frame->stack[builder->frame->depth_before - 1];
    Range range = opcode == OP_IFEQ || opcode == OP_IFNE ? node_range(*operand) : (Range){0};
    if (range.low == 0 && range.high == 1) *operand = int_number(builder, is_jump == (opcode == OP_IFNE));
    guard(builder, is_jump ? test_negated(test) : test, TRAP_UNREACHED);
}

static void build_one_conditional(Builder *builder, Opcode opcode) {
    Activation *frame = builder->frame;
    unsigned target_bci = frame->bci + (int16_t)operand_u2(builder);
    Test test = pop_test(builder, opcode);
    if (try_build_boolean(builder, test, target_bci)) return;
    Join *taken = join_at(frame, target_bci), *not_taken = join_at(frame, frame->next_bci);
    BranchProfile profile = profile_branch(frame->method, frame->bci);
    uint64_t total = (uint64_t)profile.taken + profile.not_taken;
    Verdict verdict = decide(builder, &test);
    if (verdict != MAY_HOLD && !builder->is_unmerged) {
        jump(builder, verdict == ALWAYS_HOLDS ? taken : not_taken);
    } else if (can_prune(builder, profile.taken, total, target_bci)) {
        guard_never_going(builder, opcode, test, true);
        jump(builder, not_taken);
    } else if (can_prune(builder, profile.not_taken, total, frame->next_bci)) {
        guard_never_going(builder, opcode, test, false);
        jump(builder, taken);
    } else {
        branch(builder, test, ((float)profile.taken + 1) / ((float)total + 2), taken, not_taken);
    }
}

void build_conditional(Builder *builder, Opcode opcode) {
    Join ways = {0};
    bool has_two_operands = opcode >= OP_IF_ICMPEQ && opcode <= OP_IF_ACMPNE;
    bool is_worth_it = is_better_unmerged(builder, 1) || (has_two_operands && is_better_unmerged(builder, 2));
    if (is_worth_it && try_unmerge(builder, &ways))
        build_on_each(builder, ways, build_one_conditional, opcode);
    else
        build_one_conditional(builder, opcode);
}

static unsigned case_target_bci(const Switch *instruction, unsigned index) {
    return index < instruction->case_count ? switch_target_bci(instruction, index) : instruction->default_bci;
}

static uint32_t case_count(const Activation *frame, const Switch *instruction, unsigned index) {
    return profile_switch_count(frame->method, frame->bci,
                                index < instruction->case_count ? (int)index : SWITCH_DEFAULT);
}

// The cases whose code has never run share one trap.
void build_switch(Builder *builder) {
    Activation *frame = builder->frame;
    Switch instruction = switch_at(frame->method->code, frame->bci);
    Node *key = pop(builder);
    int32_t *keys = BUILDER_NEW_ARRAY(builder, int32_t, instruction.case_count);
    uint64_t total = case_count(frame, &instruction, instruction.case_count);
    unsigned constant_index = instruction.case_count;
    for (unsigned i = 0; i < instruction.case_count; i++) {
        keys[i] = switch_key(&instruction, i);
        total += case_count(frame, &instruction, i);
        if (is_number(key, keys[i])) constant_index = i;
    }
    if (is_constant(key) || !instruction.case_count) {
        jump(builder, join_at(frame, case_target_bci(&instruction, constant_index)));
        return;
    }
    Node *node = node_new(builder->graph, IR_SWITCH, KIND_VOID, 1);
    node->inputs[0] = key;
    node->keys = keys;
    Block *from = end_block(builder, node, instruction.case_count + 1);
    bool may_prune = total && may_speculate(builder, TRAP_UNREACHED);
    Join unreached = {0};
    for (unsigned i = 0; i < from->successor_count; i++) {
        unsigned target_bci = case_target_bci(&instruction, i);
        Join *join =
            may_prune && was_never_reached(frame->method, target_bci) ? &unreached : join_at(frame, target_bci);
        float share = ((float)case_count(frame, &instruction, i) + 1) / (float)(total + from->successor_count);
        from->successors[i].frequency = builder->frequency * share;
        arrive(builder, join, &from->successors[i], from, frame, frame->stack_depth, NULL);
    }
    if (continue_at(builder, &unreached, NULL)) trap(builder, TRAP_UNREACHED);
}

static bool is_boolean_phi(const Node *node) {
    for (uint32_t i = 0; node->operation == IR_PHI && i < node->input_count; i++)
        if (!node->inputs[i] || node_range(node->inputs[i]).low < 0 || node_range(node->inputs[i]).high > 1)
            return false;
    return node->operation == IR_PHI;
}

static void build_one_return(Builder *builder, Opcode opcode) {
    Activation *frame = builder->frame;
    Node *result = opcode == OP_RETURN ? NULL : pop(builder);
    if (result && result->kind == KIND_INT && !is_boolean_phi(result))
        result = convert(builder, frame->method->result_type, result);
    // The interpreter throws if the method has lost its lock.
    if (frame->lock) guard(builder, test_of(IS_LAST_LOCK, frame->lock, NULL), TRAP_INTERPRET);
    unlock_on_exit(builder, frame);
    if (frame->caller) {
        jump_with(builder, frame->returns, frame->caller, frame->caller->stack_depth, result);
        return;
    }
    Node *node = node_new(builder->graph, IR_RETURN, KIND_VOID, result ? 1 : 0);
    if (result) node->inputs[0] = result;
    end_block(builder, node, 0);
}

// The caller may test the result.
void build_return(Builder *builder, Opcode opcode) {
    Join ways = {0};
    if (opcode != OP_RETURN && !builder->frame->lock && is_better_unmerged(builder, 1) && try_unmerge(builder, &ways))
        build_on_each(builder, ways, build_one_return, opcode);
    else
        build_one_return(builder, opcode);
}
