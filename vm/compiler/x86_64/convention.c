#include "vm/compiler/x86_64/convention.h"

#include "codecache/entry_barrier.h"
#include "codecache/inline_cache.h"
#include "gc/machine_barriers.h"

_Static_assert(offsetof(Method, entry) == 0 && offsetof(CacheRecord, entry) == 0, "a call goes through the first word");
_Static_assert(__builtin_popcount(sizeof(ItableRow)) == 1, "a row is found by a shift");
_Static_assert(offsetof(NMethod, guard) == 0, "the prologue finds the guard at the start of the nmethod");

void emit_collection_set_test(Assembler *code, Operand slot) {
    asm_mov(code, DWORD, reg(R11), slot);
    asm_shift(code, SHR, DWORD, reg(R11), imm(REGION_SHIFT - gc_slot_shift));
    asm_op(code, CMP, BYTE, mem(R11, (int32_t)(intptr_t)gc_collection_set_map), imm(0));
}

void emit_work_reset(Assembler *code) {
    if (RAPIDAN_CHECKED) asm_mov(code, QWORD, THREAD_FIELD(gc.mutator.work_since_poll), imm(0));
}

static void emit_entry_checks(Assembler *code, EntryKind kind, bool must_be_calm, Label *fails) {
    if (kind != ENTRY_OSR) {
        asm_mov(code, DWORD, reg(RAX), external(AREA_NMETHOD, 0));
        asm_op(code, SUB, DWORD, reg(RAX), absolute(entry_key_word));
        if (kind == ENTRY_CALLING) asm_op(code, OR, DWORD, reg(RAX), THREAD_FIELD(gc.mutator.poll));
        if (must_be_calm) asm_op(code, OR, DWORD, reg(RAX), THREAD_FIELD(gc.is_forwarding));
        asm_jump(code, IF_NOT_ZERO, fails);
    } else if (must_be_calm) {
        asm_op(code, CMP, DWORD, THREAD_FIELD(gc.is_forwarding), imm(0));
        asm_jump(code, IF_NOT_EQUAL, fails);
    }
    if (kind == ENTRY_CALLING) {
        emit_work_reset(code);
        asm_op(code, CMP, QWORD, reg(RSP), THREAD_FIELD(compiled_stack_limit));
        asm_jump(code, IF_BELOW, fails);
    }
}

void emit_prologue(Assembler *code, EntryKind kind, bool is_twinned, uint32_t frame_bytes, Label *slow_path) {
    ASSERT(frame_bytes % 16 == 8, "a frame of %u bytes would misalign the stack", frame_bytes);
    if (is_twinned) {
        Label wary = {0};
        asm_mark(code, ROLE_CALM_EXIT);
        emit_entry_checks(code, kind, true, &wary);
        asm_bind(code, &wary);
        asm_mark(code, ROLE_WARY);
    }
    emit_entry_checks(code, kind, false, slow_path);
    asm_mark(code, ROLE_SHARED);
    asm_op(code, SUB, QWORD, reg(RSP), imm(frame_bytes));
}

void emit_prologue_slow_path(Assembler *code, Label *slow_path) {
    asm_bind(code, slow_path);
    asm_lea(code, QWORD, RAX, external(AREA_NMETHOD, 0));
    asm_jump_to(code, stub(STUB_ENTRY_BARRIER));
}

void emit_method_call(Assembler *code) { asm_call(code, mem(RAX, offsetof(Method, entry))); }

void emit_direct_call(Assembler *code, const Method *method) {
    ASSERT(pointer_load(&method->entry), "%s has no entry", method->name->text);
    asm_mov(code, QWORD, reg(RAX), imm((intptr_t)method));
    emit_method_call(code);
}

void emit_cached_call(Assembler *code, uint32_t inline_cache) {
    asm_mov(code, QWORD, reg(RAX), external(AREA_INLINE_CACHES, (int64_t)(inline_cache * sizeof(AtomicPointer))));
    asm_mov(code, DWORD, reg(R10), mem(argument_register(0), CLASS_ID_OFFSET));
    asm_op(code, CMP, DWORD, reg(R10), mem(RAX, offsetof(CacheRecord, class_id)));
    asm_cmov(code, IF_EQUAL, QWORD, RAX, mem(RAX, offsetof(CacheRecord, method)));
    emit_method_call(code);
}

void emit_vtable_call(Assembler *code, const Method *resolved, MarkKind role) {
    asm_mov(code, DWORD, reg(R10), mem(argument_register(0), CLASS_ID_OFFSET));
    asm_mov(code, QWORD, reg(RAX), class_with_id(R10));
    asm_mov(code, QWORD, reg(RAX), mem(RAX, offsetof(Class, vtable)));
    asm_mov(code, QWORD, reg(RAX), mem(RAX, resolved->table_index * (int32_t)sizeof(Method *)));
    asm_test(code, QWORD, reg(RAX), reg(RAX));
    uint32_t is_selected = asm_skip(code, IF_NOT_ZERO);
    asm_mark(code, ROLE_COLD);
    // The cell that holds a stub's address can stand in for a Method.
    asm_mov(code, QWORD, reg(RAX), imm((intptr_t)&stub_addresses[STUB_FAILED_SELECTION]));
    asm_mov(code, QWORD, reg(R10), imm((intptr_t)resolved));
    asm_land(code, is_selected);
    asm_mark(code, role);
    emit_method_call(code);
}

void emit_runtime_call(Assembler *code, RuntimeFunction *function) {
    asm_mov(code, QWORD, reg(RAX), imm((intptr_t)function));
    asm_call(code, stub(STUB_RUNTIME_CALL));
}

void emit_itable_search(Assembler *code, Register class, Register interface, const Class *known_interface, Register row,
                        Register end, Label *missing) {
    Label next = {0};
    if (known_interface) {
        asm_mov(code, QWORD, reg(interface), imm((intptr_t)known_interface));
        asm_movzx(code, row, BYTE,
                  mem(class, (int32_t)(offsetof(Class, itable_skips) + known_interface->id % ITABLE_BUCKETS)));
    } else {
        asm_mov(code, DWORD, reg(row), mem(interface, offsetof(Class, id)));
        asm_op(code, AND, DWORD, reg(row), imm(ITABLE_BUCKETS - 1));
        asm_movzx(code, row, BYTE, mem_indexed(class, row, 0, offsetof(Class, itable_skips)));
    }
    asm_shift(code, SHL, DWORD, reg(row), imm(__builtin_ctz(sizeof(ItableRow))));
    asm_op(code, ADD, QWORD, reg(row), mem(class, offsetof(Class, itable)));
    asm_mov(code, QWORD, reg(end), mem(class, offsetof(Class, itable_end)));
    asm_bind(code, &next);
    asm_op(code, CMP, QWORD, reg(row), reg(end));
    asm_jump(code, IF_EQUAL, missing);
    asm_op(code, ADD, QWORD, reg(row), imm(sizeof(ItableRow)));
    asm_op(code, CMP, QWORD, reg(interface),
           mem(row, (int32_t)offsetof(ItableRow, interface) - (int32_t)sizeof(ItableRow)));
    asm_jump(code, IF_NOT_EQUAL, &next);
}
