// SIGBUS in an access through Unsafe, as when a mapped file has been truncated or its disk is full.
//
// Invariant: the access is given up, a load yields no particular value, and the thread throws InternalError: at once
// from a builtin, and at its next poll from compiled code.
#pragma once

#include "vm/jdk/entry.h"

#include <signal.h>

// For a builtin that touches raw memory, and neither calls Java nor holds a lock while it does.
Value memory_faults_call_guarded(Builtin *builtin, JavaThread *thread, Value *arguments);
// For the signal handler. False if the signal is no such fault. May not return.
bool memory_faults_try_recover(const siginfo_t *signal, ucontext_t *context);
