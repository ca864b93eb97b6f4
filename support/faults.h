// What a thread needs so that the handler of a fault can run on it, whatever state the fault leaves it in.
#pragma once

#include "support/base.h"

#include <signal.h>

// The signals that a thread brings on itself.
sigset_t faults_signals(void);

// Unblocks those, which a thread may have inherited blocked, and gives the calling thread a second stack, since it may
// be its own that has overflowed. If the system refuses the stack, only such an overflow goes unreported.
void faults_prepare_thread(void);
void faults_release_thread(void);
bool faults_thread_is_prepared(void); // Then it is one of the VM's.

void signal_unblock(int number); // In the calling thread. Safe in a signal handler.
