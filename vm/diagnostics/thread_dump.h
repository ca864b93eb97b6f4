// The thread dump that SIGQUIT asks for.
#pragma once

#include "vm/runtime/threads/thread.h"

// Prints every thread's state, stack and locks, and any deadlock, to standard output. The caller is running; it reaches
// a safepoint, calls no Java and needs no heap.
void thread_dump_print(JavaThread *thread);
void thread_dump_append(JavaThread *thread, bool with_synchronizers, Text *text);
