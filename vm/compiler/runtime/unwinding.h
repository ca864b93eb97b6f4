// Throwing through compiled frames. A call that returns normally pays nothing: its handlers are found by its address.
#pragma once

#include "vm/runtime/threads/thread.h"

// Where the thread goes on. Unless that is a landing pad, the exception is still pending.
typedef struct {
    uintptr_t *sp;
    const uint8_t *pc;
    Root exception;
    int32_t catch_index;
} Landing;

// Starts at the frame `sp`, and goes no further than the end of its run. Reaches no safepoint.
void unwind_compiled_frames(JavaThread *thread, uintptr_t *sp, Landing *landing);
