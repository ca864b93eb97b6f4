// Loads, stores and atomic updates, with the barriers of gc/machine_barriers.h. Each barrier is one test in
// line, and the rest out of line.
#include "vm/compiler/x86_64/emitter.h"

static Operand address_of(Emitter *emitter, Node *node) {
    Register base = node->inputs[0]->operation == IR_THREAD ? THREAD : use_register(emitter, node->inputs[0]);
    if (node->operation == IR_LENGTH) return mem(base, ARRAY_LENGTH_OFFSET);
    Register index = node->inputs[1] ? use_register(emitter, node->inputs[1]) : NO_REGISTER;
    return mem_indexed(base, index, node->shift, (int32_t)node->number);
}

static Width access_width(const Node *node) {
    return node->operation == IR_LENGTH ? DWORD : 1 << type_size_shift(node->type);
}

static SlowPath *divert_if_barrier(Emitter *emitter, Node *node, unsigned barriers, Operand address,
                                   void (*emit)(Emitter *, SlowPath *)) {
    SlowPath *path = add_hot_slow_path(emitter, node, emit);
    path->operand = address;
    asm_test(emitter->code, BYTE, THREAD_FIELD(gc.barriers), imm(barriers));
    asm_jump(emitter->code, IF_NOT_ZERO, &path->entry);
    return path;
}

static void pass_slot(Emitter *emitter, Operand address, Stub which) {
    asm_lea(emitter->code, QWORD, SCRATCH, address);
    asm_call(emitter->code, stub(which));
}

static void heal_if_forwarding(Emitter *emitter, Operand address) {
    asm_test(emitter->code, BYTE, THREAD_FIELD(gc.barriers), imm(BARRIER_FORWARDING));
    uint32_t nothing_moves = asm_skip(emitter->code, IF_ZERO);
    pass_slot(emitter, address, STUB_LOAD_BARRIER);
    asm_land(emitter->code, nothing_moves);
}

static void emit_healing(Emitter *emitter, SlowPath *path) {
    heal_if_forwarding(emitter, path->operand);
    asm_jump(emitter->code, ALWAYS, &path->resume);
}

// Hot code comes here while objects move, so it asks at once whether this one does. Cold code is kept short.
static void emit_load_barrier(Emitter *emitter, Node *node, Operand address) {
    if (!emitter->is_hot) return heal_if_forwarding(emitter, address);
    SlowPath *path = add_slow_path(emitter, node, emit_healing);
    path->operand = address;
    begin_role(emitter, ROLE_WARY);
    emit_collection_set_test(emitter->code, address);
    asm_jump(emitter->code, IF_NOT_ZERO, &path->entry);
    asm_bind(emitter->code, &path->resume);
    begin_role(emitter, ROLE_SHARED);
}

static void emit_weak_barrier(Emitter *emitter, SlowPath *path) {
    asm_mov(emitter->code, DWORD, STUB_OPERAND(1), imm(WEAK_KEEP_ALIVE));
    pass_slot(emitter, path->operand, STUB_LOAD_WEAK);
    asm_mov(emitter->code, QWORD, reg(path->result), STUB_OPERAND(0));
    asm_jump(emitter->code, ALWAYS, &path->resume);
}

static void load_reference(Emitter *emitter, Node *node, Register to, Operand address) {
    SlowPath *path = NULL;
    if (node->is_weak)
        path = divert_if_barrier(emitter, node, BARRIER_MARKING | BARRIER_FORWARDING | BARRIER_WEAK, address,
                                 emit_weak_barrier);
    else
        emit_load_barrier(emitter, node, address);
    asm_mov(emitter->code, DWORD, reg(to), address);
    if (gc_slot_shift) asm_shift(emitter->code, SHL, QWORD, reg(to), imm(gc_slot_shift));
    if (!path) return;
    path->result = to;
    asm_bind(emitter->code, &path->resume);
}

static void note_access(Emitter *emitter, const Node *node, Operand address) {
    if (address.index == NO_REGISTER) let_access_check_null(emitter, node->inputs[0], address.value);
}

void emit_load(Emitter *emitter, Node *node) {
    Operand address = address_of(emitter, node);
    Register to = define_result(emitter, node);
    if (!node->is_weak) note_access(emitter, node, address);
    switch (node->type) {
    case TYPE_REFERENCE: load_reference(emitter, node, to, address); break;
    case TYPE_BOOLEAN:
    case TYPE_CHAR: asm_movzx(emitter->code, to, access_width(node), address); break;
    case TYPE_BYTE:
    case TYPE_SHORT: asm_movsx(emitter->code, DWORD, to, access_width(node), address); break;
    default: asm_mov(emitter->code, access_width(node), reg(to), address);
    }
}

