// The ways to collect, each as the list of its steps. They run on the thread that drives the cycle.
#pragma once

#include "gc/heap/heap.h"

typedef struct {
    Generation generation;
    bool clears_all_soft;
    bool wants_memory; // Evacuate whatever can be, however little it frees.

    Age tenuring_age; // Of a young cycle: what survives it at this age is promoted.

    // Of an old cycle.
    bool evacuates;         // If not, it frees only the regions in which nothing is live.
    bool evacuates_at_once; // As much as there is room for. Otherwise it leaves most to the young cycles that follow.
    bool yields;            // Its marking gives way to young cycles.
} CyclePlan;

void cycle_run_concurrently(CyclePlan plan);
// Promotes all young objects unseen, in one short pause. No region may be a candidate.
void cycle_run_tenure(void);
// The last resort: the same marking and unloading with the world stopped, then a compaction. It starts only between
// cycles, so it never meets a forwarded object (hazard 15).
void cycle_run_full(void);
