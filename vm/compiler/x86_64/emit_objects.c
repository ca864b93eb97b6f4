// The fast paths of allocation, as gc/machine_barriers.h gives them, and of locking, as vm/runtime/threads/monitor.h
// does.
#include "gc/allocation.h"
#include "vm/compiler/x86_64/emitter.h"

// Longer arrays, and negative lengths, are left to the runtime.
enum { MAX_INLINE_ARRAY_LENGTH = 1 << 20 };

static void emit_slow_allocation(Emitter *emitter, SlowPath *path) {
    Assembler *code = emitter->code;
    bool is_array = path->node->operation == IR_NEW_ARRAY;
    asm_mov(code, QWORD, reg(SCRATCH), imm((intptr_t)path->node->reference.class));
    asm_mov(code, QWORD, STUB_OPERAND(0), reg(SCRATCH));
    if (is_array) asm_mov(code, DWORD, STUB_OPERAND(1), path->operand);
    call_stub_at(emitter, is_array ? STUB_NEW_ARRAY : STUB_NEW_INSTANCE, path->site);
    asm_mov(code, QWORD, reg(path->result), STUB_OPERAND(0));
    resume_after_safepoint(emitter, path);
}

// Leaves the object's end in SCRATCH.
static void compute_end(Emitter *emitter, SlowPath *path) {
    Assembler *code = emitter->code;
    const Class *class = path->node->reference.class;
    if (path->node->operation == IR_NEW) {
        asm_lea(code, QWORD, SCRATCH, mem(path->result, (int32_t) class->instance_bytes));
        return;
    }
    unsigned shift = type_size_shift(class->component->basic_type);
    if (path->operand.kind == OPERAND_IMMEDIATE) {
        asm_lea(code, QWORD, SCRATCH, mem(path->result, (int32_t)array_size_bytes(shift, path->operand.value)));
        return;
    }
    asm_op(code, CMP, DWORD, path->operand, imm(MAX_INLINE_ARRAY_LENGTH));
    asm_jump(code, IF_ABOVE, &path->entry);
    asm_lea(code, QWORD, SCRATCH,
            mem_indexed(path->result, path->operand.base, shift, ARRAY_DATA_OFFSET + OBJECT_ALIGNMENT - 1));
    asm_op(code, AND, QWORD, reg(SCRATCH), imm(-OBJECT_ALIGNMENT));
}

void emit_allocation(Emitter *emitter, Node *node) {
    Assembler *code = emitter->code;
    SlowPath *path = add_slow_path(emitter, node, emit_slow_allocation);
    Node *length = node->operation == IR_NEW_ARRAY ? node->inputs[0] : NULL;
    if (length) {
        bool is_short = is_constant(length) && (uint64_t)length->number <= MAX_INLINE_ARRAY_LENGTH;
        path->operand = is_short ? imm(length->number) : reg(use_register(emitter, length));
    }
    Register object = path->result = fresh_result(emitter, node);
    path->site = describe_site(emitter, node, SITE_POLL);
    define_in(emitter, node, object);
    emitter->fresh = node;

    asm_mov(code, QWORD, reg(object), THREAD_FIELD(gc.buffer_top));
    compute_end(emitter, path);
    asm_op(code, CMP, QWORD, reg(SCRATCH), THREAD_FIELD(gc.buffer_end));
    asm_jump(code, IF_ABOVE, &path->entry);
    asm_mov(code, QWORD, THREAD_FIELD(gc.buffer_top), reg(SCRATCH));
    asm_prefetch(code, mem(SCRATCH, ZEROING_STEP_BYTES));
    asm_mov(code, DWORD, mem(object, CLASS_ID_OFFSET), imm(node->reference.class->id));
    if (length) asm_mov(code, DWORD, mem(object, ARRAY_LENGTH_OFFSET), path->operand);
    asm_bind(code, &path->resume);
}

// Of the entry that is `index` places from the top of the lock stack, which is in SCRATCH.
#define HELD_LOCK(index, field) mem(SCRATCH, (index) * (int32_t)sizeof(HeldLock) + (int32_t)offsetof(HeldLock, field))

