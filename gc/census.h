// Finding all instances of some classes without stopping the world: by the marks of a cycle.
//
// Invariant: a census is taken by the first collection that begins after it is asked for. So it meets every object
// that was there when it was asked for and is still reachable, each once.
#pragma once

#include "gc/object.h"
#include "support/atomic.h"

// Both functions run on the thread that drives the cycle, which may load references and make handles.
typedef struct Census {
    bool (*wants)(ClassId id);
    void (*visit)(Ref object, void *context);
    void *context;
    struct Census *next; // This and the rest are the collector's.
    AtomicByte is_done;
} Census;

void gc_take_census(Census *census); // Blocks.

// The collector's side: before marking, and between unloading and evacuation.
void censuses_begin(void);
void censuses_take(void);
