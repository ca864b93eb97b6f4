#include "gc/cycle.h"

#include "gc/area_chunks.h"
#include "gc/collection_set.h"
#include "gc/compaction.h"
#include "gc/control.h"
#include "gc/frozen_slots.h"
#include "gc/holds.h"
#include "gc/host.h"
#include "gc/mark_pool.h"
#include "gc/marking.h"
#include "gc/pacing.h"
#include "gc/references.h"
#include "gc/reporting.h"
#include "gc/snapshot.h"
#include "gc/verifier.h"
#include "gc/watch.h"

enum { FINAL_MARK_BUDGET_TASKS = 512 };

static void process_roots(Mutator *mutator, void *context) {
    gc_thread_process_roots(CONTAINER_OF(mutator, GcThread, mutator));
}

static void flush_snapshot(Mutator *mutator, void *context) {
    snapshot_flush(CONTAINER_OF(mutator, GcThread, mutator));
}

// Afterwards no thread is still acting on what it saw while the barrier was on (hazards 21 and 26).
static void turn_off(uint8_t barrier) {
    byte_store_release(&gc_barriers, byte_load(&gc_barriers) & ~barrier);
    handshake_all(process_roots, NULL);
}

static void reset(bool clears_all_soft) {
    marks_clear_all();
    marking_begin();
    references_begin_marking(clears_all_soft);
}

static void init_mark(void *context) {
    gc_epochs.marking = ++gc_epochs.current;
    byte_store(&gc_barriers, BARRIER_MARKING);
}

static void mark_roots(void) {
    handshake_all(process_roots, NULL);
    areas_mark_roots();
    frozen_slots_find_overwritten();
}

// Until a round of flushing brings nothing new (hazard 2).
static void mark(void) {
    do {
        marking_drain();
        handshake_all(flush_snapshot, NULL);
        frozen_slots_mark_old_values();
    } while (!mark_pool_is_empty());
}

static void end_marking(void) {
    WATCH(watch_marking_ended());
    gc_epochs.marked = gc_epochs.marking;
    verify(VERIFY_MARKED, "at Final Mark");
    gc_epochs.current++;
    byte_store(&gc_barriers, collection_set_is_empty() ? BARRIER_WEAK : BARRIER_WEAK | BARRIER_FORWARDING);
    gc_host_arm_code();
}

// If more is left than the budget allows, marking simply goes on.
static void final_mark(void *context) {
    handshake_all(flush_snapshot, NULL);
    for (int round = 0; round < 4 && marking_try_slice(FINAL_MARK_BUDGET_TASKS / 4);) round++;
    frozen_slots_mark_old_values();
    if (mark_pool_is_empty()) end_marking();
}

static void clear_weak_roots(void) {
    weak_handles_clear_and_heal();
    gc_host_clean_weak_tables();
}

static void clean_up(void) {
    turn_off(BARRIER_WEAK);
    references_publish();
    free_dead_regions();
}

static void mark_concurrently(CyclePlan plan) {
    STEP(PHASE_RESET, "Concurrent reset", reset(plan.clears_all_soft));
    pacing_enter(PACE_MARKING);
    report_pause(PHASE_INIT_MARK, "Pause Init Mark (unload classes)", "ShenandoahInitMark", init_mark);
    holds_pass(HOLD_AFTER_INIT_MARK);
    STEP(PHASE_MARK_ROOTS, "Concurrent marking roots", mark_roots());
    holds_pass(HOLD_AFTER_MARK_ROOTS);
    while (byte_load(&gc_barriers) & BARRIER_MARKING) {
        STEP(PHASE_MARK, "Concurrent marking (unload classes)", mark(), collection_set_choose(plan.wants_memory));
        holds_pass(HOLD_BEFORE_FINAL_MARK);
        report_pause(PHASE_FINAL_MARK, "Pause Final Mark (unload classes)", "ShenandoahFinalMarkStartEvac", final_mark);
    }
    holds_pass(HOLD_AFTER_FINAL_MARK);
}

static void drop_the_dead(void) {
    STEP(PHASE_THREAD_ROOTS, "Concurrent thread roots", handshake_all(process_roots, NULL));
    STEP(PHASE_WEAK_REFERENCES, "Concurrent weak references", references_process());
    STEP(PHASE_WEAK_ROOTS, "Concurrent weak roots", clear_weak_roots());
    holds_pass(HOLD_BEFORE_UNLOADING);
    STEP(PHASE_CLASS_UNLOADING, "Concurrent class unloading", gc_host_unload_classes());
    FREEING_STEP(PHASE_CLEANUP, "Concurrent cleanup", clean_up());
    control_note_memory_freed();
}

static void heal_root(Slot *slot, void *context) { evacuate_and_heal(slot, slot_read(slot)); }

static void move_the_living(void) {
    bool has_work = !collection_set_is_empty();
    holds_pass(HOLD_BEFORE_EVACUATION);
    if (has_work) {
        pacing_enter(PACE_EVACUATION);
        STEP(PHASE_STRONG_ROOTS, "Concurrent strong roots", areas_each_live_slot(heal_root));
        STEP(PHASE_EVACUATION, "Concurrent evacuation", collection_set_evacuate());
        verify(VERIFY_EVACUATED, "after evacuation");
    }
    holds_pass(HOLD_BEFORE_UPDATING);
    if (has_work) {
        pacing_enter(PACE_UPDATING);
        // The job's own rendezvous comes first: a thread may have loaded a stale slot, and not yet tested the barrier.
        STEP(PHASE_UPDATE_REFERENCES, "Concurrent update references", collection_set_update_references(),
             turn_off(BARRIER_FORWARDING));
        verify(VERIFY_UPDATED, "after updating references");
    }
    holds_pass(HOLD_BEFORE_FREEING);
    if (has_work) FREEING_STEP(PHASE_CLEANUP, "Concurrent cleanup", collection_set_free());
}

void cycle_run_concurrently(CyclePlan plan) {
    verify(VERIFY_IDLE, "before marking");
    mark_concurrently(plan);
    drop_the_dead();
    move_the_living();
    pacing_enter(PACE_IDLE);
    verify(VERIFY_IDLE, "after the cycle");
}

static void collect_with_world_stopped(void *context) {
    verify(VERIFY_IDLE, "before the full collection");
    reset(true);
    init_mark(NULL);
    mark_roots();
    mark();
    end_marking();
    handshake_all(process_roots, NULL);
    references_process();
    clear_weak_roots();
    gc_host_unload_classes();
    clean_up();
    compact_heap();
    heuristics_note_compacted();
    verify(VERIFY_IDLE, "after the full collection");
}

void cycle_run_full(void) { report_pause(PHASE_FULL, "Pause Full", "ShenandoahFullGC", collect_with_world_stopped); }
