#include "vm/jdk/memory_faults.h"

#include "codecache/nmethod.h"
#include "vm/runtime/async_exception.h"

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

static bool is_prefix(uint8_t byte) {
    bool is_rex = byte >> 4 == 4, is_lock_or_repeat = byte == 0xf0 || byte == 0xf2 || byte == 0xf3;
    return is_rex || is_lock_or_repeat || byte == OPERAND_SIZE_PREFIX;
}

// The ModR/M byte, and the index byte and displacement that it calls for.
static size_t memory_operand_length(const uint8_t *operand) {
    unsigned mode = operand[0] >> 6;
    bool has_index = (operand[0] & 7) == 4, lacks_base = mode == 0 && (operand[has_index] & 7) == 5;
    return 1 + has_index + (mode == 1 ? 1 : mode == 2 || lacks_base ? 4 : 0);
}

// It knows the instructions that the compiler has for Unsafe: loads, stores and atomic updates.
static const uint8_t *after_access(const uint8_t *pc) {
    size_t constant_bytes = 4;
    for (; is_prefix(*pc); pc++)
        if (*pc == OPERAND_SIZE_PREFIX) constant_bytes = 2;
    uint8_t opcode = *pc;
    pc += opcode == TWO_BYTE_OPCODE ? 2 : 1;
    pc += memory_operand_length(pc);
    return pc + (opcode == STORE_CONSTANT ? constant_bytes : opcode == STORE_BYTE_CONSTANT);
}

bool memory_faults_try_recover(const siginfo_t *signal, ucontext_t *context) {
    JavaThread *thread = current_thread();
    if (signal->si_signo != SIGBUS || signal->si_code != BUS_ADRERR || !thread) return false;
    greg_t *pc = &context->uc_mcontext.gregs[REG_RIP];
    if (!way_out && !(code_contains((uintptr_t)*pc) && nmethod_at((const uint8_t *)*pc))) return false;
    async_exception_post_memory_fault(thread);
    if (way_out) siglongjmp(*way_out, true);
    *pc = (greg_t)after_access((const uint8_t *)*pc);
    return true;
}
