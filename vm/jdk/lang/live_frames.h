// java.lang.LiveStackFrame: the library's internal view of a call's locals, operands and locks.
#pragma once

#include "vm/runtime/frames/stack_walk.h"
#include "vm/runtime/objects/handle.h"

// Fills in a LiveStackFrameInfo for the call that a walk over the thread's own stack has just found. Its locks are the
// last of the thread's first `lock_count`. May throw.
void live_frame_fill(JavaThread *thread, Handle info, const StackWalk *walk, JavaFrame frame, size_t lock_count);
