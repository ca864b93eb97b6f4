// The stubs that keep every register, so that the fast paths around them need spill nothing.
#include "classloading/class.h"
#include "gc/heap/forwarding.h"
#include "gc/machine_barriers.h"
#include "gc/safeguards.h"
#include "vm/compiler/runtime/deoptimization.h"
#include "vm/compiler/runtime/slow_paths.h"
#include "vm/compiler/x86_64/stubs.h"

enum { SAVE_AREA_BYTES = SAVE_AREA_WORDS * 8 };

static Operand save_slot(Register which) { return mem(RSP, SAVE_AREA_BYTES + 8 + saved_register_word(which) * 8); }
static bool is_saved(Register which) { return which != RSP && which != THREAD; }

static void save_registers(Assembler *code, bool is_site) {
    asm_op(code, SUB, QWORD, reg(RSP), imm(SAVE_AREA_BYTES));
    for (Register which = 0; which < NO_REGISTER; which++)
        if (is_saved(which)) asm_mov(code, QWORD, save_slot(which), reg(which));
    if (is_site) stub_set_anchor(code, SAVE_AREA_BYTES + 8);
}

static void restore_registers_and_return(Assembler *code) {
    for (Register which = 0; which < NO_REGISTER; which++)
        if (is_saved(which)) asm_mov(code, QWORD, reg(which), save_slot(which));
    asm_op(code, ADD, QWORD, reg(RSP), imm(SAVE_AREA_BYTES));
    asm_plain(code, RET);
}

static void emit_keeping_call(Assembler *code, SlowPath *function, bool is_site) {
    save_registers(code, is_site);
    asm_mov(code, QWORD, reg(RBX), reg(RSP));
    asm_op(code, AND, QWORD, reg(RSP), imm(-16)); // Only a site promises an aligned stack.
    stub_call_c(code, function);
    asm_mov(code, QWORD, reg(RSP), reg(RBX));
    asm_mov(code, QWORD, STUB_OPERAND(0), reg(RAX));
    restore_registers_and_return(code);
}

// A short cut handles the usual case in RAX, RCX and RDX, and jumps to `general` for the rest.
typedef void ShortCut(Assembler *code, Label *general);

static void emit_with_short_cut(Assembler *code, ShortCut *short_cut, SlowPath *function) {
    static const Register borrowed[] = {RAX, RCX, RDX};
    Label general = {0};
    for (size_t i = 0; i < COUNT_OF(borrowed); i++) asm_push(code, reg(borrowed[i]));
    short_cut(code, &general);
    for (size_t i = COUNT_OF(borrowed); i-- > 0;) asm_pop(code, reg(borrowed[i]));
    asm_plain(code, RET);
    asm_bind(code, &general);
    for (size_t i = COUNT_OF(borrowed); i-- > 0;) asm_pop(code, reg(borrowed[i]));
    emit_keeping_call(code, function, false);
}

// The object has been copied already.
static void heal_forwarded(Assembler *code, Label *general) {
    if (safeguard_is_off(SAFEGUARD_LOAD_BARRIER)) asm_jump(code, ALWAYS, general);
    asm_mov(code, QWORD, reg(RDX), STUB_OPERAND(0));
    asm_mov(code, DWORD, reg(RAX), mem(RDX, 0));
    asm_test(code, DWORD, reg(RAX), reg(RAX));
    asm_jump(code, IF_ZERO, general);
    asm_op(code, CMP, DWORD, mem_indexed(NO_REGISTER, RAX, gc_slot_shift, CLASS_ID_OFFSET), imm(FORWARDED_CLASS_ID));
    asm_jump(code, IF_NOT_EQUAL, general);
    asm_mov(code, DWORD, reg(RCX), mem_indexed(NO_REGISTER, RAX, gc_slot_shift, STATUS_OFFSET));
    asm_emit(code, LOCK_CMPXCHG, DWORD, RCX, mem(RDX, 0));
}

// The thread's marking buffer has room.
static void log_in_buffer(Assembler *code, Label *general) {
    asm_mov(code, QWORD, reg(RDX), STUB_OPERAND(0));
    asm_mov(code, DWORD, reg(RAX), mem(RDX, 0));
    asm_test(code, DWORD, reg(RAX), reg(RAX));
    uint32_t was_null = asm_skip(code, IF_ZERO);
    asm_mov(code, QWORD, reg(RCX), THREAD_FIELD(gc.marking_top));
    asm_op(code, CMP, QWORD, reg(RCX), THREAD_FIELD(gc.marking_bottom));
    asm_jump(code, IF_EQUAL, general);
    asm_op(code, SUB, QWORD, reg(RCX), imm(SLOT_BYTES));
    asm_mov(code, DWORD, mem(RCX, 0), reg(RAX));
    asm_mov(code, QWORD, THREAD_FIELD(gc.marking_top), reg(RCX));
    asm_land(code, was_null);
}

// Leaves in RDX the address of the slot's entry, of 1 << entry_shift bytes, in one of the tables of gc_remembered.
static void address_entry(Assembler *code, size_t table_offset, unsigned covered_shift, unsigned entry_shift) {
    asm_mov(code, QWORD, reg(RDX), imm((intptr_t)&gc_remembered));
    asm_mov(code, QWORD, reg(RDX), mem(RDX, (int32_t)table_offset));
    asm_mov(code, QWORD, reg(RCX), STUB_OPERAND(0));
    asm_shift(code, SHR, QWORD, reg(RCX), imm(covered_shift));
    asm_lea(code, QWORD, RDX, mem_indexed(RDX, RCX, entry_shift, 0));
}

