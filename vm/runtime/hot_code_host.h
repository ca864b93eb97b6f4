// What the interpreter needs from vm/compiler/ for code that has grown hot. Bound at link time.
#pragma once

#include "vm/runtime/compiler_host.h"

// The interpreter has found the method hot: as a whole, or in the loop whose header is at `osr_bci`. With -Xbatch
// it waits for the code, and so reaches a safepoint.
void hot_code_host_request(JavaThread *thread, Method *method, int osr_bci);
// Runs the rest of the top frame's call as compiled code, if there is any for the loop at `bci`. The code takes over
// the frame's locals and its lock; the result, or the pending exception, is the method's.
bool hot_code_host_try_osr(JavaThread *thread, Frame *frame, int bci, Value *result);
