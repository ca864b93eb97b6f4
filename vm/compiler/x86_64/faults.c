// A null check that was left to the processor has failed. Its site is one byte into the access, where no call returns.
#include "codecache/sites.h"
#include "vm/compiler/x86_64/convention.h"
#include "vm/runtime/compiler_host.h"

bool compiler_host_try_trap_at_fault(const siginfo_t *signal, ucontext_t *context) {
    greg_t *registers = context->uc_mcontext.gregs;
    const uint8_t *pc = (const uint8_t *)registers[REG_RIP];
    if (signal->si_signo != SIGSEGV || signal->si_code <= 0 || (uintptr_t)signal->si_addr >= NULL_PAGE_BYTES)
        return false;
    if (!code_contains((uintptr_t)pc) || !nmethod_at(pc) || !site_exists(nmethod_at(pc), pc + 1)) return false;
    registers[REG_RSP] -= sizeof pc; // As if it had called the stub.
    *(const uint8_t **)registers[REG_RSP] = pc + 1;
    registers[REG_RIP] = (greg_t)stub_addresses[STUB_TRAP];
    return true;
}
