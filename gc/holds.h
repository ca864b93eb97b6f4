// Ways to force the collector's races: parking it at a named point of its cycle, and refusing it room for a copy.
//
// Invariant: a held collector holds no lock and no thread, so the program may do anything but wait for a cycle. The
// hold ends if the thread that asked for it does so, or detaches.
#pragma once

#include "support/atomic.h"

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

// Lets a held collector go on, asks for a cycle if none will pass the point, and returns when it is held there. A cycle
// with an empty collection set passes every point too. Reaches safepoints.
void gc_run_until(HoldPoint point);
// The same, but unless it is held, in a cycle whose Init Mark comes after the call. For a running mutator.
void gc_step_to(HoldPoint point);
// The two halves of gc_run_until(). The first reaches no safepoint.
void gc_release_towards(HoldPoint point);
void gc_await_hold(void);
HoldPoint gc_held_at(void);
// Lets it go on, and waits for the end of its cycle.
void gc_finish_cycle(void);

// From the n-th copy on, counting from 1, every n-th finds no room. Zero ends that.
void gc_fail_every_nth_copy(uint32_t period);

// The collector's side.
void holds_pass(HoldPoint point); // And first any that were skipped. A full collection passes none.
bool holds_is_wanted(HoldPoint point);
bool holds_release_own(void); // True if the calling thread had asked for a hold.
void holds_end_cycle(void);
EXTERN AtomicU32 gc_copy_failure_period, gc_copy_count;
static inline bool holds_should_fail_copy(void) {
    uint32_t period = u32_load(&gc_copy_failure_period);
    return UNLIKELY(period) && u32_add_acq_rel(&gc_copy_count, 1) % period == period - 1;
}
