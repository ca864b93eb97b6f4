#include "vm/jdk/unsafe/memory_faults.h"

#include "codecache/nmethod.h"
#include "vm/runtime/threads/async_exception.h"

#include <setjmp.h>

static __thread sigjmp_buf *way_out;

Value memory_faults_call_guarded(Builtin *builtin, JavaThread *thread, Value *arguments) {
    sigjmp_buf here;
    // The handler blocks no signal, so there is no mask to save.
    if (sigsetjmp(here, false)) {
        way_out = NULL;
        return NO_VALUE;
    }
    way_out = &here;
    Value result = builtin(thread, arguments);
    way_out = NULL;
    return result;
}

enum { OPERAND_SIZE_PREFIX = 0x66, TWO_BYTE_OPCODE = 0x0f, STORE_BYTE_CONSTANT = 0xc6, STORE_CONSTANT = 0xc7 };
enum { LOAD = 0x8b, LOAD_BYTE = 0x0fb6, LOAD_CHAR = 0x0fb7, LOAD_SIGNED_BYTE = 0x0fbe, LOAD_SHORT = 0x0fbf, REX_R = 4 };

static bool is_rex(uint8_t byte) { return byte >> 4 == 4; }

static bool is_prefix(uint8_t byte) {
    bool is_lock_or_repeat = byte == 0xf0 || byte == 0xf2 || byte == 0xf3;
    return is_rex(byte) || is_lock_or_repeat || byte == OPERAND_SIZE_PREFIX;
}

static bool loads_integer(unsigned opcode) {
    return opcode == LOAD || opcode == LOAD_BYTE || opcode == LOAD_CHAR || opcode == LOAD_SIGNED_BYTE ||
           opcode == LOAD_SHORT;
}

// The ModR/M byte, and the index byte and displacement that it calls for.
static size_t memory_operand_length(const uint8_t *operand) {
    unsigned mode = operand[0] >> 6;
    bool has_index = (operand[0] & 7) == 4, lacks_base = mode == 0 && (operand[has_index] & 7) == 5;
    return 1 + has_index + (mode == 1 ? 1 : mode == 2 || lacks_base ? 4 : 0);
}

// It knows the instructions that the compiler has for Unsafe: loads, stores and atomic updates. A load gives zero,
// since the code runs on until its next poll, and may use the value as an index that its type makes safe.
static void skip_access(greg_t *registers) {
    static const int BY_NUMBER[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                                    REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
    const uint8_t *pc = (const uint8_t *)registers[REG_RIP];
    size_t constant_bytes = 4;
    unsigned first_register = 0;
    for (; is_prefix(*pc); pc++) {
        if (*pc == OPERAND_SIZE_PREFIX) constant_bytes = 2;
        if (is_rex(*pc) && *pc & REX_R) first_register = 8;
    }
    unsigned opcode = *pc++;
    if (opcode == TWO_BYTE_OPCODE) opcode = opcode << 8 | *pc++;
    if (loads_integer(opcode)) registers[BY_NUMBER[first_register + (*pc >> 3 & 7)]] = 0;
    pc += memory_operand_length(pc);
    registers[REG_RIP] = (greg_t)(pc + (opcode == STORE_CONSTANT ? constant_bytes : opcode == STORE_BYTE_CONSTANT));
}

bool memory_faults_try_recover(const siginfo_t *signal, ucontext_t *context) {
    JavaThread *thread = current_thread();
    if (signal->si_signo != SIGBUS || signal->si_code != BUS_ADRERR || !thread) return false;
    const uint8_t *pc = (const uint8_t *)context->uc_mcontext.gregs[REG_RIP];
    if (!way_out && !(code_contains((uintptr_t)pc) && nmethod_at(pc))) return false;
    async_exception_post_memory_fault(thread);
    if (way_out) siglongjmp(*way_out, true);
    skip_access(context->uc_mcontext.gregs);
    return true;
}