static void push_lock(Assembler *code, Operand object, bool is_reentry) {
    asm_mov(code, QWORD, HELD_LOCK(0, object), object);
    asm_mov(code, QWORD, HELD_LOCK(0, is_reentry), imm(is_reentry));
    asm_op(code, ADD, QWORD, reg(SCRATCH), imm(sizeof(HeldLock)));
    asm_mov(code, QWORD, THREAD_FIELD(locks_top), reg(SCRATCH));
}

static void jump_unless_last_lock(Assembler *code, Operand object, Label *otherwise) {
    asm_op(code, CMP, QWORD, reg(SCRATCH), THREAD_FIELD(locks_base));
    asm_jump(code, IF_EQUAL, otherwise);
    asm_op(code, CMP, QWORD, object, HELD_LOCK(-1, object));
    asm_jump(code, IF_NOT_EQUAL, otherwise);
}

static void emit_slow_lock(Emitter *emitter, SlowPath *path) {
    Assembler *code = emitter->code;
    Label in_runtime = {0};
    asm_op(code, CMP, QWORD, reg(SCRATCH), THREAD_FIELD(locks_end));
    asm_jump(code, IF_EQUAL, &in_runtime);
    jump_unless_last_lock(code, path->operand, &in_runtime);
    push_lock(code, path->operand, true);
    resume_after_safepoint(emitter, path);
    asm_bind(code, &in_runtime);
    asm_mov(code, QWORD, STUB_OPERAND(0), path->operand);
    call_stub_at(emitter, STUB_MONITOR_ENTER, path->site);
    resume_after_safepoint(emitter, path);
}

// Swaps the status for itself plus `change`, unless it has one of the `forbidden` bits.
static void update_status(Assembler *code, SlowPath *path, unsigned forbidden, int32_t change) {
    Operand status = mem(path->operand.base, STATUS_OFFSET);
    asm_mov(code, DWORD, reg(RAX), status);
    asm_test(code, BYTE, reg(RAX), imm(forbidden));
    asm_jump(code, IF_NOT_ZERO, &path->entry);
    asm_lea(code, DWORD, path->result, mem(RAX, change));
    asm_emit(code, LOCK_CMPXCHG, DWORD, path->result, status);
    asm_jump(code, IF_NOT_EQUAL, &path->entry);
}

static SlowPath *prepare_locking(Emitter *emitter, Node *node, void (*emit)(Emitter *, SlowPath *)) {
    SlowPath *path = add_slow_path(emitter, node, emit);
    reserve(emitter, RAX);
    path->operand = reg(use_register(emitter, node->inputs[0]));
    path->result = temporary(emitter, GENERAL_REGISTERS);
    asm_mov(emitter->code, QWORD, reg(SCRATCH), THREAD_FIELD(locks_top));
    return path;
}

void emit_lock(Emitter *emitter, Node *node) {
    Assembler *code = emitter->code;
    SlowPath *path = prepare_locking(emitter, node, emit_slow_lock);
    path->site = describe_site(emitter, node, SITE_POLL);
    asm_op(code, CMP, QWORD, reg(SCRATCH), THREAD_FIELD(locks_end));
    asm_jump(code, IF_EQUAL, &path->entry);
    update_status(code, path, STATUS_LOCKED, STATUS_LOCKED);
    push_lock(code, path->operand, false);
    asm_bind(code, &path->resume);
}

static void emit_slow_unlock(Emitter *emitter, SlowPath *path) {
    asm_mov(emitter->code, QWORD, STUB_OPERAND(0), path->operand);
    asm_call(emitter->code, stub(STUB_MONITOR_EXIT));
    asm_jump(emitter->code, ALWAYS, &path->resume);
}

void emit_unlock(Emitter *emitter, Node *node) {
    Assembler *code = emitter->code;
    SlowPath *path = prepare_locking(emitter, node, emit_slow_unlock);
    jump_unless_last_lock(code, path->operand, &path->entry);
    asm_op(code, CMP, QWORD, HELD_LOCK(-1, is_reentry), imm(0));
    uint32_t is_reentry = asm_skip(code, IF_NOT_EQUAL);
    update_status(code, path, STATUS_MONITOR, -STATUS_LOCKED);
    asm_land(code, is_reentry);
    asm_op(code, SUB, QWORD, reg(SCRATCH), imm(sizeof(HeldLock)));
    asm_mov(code, QWORD, THREAD_FIELD(locks_top), reg(SCRATCH));
    asm_bind(code, &path->resume);
}
