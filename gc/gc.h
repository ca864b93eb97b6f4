// The collector, as its host drives it.
#pragma once

#include "gc/access.h"

// A young cycle traces the young objects. An old cycle first makes every object old, and so traces the whole heap.
typedef enum { GENERATION_OLD, GENERATION_YOUNG, GENERATION_COUNT } Generation;

#define MAX_HEAP_BYTES (31 * GB) // What 32-bit references reach, less the low addresses.

typedef struct {
    size_t max_bytes;
    size_t initial_bytes;     // The heap grows this far before it is collected, and never shrinks below it. May be 0.
    unsigned worker_count;    // 0: half the processors while the program runs, and all of them while it waits.
    unsigned processor_count; // That the process may use. 0: all of the machine's.
    uint64_t soft_ms_per_free_mb; // How long an unused soft referent is kept.
    bool runs_young_cycles;
    bool stops_the_world; // To compare with: when the heap fills, a full collection takes the place of a cycle.
    bool verify;          // Check the heap at each phase boundary, and poison freed regions.
    bool stress;          // Run cycles back to back, and evacuate every region that can be.
    bool evacuates_all;   // Only the second half of that.
    bool clears_all_soft; // In every cycle.
} GcConfig;

typedef enum {
    GC_CAUSE_EXPLICIT,
    GC_CAUSE_EXPLICIT_YOUNG, // Only this one asks for a young cycle.
    GC_CAUSE_METADATA,
    GC_CAUSE_CODE_CACHE,
    // These two clear all soft references, which must come before any OutOfMemoryError.
    GC_CAUSE_LAST_RESORT,        // Metadata has run out.
    GC_CAUSE_IMPOSSIBLE_REQUEST, // No collection could make room for it.
} GcCause;

typedef struct {
    size_t initial_bytes, used_bytes, young_bytes, committed_bytes, max_bytes;
    uint64_t cycle_count, young_count, full_count, pause_count;
    int64_t cycle_total_ns, pause_total_ns, young_pause_ns, full_pause_ns;
    uint64_t allocated_bytes; // By the program, ever.
} GcUsage;

// Reserves the heap. Returns NULL, or why it cannot.
MUST_USE const char *gc_initialize(const GcConfig *config);
// Starts the collector's threads. No cycle runs before this.
bool gc_start(void); // False if the system refuses it a thread.
// Lets no more cycles start, and logs the statistics. The heap stays usable.
void gc_shut_down(void);
// At exit, with the world stopped: objects may hold the only addresses of native memory.
void gc_show_heap_to_leak_checker(void);

// Asks for a cycle and returns at once. Never reaches a safepoint.
void gc_request(GcCause cause);
// Waits for a whole cycle begun after the call.
void gc_collect(GcCause cause);
GcUsage gc_usage(void);
// Records the heap's use and a map of its regions: what recorder_start() takes. Any thread may call it.
void gc_record_sample(int64_t number);

// Keeps an object where it is until the matching unpin.
void gc_pin(Ref object);
void gc_unpin(Ref object);

// References that the collector has cleared, chained through `discovered`.
Ref gc_take_pending_references(void);
bool gc_has_pending_references(void);
void gc_wait_for_pending_references(void); // Blocks.
// Clears a referent without keeping it alive. One that is already dead is left for the collector to clear and queue.
void gc_clear_referent(Ref reference);
