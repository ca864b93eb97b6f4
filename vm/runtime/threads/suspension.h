// Thread.suspend() and resume().
//
// Invariant: a suspended thread runs no bytecode. It stays alerted, and waits at the next poll in Java, on its return
// from a native method, or on getting a lock that it had to wait for. It never waits in the midst of the VM's own work.
#pragma once

#include "vm/runtime/objects/handle.h"

void thread_suspend(JavaThread *thread, Handle object); // Returns once the invariant holds for that thread.
void thread_resume(JavaThread *thread, Handle object);

void thread_await_resumption(JavaThread *self); // A safepoint.
// The poll of bytecode, whether interpreted or compiled.
static inline void thread_poll_in_java(JavaThread *self) {
    thread_poll(self);
    if (UNLIKELY(self->is_suspended)) thread_await_resumption(self);
}
