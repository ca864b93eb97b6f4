// Exceptions that no instruction throws: that of Thread.stop(), and the InternalError for a fault in mapped memory.
//
// Invariant: whoever posts one alerts the thread afterwards, so its polls stay armed until it has thrown. It throws
// only where Java could see an exception anyway: at a call, a return from native or compiled code, or a loop's header.
#pragma once

#include "vm/runtime/threads/thread.h"

// `target` cannot end meanwhile. A later exception replaces one that has yet to be thrown.
void async_exception_post(JavaThread *target, Ref exception);
void async_exception_post_memory_fault(JavaThread *self); // Safe in a signal handler.
void async_exception_discard(JavaThread *thread);

bool async_exception_throw_slow(JavaThread *thread);
// True if there was one: it has then taken the place of any pending exception, and a safepoint may have passed.
static inline bool async_exception_try_throw(JavaThread *thread) {
    return UNLIKELY(mutator_is_alerted(thread_mutator(thread))) && async_exception_throw_slow(thread);
}
