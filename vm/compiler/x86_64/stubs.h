// The generator of the stubs that convention.h lists: the few pieces of machine code between compiled code and C.
//
// Invariant: a stub that lets C reach a safepoint first stores the compiled caller's stack pointer as the anchor.
#pragma once

#include "vm/compiler/x86_64/convention.h"

typedef struct {
    Assembler code;
    uint32_t offsets[STUB_COUNT];
    const char *names[STUB_COUNT];
    Label unwind_pending; // Entered like a function, to throw the pending exception at the caller.
} StubGenerator;

void stub_begin(StubGenerator *generator, Stub which, const char *name);
void stub_call_c(Assembler *code, const void *function); // Passes the thread first. Changes RAX.
// Of a caller whose stack pointer is that many bytes above the stub's. Changes R10 and R11.
void stub_set_anchor(Assembler *code, int32_t distance_bytes);
void stub_return_or_unwind(StubGenerator *generator);

void generate_call_stubs(StubGenerator *generator);
void generate_slow_path_stubs(StubGenerator *generator);
