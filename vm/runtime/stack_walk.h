// The Java calls of a thread, newest first, whether interpreted, compiled, inlined or native.
//
// Invariant: the thread is the caller, or is stopped. A walk holds no reference, so one over the caller's own stack
// may last across safepoints and deeper calls.
#pragma once

#include "classloading/member.h"
#include "vm/runtime/compiler_host.h"
#include "vm/runtime/thread.h"

typedef struct {
    Method *method;
    int bci; // 0 in a native method.
} JavaFrame;

typedef struct {
    Frame *next;
    CompiledWalk compiled;
} StackWalk;

StackWalk stack_walk_start(JavaThread *thread);
bool stack_walk_next(StackWalk *walk, JavaFrame *frame);
bool stack_top_is_native(JavaThread *thread);

// Visits the references in the thread's frames, and the CLD of each frame's method.
void stack_visit_roots(JavaThread *thread, RootVisitor *visitor);
// The call whose frame has this root in it; of inlined calls, the innermost. False if it is in none.
bool stack_find_frame_holding(JavaThread *thread, const Root *root, JavaFrame *found);

// As a stack trace shows it: "p.C.f(module@1/C.java:12)".
void java_frame_print(Text *text, JavaFrame frame);
