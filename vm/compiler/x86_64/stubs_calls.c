// The stubs that take part in Java calls: they keep no register, except the arguments on the way to the callee.
#include "codecache/inline_cache.h"
#include "vm/compiler/runtime/calls.h"
#include "vm/compiler/runtime/unwinding.h"
#include "vm/compiler/x86_64/stubs.h"

enum {
    ARGUMENT_AREA_BYTES = REGISTER_ARGUMENT_COUNT * 8 + 8, // With the return address, it keeps the stack aligned.
    MAX_ARGUMENT_SLOTS = 256,
};

static const Register callee_saved[] = {RBX, RBP, R12, R13, R14, R15};

// Leaves them as an array of Values, which RSI points at, and what was in RAX in RDX: C's second and third arguments.
static void save_arguments(Assembler *code) {
    asm_op(code, SUB, QWORD, reg(RSP), imm(ARGUMENT_AREA_BYTES));
    for (int slot = 0; slot < REGISTER_ARGUMENT_COUNT; slot++)
        asm_mov(code, QWORD, mem(RSP, slot * 8), reg(argument_register(slot)));
    stub_set_anchor(code, ARGUMENT_AREA_BYTES + 8);
    asm_mov(code, QWORD, reg(RSI), reg(RSP));
    asm_mov(code, QWORD, reg(RDX), reg(RAX));
}

// C runs in place of the callee: this function, or with NULL the one in RAX.
static void emit_leaving(StubGenerator *generator, const void *function) {
    Assembler *code = &generator->code;
    save_arguments(code);
    if (function) {
        stub_call_c(code, function);
    } else {
        asm_mov(code, QWORD, reg(RDI), reg(THREAD));
        asm_call(code, reg(RAX));
    }
    asm_op(code, ADD, QWORD, reg(RSP), imm(ARGUMENT_AREA_BYTES));
    stub_return_or_unwind(generator);
}

// C finds the callee, and leaves it in RAX; or it throws.
static void emit_finding_callee(StubGenerator *generator, const void *function) {
    Assembler *code = &generator->code;
    save_arguments(code);
    stub_call_c(code, function);
    for (int slot = 0; slot < REGISTER_ARGUMENT_COUNT; slot++)
        asm_mov(code, QWORD, reg(argument_register(slot)), mem(RSP, slot * 8));
    asm_op(code, ADD, QWORD, reg(RSP), imm(ARGUMENT_AREA_BYTES));
    asm_test(code, QWORD, reg(RAX), reg(RAX));
    asm_jump(code, IF_ZERO, &generator->unwind_pending);
}

static void emit_forwarding(StubGenerator *generator, const void *function) {
    emit_finding_callee(generator, function);
    asm_jump_to(&generator->code, mem(RAX, offsetof(Method, entry)));
}

static void emit_entry_from_c(Assembler *code) {
    for (size_t i = 0; i < COUNT_OF(callee_saved); i++) asm_push(code, reg(callee_saved[i]));
    asm_mov(code, QWORD, reg(THREAD), reg(RDI));
}

static void emit_return_to_c(Assembler *code, int32_t frame_bytes) {
    asm_op(code, ADD, QWORD, reg(RSP), imm(frame_bytes));
    for (size_t i = COUNT_OF(callee_saved); i-- > 0;) asm_pop(code, reg(callee_saved[i]));
    asm_plain(code, RET);
}

// The arguments are at R10, R12 counts their slots, and the target is in R11.
static void emit_call_and_return(Assembler *code, int32_t frame_bytes) {
    Label loaded = {0};
    for (int slot = 0; slot < REGISTER_ARGUMENT_COUNT; slot++) {
        asm_op(code, CMP, DWORD, reg(R12), imm(slot));
        asm_jump(code, IF_EQUAL, &loaded);
        asm_mov(code, QWORD, reg(argument_register(slot)), mem(R10, slot * 8));
    }
    asm_bind(code, &loaded);
    asm_call(code, reg(R11));
    emit_return_to_c(code, frame_bytes);
}

