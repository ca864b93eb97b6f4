// What vm/runtime/ and compiled code need from vm/interpreter/. Bound at link time.
//
// Invariant: the Values given here are copied to the thread's stack before any safepoint. The result is the method's,
// widened, or zero with an exception pending.
#pragma once

#include "classloading/parts/member.h"
#include "vm/runtime/threads/thread.h"

// Runs any method: one with code, a native one, or a stand-in for invokeBasic or linkTo*, which calls its target.
// `arguments` are laid out as locals are. It checks both stacks, and never enters the method's own compiled code.
Value interpreter_call(JavaThread *thread, Method *method, const Value *arguments);

typedef struct {
    Method *method;
    int bci;
    const Value *slots;   // max_locals locals, then the operands. A dead slot is zero.
    unsigned stack_depth; // In slots. In a frame that is inside a call, the arguments are gone and do not count.
    Root lock;            // What a synchronized method has locked. All locks stay on the thread's stack of them.
    uint32_t loop_count;
} RebuiltFrame;

typedef enum {
    RESUME_AT_INSTRUCTION, // Executes the instruction at the newest frame's bci.
    RESUME_AFTER_CALL,     // The call at that bci has returned `result`.
    RESUME_THROWING,       // That instruction has thrown the pending exception. The operands do not matter.
} Resumption;

// Pushes the frames, oldest first, on top of the thread's chain. Each but the newest is inside the call at its bci.
// Returns the frame that was on top. Pass that to the next function, with no safepoint in between, which runs them
// until the oldest one ends.
Frame *interpreter_rebuild(JavaThread *thread, const RebuiltFrame *frames, unsigned count, Resumption how,
                           Value result);
Value interpreter_resume(JavaThread *thread, Frame *base);
// The same for code that was entered by OSR, so that a loop which deoptimizes again and again does not nest: the oldest
// frame takes the place of `replaced`, and nothing runs. The run's Frame is overwritten and off the chain. Return from
// hot_code_host_try_osr(), with either answer, without reaching a safepoint: the interpreter goes on from the new top
// frame.
void interpreter_rebuild_in_place(JavaThread *thread, Frame *replaced, const RebuiltFrame *frames, unsigned count,
                                  Resumption how, Value result);
