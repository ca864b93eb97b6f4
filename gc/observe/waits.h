// The time that the collector takes from the program outside its pauses. A request feels it just as much.
#pragma once

#include "gc/thread.h"

typedef enum {
    WAIT_FOR_MEMORY, // The heap had no room.
    WAIT_PACING,     // The thread did a slice of the collector's work.
    WAIT_KIND_COUNT,
} WaitKind;

// Logs, records and counts what the calling thread has done since then. Reaches no safepoint.
void report_wait(WaitKind kind, GcThread *self, int64_t start_ns);
void report_wait_totals(void);
