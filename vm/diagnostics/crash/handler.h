// What happens on a fatal signal or a failed check: a report, on stderr and in a file, and then death by that signal.
#pragma once

#include "support/base.h"

#include <signal.h>

// Sees each signal first. True if it was no crash, and the thread may go on.
typedef bool FaultRecovery(const siginfo_t *signal, ucontext_t *context);
void crash_handlers_install(FaultRecovery *recovery);
