// Putting a thread to sleep until another wakes it.
//
// Invariant: each reason for waking is one bit of JavaThread.wakeups, which the waker sets and the sleeper clears, so
// no wake-up is lost and none is taken for another.
#pragma once

#include "vm/runtime/threads/thread.h"

enum { WAKE_PERMIT = 1, WAKE_MONITOR = 2, WAKE_INTERRUPT = 4, WAKE_RESUME = 8 };

// Blocks until one of `reasons` is set, and takes those. Returns 0 if the deadline passes first.
unsigned thread_await(JavaThread *thread, unsigned reasons, int64_t deadline_ns);
void thread_wake(JavaThread *target, unsigned reason);

bool thread_is_interrupted(JavaThread *thread);
bool thread_take_interrupt(JavaThread *thread); // Reads and clears Thread.interrupted.
int64_t deadline_after_ms(int64_t milliseconds);

void thread_sleep(JavaThread *thread, int64_t amount, int64_t unit_ns); // Thread.sleep(), with its exceptions.
void thread_park(JavaThread *thread, bool is_absolute, int64_t time);   // Unsafe.park().
void thread_unpark(Ref object);