void emit_mirror(Emitter *emitter, Node *node) {
    Register object = use_register(emitter, node->inputs[0]), to = define_result(emitter, node);
    let_access_check_null(emitter, node->inputs[0], CLASS_ID_OFFSET);
    load_class_of(emitter, to, object);
    asm_mov(emitter->code, QWORD, reg(to), mem(to, offsetof(Class, mirror)));
    load_reference(emitter, node, to, mem(to, 0));
}

static void emit_marking_barrier(Emitter *emitter, SlowPath *path) {
    pass_slot(emitter, path->operand, STUB_LOG_OVERWRITTEN);
    asm_jump(emitter->code, ALWAYS, &path->resume);
}

// Of the region whose index is in SCRATCH.
static void test_region_traits(Assembler *code, unsigned traits) {
    asm_test(code, BYTE, mem(SCRATCH, (int32_t)(intptr_t)gc_region_traits), imm(traits));
}

static void emit_remembering(Emitter *emitter, SlowPath *path) {
    asm_mov(emitter->code, DWORD, reg(SCRATCH), path->operand);
    asm_shift(emitter->code, SHR, DWORD, reg(SCRATCH), imm(REGION_SHIFT - gc_slot_shift));
    test_region_traits(emitter->code, REGION_MAY_MOVE);
    asm_jump(emitter->code, IF_ZERO, &path->resume);
    pass_slot(emitter, path->operand, STUB_REMEMBER);
    asm_jump(emitter->code, ALWAYS, &path->resume);
}

static void remember_if_old(Emitter *emitter, Node *node, Operand address) {
    SlowPath *path = add_hot_slow_path(emitter, node, emit_remembering);
    path->operand = address;
    asm_mov(emitter->code, QWORD, reg(SCRATCH), reg(address.base));
    asm_shift(emitter->code, SHR, QWORD, reg(SCRATCH), imm(REGION_SHIFT));
    test_region_traits(emitter->code, REGION_REMEMBERS);
    asm_jump(emitter->code, IF_NOT_ZERO, &path->entry);
    asm_bind(emitter->code, &path->resume);
}

static void store_reference(Emitter *emitter, Node *node, Operand address) {
    Assembler *code = emitter->code;
    Node *value = node->inputs[2];
    Operand from = is_constant(value) ? imm(0) : use_readable(emitter, value);
    bool is_into_fresh = node->inputs[0] == emitter->fresh;
    if (!node->is_initializing && !is_into_fresh)
        asm_bind(code, &divert_if_barrier(emitter, node, BARRIER_MARKING, address, emit_marking_barrier)->resume);
    if (is_object_constant(value)) {
        asm_mov(code, DWORD, reg(SCRATCH), embedded_oop(oop_index(emitter, value)));
        from = reg(SCRATCH);
    } else if (from.kind == OPERAND_MEMORY || (from.kind == OPERAND_REGISTER && gc_slot_shift)) {
        asm_mov(code, QWORD, reg(SCRATCH), from);
        if (gc_slot_shift) asm_shift(code, SHR, QWORD, reg(SCRATCH), imm(gc_slot_shift));
        from = reg(SCRATCH);
    }
    asm_mov(code, DWORD, address, from);
    if (!is_into_fresh && !is_number(value, 0)) remember_if_old(emitter, node, address);
}

void emit_store(Emitter *emitter, Node *node) {
    Node *value = node->inputs[2];
    Operand address = address_of(emitter, node);
    if (node->type == TYPE_REFERENCE) {
        store_reference(emitter, node, address);
        return;
    }
    Operand from =
        is_constant(value) && fits_int32(value->number) ? imm(value->number) : reg(use_register(emitter, value));
    note_access(emitter, node, address);
    asm_mov(emitter->code, access_width(node), address, from);
}

void emit_atomic(Emitter *emitter, Node *node) {
    bool compares = node->operation == IR_COMPARE_AND_EXCHANGE;
    if (compares) reserve(emitter, RAX);
    Operand address = address_of(emitter, node);
    Register value = compares ? use_register(emitter, node->inputs[2]) : NO_REGISTER;
    Register to = compares ? RAX : fresh_result(emitter, node);
    load_into(emitter, to, node->inputs[node->input_count - 1]);
    define_in(emitter, node, to);
    if (compares)
        asm_emit(emitter->code, LOCK_CMPXCHG, width_of(node), value, address);
    else
        asm_emit(emitter->code, node->operation == IR_EXCHANGE ? XCHG : LOCK_XADD, width_of(node), to, address);
}
