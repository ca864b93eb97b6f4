// The sections of a crash report.
//
// Invariant: the process is already broken when these run, so they take no lock and allocate nothing. Any of them may
// fault or hang in its turn, and is then given up.
#pragma once

#include "support/base.h"

#include <signal.h>

enum { MOST_REPORTED_FRAMES = 48 };

typedef struct {
    const siginfo_t *signal;
    mcontext_t machine;
    greg_t *saved_registers;  // The kernel's own copy, which the handler restores from `machine`.
    const char *failed_check; // Or NULL.
} Crash;

PRINTF_LIKE(1) void crash_say(const char *format, ...);   // One line.
uintptr_t crash_end_of_native_frames(const Crash *crash); // The stack pointer of the newest frame that is not C's.

void crash_report_signal(const Crash *crash);
void crash_report_registers(const Crash *crash);
void crash_report_native_stack(const Crash *crash);
void crash_report_java_stack(const Crash *crash);
void crash_report_collector(const Crash *crash);
void crash_report_events(const Crash *crash);
void crash_report_options(const Crash *crash);
