// The two ways to collect, each as the list of its steps. They run on the thread that drives the cycle.
#pragma once

#include "support/base.h"

typedef struct {
    bool clears_all_soft;
    bool wants_memory; // Evacuate whatever can be, however little it frees.
} CyclePlan;

void cycle_run_concurrently(CyclePlan plan);
// The last resort: the same marking and unloading with the world stopped, then a compaction. It starts only between
// cycles, so it never meets a forwarded object (hazard 15).
void cycle_run_full(void);
