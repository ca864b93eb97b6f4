// Guards, branches, selections and switches.
#include "vm/compiler/runtime/traps.h"
#include "vm/compiler/x86_64/emitter.h"

enum { MIN_JUMP_TABLE_CASES = 5, MAX_CASES_IN_A_ROW = 3 };

static PreparedTest prepare_test(Emitter *emitter, const Node *node) {
    Node *left = node->inputs[0], *right = node->inputs[1];
    PreparedTest test = {.predicate = node->predicate, .kind = left->kind};
    if (test.predicate.relation >= IS_EXACTLY) {
        prepare_type_test(emitter, node, &test);
    } else if (kind_is_float(left->kind)) {
        test.left = reg(use_register(emitter, left));
        test.right = reg(use_register(emitter, right));
    } else {
        test.left = reg(use_register(emitter, left));
        test.right = use_operand(emitter, right);
    }
    return test;
}

static bool sets_only_flags(const PreparedTest *test) {
    return test->predicate.relation < IS_EXACTLY && !kind_is_float(test->kind);
}

// An unordered comparison sets the flags of "below" and of "equal", and parity.
static ConditionCode compare_floats(Emitter *emitter, const PreparedTest *test, Label *holds, Label *fails) {
    Instruction compare = test->kind == KIND_FLOAT ? UCOMISS : UCOMISD;
    Relation relation = test->predicate.relation;
    bool if_unordered = test->predicate.holds_if_unordered;
    if (relation <= IS_NOT_EQUAL) {
        asm_emit(emitter->code, compare, DWORD, test->left.base, test->right);
        asm_jump(emitter->code, IF_PARITY, if_unordered ? holds : fails);
        return relation == IS_EQUAL ? IF_EQUAL : IF_NOT_EQUAL;
    }
    if (if_unordered) relation ^= 1;
    bool swaps = relation == IS_LESS || relation == IS_LESS_EQUAL;
    asm_emit(emitter->code, compare, DWORD, swaps ? test->right.base : test->left.base,
             swaps ? test->left : test->right);
    ConditionCode condition = relation == IS_LESS || relation == IS_GREATER ? IF_ABOVE : IF_ABOVE_EQUAL;
    return if_unordered ? negated(condition) : condition;
}

static ConditionCode compare_integers(Emitter *emitter, const PreparedTest *test) {
    static const ConditionCode conditions[] = {IF_EQUAL,   IF_NOT_EQUAL,  IF_LESS,  IF_GREATER_EQUAL,
                                               IF_GREATER, IF_LESS_EQUAL, IF_BELOW, IF_ABOVE_EQUAL,
                                               IF_ABOVE,   IF_BELOW_EQUAL};
    Width width = test->kind == KIND_INT ? DWORD : QWORD;
    if (test->right.kind == OPERAND_IMMEDIATE && test->right.value == 0)
        asm_test(emitter->code, width, test->left, test->left);
    else
        asm_op(emitter->code, CMP, width, test->left, test->right);
    return conditions[test->predicate.relation];
}

static void jump_if(Emitter *emitter, const PreparedTest *test, bool outcome, Label *target) {
    Label next = {0}, *holds = outcome ? target : &next, *fails = outcome ? &next : target;
    bool is_negated = test->predicate.relation & 1;
    ConditionCode condition;
    if (sets_only_flags(test)) {
        condition = compare_integers(emitter, test);
    } else if (kind_is_float(test->kind)) {
        condition = compare_floats(emitter, test, holds, fails);
    } else {
        emit_type_test(emitter, test, is_negated ? fails : holds, is_negated ? holds : fails);
        condition = is_negated ? IF_NOT_ZERO : IF_ZERO;
    }
    asm_jump(emitter->code, outcome ? condition : negated(condition), target);
    asm_bind(emitter->code, &next);
}

static void emit_trap(Emitter *emitter, SlowPath *path) { call_stub_at(emitter, STUB_TRAP, path->site); }

void emit_guard(Emitter *emitter, Node *node) {
    PreparedTest test = prepare_test(emitter, node);
    SlowPath *path = add_slow_path(emitter, node, emit_trap);
    path->site = describe_site(emitter, node, SITE_TRAP);
    // A fault costs several traps, so a check that has failed before is made by the code.
    const FrameState *state = node->state;
    bool may_fault = emitter->is_hot && test.predicate.relation == IS_NOT_EQUAL && test.kind == KIND_REFERENCE &&
                     is_number(node->inputs[1], 0) && !trap_has_happened(state->method, state->bci, node->reason);
    uint32_t role_index = (uint32_t)emitter->code->marks.count;
    if (may_fault) begin_role(emitter, ROLE_SHARED);
    jump_if(emitter, &test, false, &path->entry);
    if (!may_fault) return;
    begin_role(emitter, ROLE_SHARED);
    emitter->null_check = (NullCheck){node->inputs[0], path->site, role_index, emitter->code->size};
}

void emit_branch(Emitter *emitter, Node *node) {
    PreparedTest test = prepare_test(emitter, node);
    const Edge *edges = node->block->successors;
    uint32_t next_index = node->block->index + 1;
    bool jumps_if_holds = edges[1].to->index == next_index ||
                          (edges[0].to->index != next_index && edges[0].frequency > edges[1].frequency);
    leave_block(emitter);
    jump_if(emitter, &test, jumps_if_holds, edge_label(emitter, &edges[!jumps_if_holds]));
    take_edge(emitter, &edges[jumps_if_holds]);
}

