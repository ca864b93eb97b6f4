// The VM's own threads, which run until the process ends.
//
// Invariant: such a thread takes no asynchronous signal that it has not asked for, so a signal never goes to one that
// the program cannot see.
#pragma once

#include "support/base.h"

#define SERVICE_STACK_BYTES MB

// Returns 0, or the errno with which the system refused. The name is a literal of at most 15 bytes.
MUST_USE int service_thread_start(const char *name, size_t stack_bytes, void *(*run)(void *argument), void *argument);
