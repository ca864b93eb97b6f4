// The statistics of -Xlog:gc+stats: how long each phase of a cycle takes.
//
// Invariant: only the thread that drives the cycle times phases. A phase that runs twice in a cycle adds up.
#pragma once

#include "logging/phase_list.h"
#include "support/base.h"

typedef struct {
    Phase phase;
    int64_t start_ns;
} PhaseTimer;

PhaseTimer phase_timer_start(Phase phase);
void phase_timer_stop(const PhaseTimer *timer);
#define PHASE_SCOPE(phase) SCOPED(phase_timer_stop, PhaseTimer) = phase_timer_start(phase)

// Young cycles have a table of their own, and one may run in the middle of another cycle. This says which is running.
void phases_select(bool is_young);
int64_t phase_cycle_ns(Phase phase); // In the cycle that is running.
void phases_end_cycle(void);         // Logs this cycle's rows, and adds them to the overall figures.
void phases_log_overall(void);       // "GC STATISTICS:", the legend and the table. Any thread may call it.