// As slot_set_add() does.
static void add_to_remembered_set(Assembler *code, Label *general) {
    Label done = {0};
    if (safeguard_is_off(SAFEGUARD_REMEMBERED_SET)) asm_jump(code, ALWAYS, general);
    asm_mov(code, QWORD, reg(RCX), STUB_OPERAND(0));
    asm_shift(code, SHR, DWORD, reg(RCX), imm(__builtin_ctz(SLOT_BYTES)));
    asm_mov(code, DWORD, reg(RAX), imm(1));
    asm_shift(code, SHL, QWORD, reg(RAX), reg(RCX));
    address_entry(code, offsetof(SlotSet, bits), SLOT_WORD_SHIFT, 3);
    asm_test(code, QWORD, mem(RDX, 0), reg(RAX));
    asm_jump(code, IF_NOT_ZERO, &done);
    asm_emit(code, LOCK_OR, QWORD, RAX, mem(RDX, 0));
    address_entry(code, offsetof(SlotSet, lines), SLOT_LINE_SHIFT, 0);
    asm_mov(code, BYTE, mem(RDX, 0), imm(true));
    address_entry(code, offsetof(SlotSet, regions), REGION_SHIFT, 0);
    asm_mov(code, BYTE, mem(RDX, 0), imm(true));
    asm_bind(code, &done);
}

// A class is tested against an interface: its itable has the answer.
static void search_interfaces(Assembler *code, Label *general) {
    asm_mov(code, QWORD, reg(RAX), STUB_OPERAND(0));
    asm_mov(code, QWORD, reg(RDX), STUB_OPERAND(1));
    asm_test(code, DWORD, mem(RDX, offsetof(Class, access)), imm(ACC_INTERFACE));
    asm_jump(code, IF_ZERO, general);
    asm_test(code, DWORD, mem(RAX, offsetof(Class, access)), imm(ACC_ABSTRACT)); // Interfaces and arrays are.
    asm_jump(code, IF_NOT_ZERO, general);

    Label done = {0};
    asm_mov(code, QWORD, STUB_OPERAND(0), imm(0));
    emit_itable_search(code, RAX, RDX, NULL, RCX, RAX, &done);
    asm_mov(code, QWORD, STUB_OPERAND(0), imm(1));
    asm_bind(code, &done);
}

// Each load in cold code comes here while objects move, so it is short.
static void return_unless_in_collection_set(Assembler *code) {
    emit_collection_set_test(code, mem(R11, 0));
    uint32_t may_move = asm_skip(code, IF_NOT_EQUAL);
    asm_plain(code, RET);
    asm_land(code, may_move);
}

static void generate_deoptimization(StubGenerator *generator) {
    Assembler *code = &generator->code;
    // A patched return arrives here. With its return address back on the stack, the frame looks as at a trap.
    stub_begin(generator, STUB_DEOPTIMIZE, "deoptimize");
    asm_op(code, SUB, QWORD, reg(RSP), imm(8));
    stub_begin(generator, STUB_TRAP, "trap");
    save_registers(code, true);
    stub_call_c(code, deoptimize_top_frame);
    asm_lea(code, QWORD, RSP, mem(RDX, -8));
    stub_return_or_unwind(generator);
}

void generate_slow_path_stubs(StubGenerator *generator) {
    static const struct {
        const char *name;
        SlowPath *function;
        ShortCut *short_cut;
        Stub which;
        bool is_site;
    } paths[] = {
        {"poll", slow_poll, NULL, STUB_POLL, true},
        {"new instance", slow_new_instance, NULL, STUB_NEW_INSTANCE, true},
        {"new array", slow_new_array, NULL, STUB_NEW_ARRAY, true},
        {"monitor enter", slow_monitor_enter, NULL, STUB_MONITOR_ENTER, true},
        {"monitor exit", slow_monitor_exit, NULL, STUB_MONITOR_EXIT, false},
        {"load barrier", slow_load, heal_forwarded, STUB_LOAD_BARRIER, false},
        {"marking barrier", slow_log_overwritten, log_in_buffer, STUB_LOG_OVERWRITTEN, false},
        {"store barrier", slow_remember, add_to_remembered_set, STUB_REMEMBER, false},
        {"weak load", slow_load_weak, NULL, STUB_LOAD_WEAK, false},
        {"subtype test", slow_is_subtype, search_interfaces, STUB_IS_SUBTYPE, false},
    };
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        stub_begin(generator, paths[i].which, paths[i].name);
        if (paths[i].which >= STUB_LOAD_BARRIER) asm_mov(&generator->code, QWORD, STUB_OPERAND(0), reg(R11));
        if (paths[i].which == STUB_LOAD_BARRIER) return_unless_in_collection_set(&generator->code);
        if (paths[i].short_cut)
            emit_with_short_cut(&generator->code, paths[i].short_cut, paths[i].function);
        else
            emit_keeping_call(&generator->code, paths[i].function, paths[i].is_site);
    }
    generate_deoptimization(generator);
    stub_begin(generator, STUB_RESUME_AT_POLL, "resume at a poll");
    restore_registers_and_return(&generator->code);
}