// An EnterFunction. Compiled code keeps no frame pointer, so the stub's frame has one of two fixed sizes.
static void emit_from_interpreter(Assembler *code) {
    emit_entry_from_c(code);
    asm_mov(code, QWORD, reg(RAX), reg(RSI));
    asm_mov(code, QWORD, reg(R10), reg(RDX));
    asm_mov(code, DWORD, reg(R12), reg(RCX));
    asm_mov(code, QWORD, reg(R11), reg(R8));

    Label has_stack_arguments = {0}, copy = {0};
    asm_op(code, CMP, DWORD, reg(R12), imm(REGISTER_ARGUMENT_COUNT));
    asm_jump(code, IF_ABOVE, &has_stack_arguments);
    asm_op(code, SUB, QWORD, reg(RSP), imm(8));
    emit_call_and_return(code, 8);

    asm_bind(code, &has_stack_arguments);
    int32_t frame_bytes = outgoing_argument_word(MAX_ARGUMENT_SLOTS) * 8;
    asm_op(code, SUB, QWORD, reg(RSP), imm(frame_bytes));
    asm_mov(code, DWORD, reg(RCX), imm(REGISTER_ARGUMENT_COUNT));
    asm_bind(code, &copy);
    asm_mov(code, QWORD, reg(RDX), mem_indexed(R10, RCX, 3, 0));
    asm_mov(code, QWORD, mem_indexed(RSP, RCX, 3, outgoing_argument_word(0) * 8), reg(RDX));
    asm_op(code, ADD, DWORD, reg(RCX), imm(1));
    asm_op(code, CMP, DWORD, reg(RCX), reg(R12));
    asm_jump(code, IF_BELOW, &copy);
    emit_call_and_return(code, frame_bytes);
}

// A ResumeFunction. The saved frame is laid around the return address of a call, as if that call had made it.
static void emit_resume(Assembler *code) {
    Label place_frame = {0}, copy = {0};
    int32_t frame_bytes = outgoing_argument_word(MAX_ARGUMENT_SLOTS) * 8;
    emit_entry_from_c(code);
    asm_op(code, SUB, QWORD, reg(RSP), imm(frame_bytes));
    asm_call_label(code, &place_frame);
    emit_return_to_c(code, frame_bytes);

    asm_bind(code, &place_frame);
    asm_mov(code, QWORD, reg(R10), mem(RSP, 0));
    asm_shift(code, SHL, QWORD, reg(RCX), imm(3));
    asm_mov(code, QWORD, mem_indexed(RSI, RCX, 0, 0), reg(R10));
    asm_op(code, SUB, QWORD, reg(RSP), reg(RCX));
    asm_bind(code, &copy);
    asm_mov(code, QWORD, reg(RAX), mem_indexed(RSI, RDX, 3, -8));
    asm_mov(code, QWORD, mem_indexed(RSP, RDX, 3, -8), reg(RAX));
    asm_op(code, SUB, QWORD, reg(RDX), imm(1));
    asm_jump(code, IF_NOT_ZERO, &copy);
    asm_mov(code, QWORD, reg(RAX), reg(R8));
    asm_jump_to(code, reg(R9));
}

// A megamorphic site has left its record in RAX, and the receiver's class id in R10.
static void emit_dispatch(Assembler *code, bool is_interface, Label *miss) {
    Label check_interface = {0}, checked = {0};
    asm_mov(code, QWORD, reg(R11), class_with_id(R10));
    asm_mov(code, QWORD, reg(R12), mem(RAX, offsetof(CacheRecord, interface)));
    asm_test(code, QWORD, reg(R12), reg(R12));
    asm_jump(code, IF_NOT_ZERO, &check_interface);
    asm_bind(code, &checked);
    if (is_interface) {
        asm_mov(code, QWORD, reg(R12), mem(RAX, offsetof(CacheRecord, method)));
        asm_mov(code, QWORD, reg(R12), mem(R12, offsetof(Method, holder)));
        emit_itable_search(code, R11, R12, NULL, R13, R14, miss);
        asm_mov(code, QWORD, reg(R11), mem(R13, (int32_t)offsetof(ItableRow, methods) - (int32_t)sizeof(ItableRow)));
    } else {
        asm_mov(code, QWORD, reg(R11), mem(R11, offsetof(Class, vtable)));
    }
    asm_mov(code, DWORD, reg(R10), mem(RAX, offsetof(CacheRecord, table_index)));
    asm_mov(code, QWORD, reg(R10), mem_indexed(R11, R10, 3, 0));
    asm_test(code, QWORD, reg(R10), reg(R10));
    asm_jump(code, IF_ZERO, miss);
    asm_mov(code, QWORD, reg(RAX), reg(R10));
    asm_jump_to(code, mem(RAX, offsetof(Method, entry)));

    asm_bind(code, &check_interface);
    emit_itable_search(code, R11, R12, NULL, R13, R14, miss);
    asm_jump(code, ALWAYS, &checked);
}

