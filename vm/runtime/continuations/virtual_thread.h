// The VM's part in the states of a java.lang.VirtualThread: those in which it waits for a monitor without a carrier.
//
// Invariant: the VM says why a thread leaves its carrier, and later that it may go on. Either may come first, and a
// thread may be let go for nothing: the library keeps a permit, and the thread looks at its monitor again.
#pragma once

#include "vm/runtime/library/known.h"
#include "vm/runtime/threads/thread.h"

// If not, a virtual thread keeps its carrier while it holds a monitor or waits for one.
static inline bool virtual_threads_can_block(void) { return known.VirtualThread_onWaitingList; }
bool virtual_thread_may_unmount(const JavaThread *thread); // That which the thread carries, if any, to block.

// Each is of the current one, which is about to leave its carrier.
void virtual_thread_will_block(JavaThread *thread);
void virtual_thread_will_wait(JavaThread *thread, int64_t milliseconds);

void virtual_thread_notify(Ref object);
void virtual_thread_unblock(Ref object);
// For the library's thread that schedules those. They are chained through `next`. Blocks.
Ref virtual_threads_take_unblocked(JavaThread *thread);

ThreadStatus virtual_thread_status(Ref object); // THREAD_RUNNABLE whenever it has a carrier that may know better.
