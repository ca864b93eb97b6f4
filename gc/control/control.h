// The thread that drives cycles, and the requests that others make of it.
//
// Invariant: a collection serves every request for its generation that was made before it began. One thread runs them
// all, so they never overlap, except that an old marking may stand still while a whole young cycle runs.
#pragma once

#include "gc/control/heuristics.h"

// In rising order of force: a collection does what the strongest of its requests asks.
typedef enum {
    TRIGGER_NONE,
    TRIGGER_OVERDUE,
    TRIGGER_IDLE,
    TRIGGER_STRESS,
    TRIGGER_OCCUPANCY,
    TRIGGER_SHORT_OF_ROOM,
    TRIGGER_CENSUS,
    TRIGGER_CODE_CACHE,
    TRIGGER_METADATA,
    TRIGGER_EXPLICIT,
    TRIGGER_ALLOCATION_FAILURE,
    TRIGGER_IMPOSSIBLE_REQUEST, // From here on, soft references are cleared.
    TRIGGER_LAST_RESORT,
    TRIGGER_FULL,
    TRIGGER_FULL_IN_ONE_PIECE, // The room that it makes must not be split.
} Trigger;

typedef struct {
    Generation generation;
    uint64_t collection;    // The number of the one that will serve the request.
    uint64_t freeing_count; // How often memory had been freed when the holder last looked.
} Ticket;

// Neither reaches a safepoint.
Ticket control_request(Trigger trigger); // For an old cycle.
Ticket control_request_young(Trigger trigger);
Ticket control_old_cycle_under_way(void); // Served already, if there is none.
// These two block. They return at once if the collector is not running.
void control_await(Ticket ticket);
bool control_await_memory(Ticket *ticket); // Until memory is freed. True if the request has been served.

bool control_is_running(void);
Outcome control_last_outcome(Generation generation);
Outcome control_last_full_outcome(void);

// For the thread that drives the cycle.
bool control_try_serve_young(void); // False if nobody has asked.
void control_note_memory_freed(void);