static void generate_unwinding(StubGenerator *generator) {
    Assembler *code = &generator->code;
    stub_begin(generator, STUB_THROW, "throw");
    asm_mov(code, QWORD, reg(RAX), reg(argument_register(0)));
    stub_begin(generator, STUB_UNWIND, "unwind");
    asm_mov(code, QWORD, THREAD_FIELD(pending_exception), reg(RAX));

    asm_bind(code, &generator->unwind_pending);
    asm_lea(code, QWORD, RSI, mem(RSP, 8));
    asm_op(code, SUB, QWORD, reg(RSP), imm((int64_t)align_up(sizeof(Landing), 16) + 8));
    asm_mov(code, QWORD, reg(RDX), reg(RSP));
    stub_call_c(code, unwind_compiled_frames);
    asm_mov(code, QWORD, reg(RAX), mem(RSP, offsetof(Landing, exception)));
    asm_mov(code, DWORD, reg(RDX), mem(RSP, offsetof(Landing, catch_index)));
    asm_mov(code, QWORD, reg(R10), mem(RSP, offsetof(Landing, pc)));
    asm_mov(code, QWORD, reg(RSP), mem(RSP, offsetof(Landing, sp)));
    asm_jump_to(code, reg(R10));
}

void generate_call_stubs(StubGenerator *generator) {
    Assembler *code = &generator->code;
    generate_unwinding(generator);
    stub_begin(generator, STUB_FROM_INTERPRETER, "from interpreter");
    emit_from_interpreter(code);
    stub_begin(generator, STUB_RESUME, "resume");
    emit_resume(code);
    stub_begin(generator, STUB_RESUME_AT_CALL, "resume at a call");
    stub_return_or_unwind(generator);
    stub_begin(generator, STUB_TO_NATIVE, "to native");
    emit_leaving(generator, call_native_method);
    stub_begin(generator, STUB_TO_INTERPRETER, "to interpreter");
    Label to_interpreter = {0};
    asm_bind(code, &to_interpreter);
    emit_leaving(generator, call_interpreted);
    stub_begin(generator, STUB_RUNTIME_CALL, "runtime call");
    emit_leaving(generator, NULL);

    stub_begin(generator, STUB_ENTRY_BARRIER, "entry barrier");
    emit_finding_callee(generator, call_after_entry_checks);
    asm_op(code, CMP, QWORD, reg(RSP), THREAD_FIELD(compiled_stack_limit));
    asm_jump(code, IF_BELOW, &to_interpreter);
    asm_jump_to(code, mem(RAX, offsetof(Method, entry)));
    stub_begin(generator, STUB_IDLE_CODE, "idle code");
    emit_forwarding(generator, call_after_idling);
    stub_begin(generator, STUB_REPLACED, "replaced method");
    emit_forwarding(generator, call_after_replacement);
    stub_begin(generator, STUB_METHOD_HANDLE, "method handle");
    emit_forwarding(generator, call_after_stand_in);
    stub_begin(generator, STUB_FAILED_SELECTION, "failed selection");
    asm_mov(code, QWORD, reg(RAX), reg(R10));
    emit_forwarding(generator, call_after_selection);

    Label miss = {0};
    stub_begin(generator, STUB_CACHE_MISS, "inline cache miss");
    asm_bind(code, &miss);
    emit_forwarding(generator, call_after_cache_miss);
    stub_begin(generator, STUB_VTABLE_DISPATCH, "vtable dispatch");
    emit_dispatch(code, false, &miss);
    stub_begin(generator, STUB_ITABLE_DISPATCH, "itable dispatch");
    emit_dispatch(code, true, &miss);
}
