// Deoptimization: the rest of a compiled frame's work is done by the interpreter.
//
// Invariant: the frame stays on the native stack, but leaves the walk at the moment its interpreter frames join it. No
// safepoint comes between reading a reference from the one and writing it to the others (hazard 24).
#pragma once

#include "vm/runtime/threads/thread.h"

// Returned in RAX and RDX.
typedef struct {
    Value result; // Or an exception is pending.
    uintptr_t *caller_sp;
} FrameOutcome;

// The calling frame has trapped, or a call has returned to it after it was patched. All its registers are saved.
FrameOutcome deoptimize_top_frame(JavaThread *thread);
