// The events of the collector that can be observed: see support/probe.h. observe/ has the observers.
#pragma once

#include "gc/thread.h"
#include "support/probe.h"

// The points of a cycle at which the collector can be held.
typedef enum {
    HOLD_NOWHERE,
    HOLD_AFTER_INIT_MARK,   // No root has been marked, but for those of threads that ran on.
    HOLD_AFTER_MARK_ROOTS,  // Stacks are marked, and root areas claimed. Nothing has been scanned.
    HOLD_BEFORE_FINAL_MARK, // The graph is traced, and the collection set chosen.
    HOLD_AFTER_FINAL_MARK,  // Nothing weak has been cleared.
    HOLD_BEFORE_UNLOADING,
    HOLD_BEFORE_RENDEZVOUS, // The host passes this and the next, in gc_host_unload_classes().
    HOLD_BEFORE_PURGE,
    HOLD_BEFORE_EVACUATION,
    HOLD_MID_EVACUATION, // Every second live object of the collection set is copied.
    HOLD_BEFORE_UPDATING,
    HOLD_BEFORE_FREEING, // No stale reference is left.
} HoldPoint;

void probe_point(HoldPoint point);

void probe_buffer_filled(const GcThread *thread); // Its marking buffer.
void probe_buffer_drained(const GcThread *thread);
void probe_marking_ended(void);
void probe_barriers_changed(void);
void probe_copied(uintptr_t object, uintptr_t copy);
void probe_originals_freed(void);
void probe_compacted(uintptr_t (*new_address)(uintptr_t object)); // Before the objects move.

// While a recording follows single objects, marking reports each that it scans, and the load barrier leaves its healing
// to the observer, who must know that it was the barrier that changed the slot.
EXTERN AtomicU32 gc_watched_count;
static inline bool probes_follow_objects(void) { return UNLIKELY(u32_load(&gc_watched_count)); }
void probe_scanned(uintptr_t object);
uintptr_t probe_evacuate_and_heal(Slot *slot, uintptr_t object);