void emit_select(Emitter *emitter, Node *node) {
    Assembler *code = emitter->code;
    Node *if_holds = node->inputs[2], *otherwise = node->inputs[3];
    PreparedTest test = prepare_test(emitter, node);
    if (sets_only_flags(&test) && is_number(if_holds, 1) && is_number(otherwise, 0)) {
        Register to = define_result(emitter, node);
        asm_set(code, compare_integers(emitter, &test), to);
        asm_movzx(code, to, BYTE, reg(to));
        return;
    }
    Operand chosen = sets_only_flags(&test) ? use_readable(emitter, if_holds) : use_operand(emitter, if_holds);
    Register to = fresh_result(emitter, node);
    load_into(emitter, to, otherwise);
    define_in(emitter, node, to);
    if (sets_only_flags(&test)) {
        asm_cmov(code, compare_integers(emitter, &test), width_of(node), to, chosen);
        return;
    }
    Label done = {0};
    jump_if(emitter, &test, false, &done);
    asm_mov(code, width_of(node), reg(to), chosen);
    asm_bind(code, &done);
}

void emit_three_way_comparison(Emitter *emitter, Node *node) {
    Assembler *code = emitter->code;
    Node *first = node->inputs[0];
    Register left = use_register(emitter, first);
    Operand right = use_operand(emitter, node->inputs[1]);
    Register to = define_result(emitter, node);
    bool is_float = kind_is_float(first->kind);
    if (is_float)
        asm_emit(code, first->kind == KIND_FLOAT ? UCOMISS : UCOMISD, DWORD, left, right);
    else
        asm_op(code, CMP, QWORD, reg(left), right);
    asm_mov(code, DWORD, reg(to), imm(node->number));
    uint32_t is_unordered = is_float ? asm_skip(code, IF_PARITY) : 0;
    asm_set(code, is_float ? IF_ABOVE : IF_GREATER, to);
    asm_set(code, is_float ? IF_BELOW : IF_LESS, SCRATCH);
    asm_op(code, SUB, BYTE, reg(to), reg(SCRATCH));
    asm_movsx(code, DWORD, to, BYTE, reg(to));
    if (is_float) asm_land(code, is_unordered);
}

typedef struct {
    Register key, temporary;
    const int32_t *keys;
    Label **targets, *otherwise;
} Cases;

static void emit_jump_table(Assembler *code, const Cases *cases, unsigned first, unsigned count) {
    Label table = {0};
    asm_lea(code, DWORD, SCRATCH, mem(cases->key, (int32_t) - (uint32_t)cases->keys[first]));
    asm_op(code, CMP, DWORD, reg(SCRATCH), imm(count));
    asm_jump(code, IF_ABOVE_EQUAL, cases->otherwise);
    asm_lea_label(code, cases->temporary, &table);
    asm_lea(code, QWORD, cases->temporary, mem_indexed(cases->temporary, SCRATCH, 2, 4));
    asm_movsx(code, QWORD, SCRATCH, DWORD, mem(cases->temporary, -4));
    asm_op(code, ADD, QWORD, reg(SCRATCH), reg(cases->temporary));
    asm_jump_to(code, reg(SCRATCH));
    asm_bind(code, &table);
    for (unsigned i = first; i < first + count; i++) asm_label_offset(code, cases->targets[i]);
    asm_mark(code, MARK_DEAD_END);
}

// A binary search, down to runs that are short or have no gaps.
static void emit_cases(Assembler *code, const Cases *cases, unsigned first, unsigned count) {
    if (count >= MIN_JUMP_TABLE_CASES && (int64_t)cases->keys[first + count - 1] - cases->keys[first] == count - 1) {
        emit_jump_table(code, cases, first, count);
    } else if (count <= MAX_CASES_IN_A_ROW) {
        for (unsigned i = first; i < first + count; i++) {
            asm_op(code, CMP, DWORD, reg(cases->key), imm(cases->keys[i]));
            asm_jump(code, IF_EQUAL, cases->targets[i]);
        }
        asm_jump(code, ALWAYS, cases->otherwise);
    } else {
        Label upper_half = {0};
        asm_op(code, CMP, DWORD, reg(cases->key), imm(cases->keys[first + count / 2]));
        asm_jump(code, IF_GREATER_EQUAL, &upper_half);
        emit_cases(code, cases, first, count / 2);
        asm_bind(code, &upper_half);
        emit_cases(code, cases, first + count / 2, count - count / 2);
    }
}

void emit_switch(Emitter *emitter, Node *node) {
    const Block *block = node->block;
    Cases cases = {.key = use_register(emitter, node->inputs[0]), .keys = node->keys};
    cases.temporary = temporary(emitter, GENERAL_REGISTERS);
    cases.targets = EMITTER_NEW_ARRAY(emitter, Label *, block->successor_count);
    leave_block(emitter);
    for (uint32_t i = 0; i < block->successor_count; i++) cases.targets[i] = edge_label(emitter, &block->successors[i]);
    cases.otherwise = cases.targets[block->successor_count - 1];
    emit_cases(emitter->code, &cases, 0, block->successor_count - 1);
}
