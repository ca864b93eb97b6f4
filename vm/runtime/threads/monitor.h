// The locks of Java objects.
//
// Invariant: STATUS_LOCKED is set exactly while the object is on some thread's stack of held locks, and that thread is
// the owner. A monitor is only the queues of threads that wait to enter or to be notified: it exists, in a table
// beside the heap, from the first such wait until it is idle and deflated. STATUS_MONITOR asks the owner to wake a
// queued thread as it leaves. So the fast paths, here and in compiled code, are:
//
//     enter: if there is room on the stack and LOCKED was clear, set it atomically and push {object, false}
//     exit:  if the top entry names the object: pop it if it is a re-entry; else, if MONITOR is clear, clear LOCKED by
//            CAS and pop
#pragma once

#include "vm/runtime/objects/handle.h"

// Reaches a safepoint if the lock is contended. Never throws.
void monitor_enter(JavaThread *thread, Ref object);
// The same, but a virtual thread may leave its carrier instead. The call then never returns: its caller's frame goes
// on when monitor_resume() has returned.
void monitor_enter_for_bytecode(JavaThread *thread, Ref object);
// False if the thread does not hold the lock. Never reaches a safepoint.
MUST_USE bool monitor_try_exit(JavaThread *thread, Ref object);
bool monitor_is_held(const JavaThread *thread, Ref object);

// Object.wait(), notify() and notifyAll(), with their exceptions. In the first, a virtual thread may leave likewise.
void monitor_wait(JavaThread *thread, Handle object, int64_t milliseconds);
void monitor_notify(JavaThread *thread, Handle object, bool all);
// Waits for a notification, for the VM's own use: an interrupt stays pending.
void monitor_wait_uninterruptibly(JavaThread *thread, Handle object);
// Lets go of every lock, as a thread that ends must.
void monitors_exit_all(JavaThread *thread);

// For a continuation that goes on: takes back what it held, and finishes what it waited in. That may leave or throw.
void monitor_push_entry(JavaThread *thread, HeldLock entry);
void monitor_resume(JavaThread *thread, Ref object, Waiter *waiter);
