// The thread that drives cycles, and the requests that others make of it.
//
// Invariant: one collection runs at a time, and it serves every request made before it began.
#pragma once

#include "gc/heuristics.h"

// In rising order of force: a collection does what the strongest of its requests asks.
typedef enum {
    TRIGGER_NONE,
    TRIGGER_IDLE,
    TRIGGER_STRESS,
    TRIGGER_OCCUPANCY,
    TRIGGER_CODE_CACHE,
    TRIGGER_METADATA,
    TRIGGER_EXPLICIT,
    TRIGGER_ALLOCATION_FAILURE,
    TRIGGER_LAST_RESORT,
    TRIGGER_FULL,
} Trigger;

typedef struct {
    uint64_t collection;    // The number of the one that will serve the request.
    uint64_t freeing_count; // How often memory had been freed when the holder last looked.
} Ticket;

Ticket control_request(Trigger trigger); // Never reaches a safepoint.
// These two block. They return at once if the collector is not running.
void control_await(Ticket ticket);
bool control_await_memory(Ticket *ticket); // Until memory is freed. True if the request has been served.

bool control_is_running(void);
Outcome control_last_outcome(bool of_full_collection);
void control_note_memory_freed(void);
