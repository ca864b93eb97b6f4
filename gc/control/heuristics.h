// When to start an old cycle, and when to give up.
//
// Invariant: the heap grows past what is live only as far as the program's own allocation rate makes worthwhile, and a
// cycle starts early enough to end, at that rate, before the heap is full.
#pragma once

#include "gc/gc.h"

typedef struct {
    size_t largest_request_bytes, available_bytes; // That the last compaction made room for; all that it left.
    bool is_poor;                                  // It left the program almost nothing.
    bool is_thrashing;                             // So did several before it.
} Outcome;

void heuristics_initialize(void);
// Asks for a cycle if the time has come. Never reaches a safepoint.
void heuristics_note_allocation(void);

// These are for the thread that drives the cycle.
void heuristics_log_trigger(void);
void heuristics_begin_cycle(Generation generation);
void heuristics_note_compacted(void); // Before the world goes on, and takes the room.
Outcome heuristics_end_old_cycle(bool was_full);
Outcome heuristics_end_young_cycle(void);
bool heuristics_memory_is_short(void);
bool heuristics_may_shrink(void); // Whether an idle program's heap is worth a cycle.
