// The interpreter's loop.
#pragma once

#include "vm/runtime/frames/frame.h"

// The return_pc of the oldest frame that a call of execute() runs.
EXTERN Cell return_to_c;

// Runs until the frame above `base` has ended, and leaves `base`, which is not NULL, on top. It starts by calling
// `callee`, whose arguments lie at the top of the stack; or, if that is NULL, goes on from a top frame just rebuilt.
Value execute(JavaThread *thread, Frame *base, Method *callee, Value *arguments);
