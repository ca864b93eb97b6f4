// A cycle finds what is live, drops what is dead, and moves what is worth moving: read from the bottom. A young cycle
// and an old one take the same steps. They differ in their roots, and only an old one unloads classes.
#include "gc/cycle.h"

#include "gc/census.h"
#include "gc/control/control.h"
#include "gc/control/pacing.h"
#include "gc/evacuate/collection_set.h"
#include "gc/evacuate/compaction.h"
#include "gc/evacuate/selection.h"
#include "gc/evacuate/updating.h"
#include "gc/frozen_slots.h"
#include "gc/heap/area_chunks.h"
#include "gc/heap/obstacles.h"
#include "gc/heap/remembered.h"
#include "gc/host.h"
#include "gc/mark/closing.h"
#include "gc/mark/mark_pool.h"
#include "gc/mark/marking.h"
#include "gc/mark/references.h"
#include "gc/mark/snapshot.h"
#include "gc/observe/reporting.h"
#include "gc/observe/stepping.h"
#include "gc/observe/verifier.h"
#include "support/work.h"

enum {
    MAX_FLUSH_ROUNDS = 3, // Before each Final Mark.
    FINAL_MARK_BUDGET_TASKS = 512,
    FINAL_MARKS_BEFORE_CLOSING = 2,
};

typedef struct {
    CyclePlan plan;
    Generation generation;
    bool is_old;
    bool has_yielded; // A young cycle has run during this one's marking.
} Cycle;

static void process_roots(Mutator *mutator, void *context) {
    gc_thread_catch_up(CONTAINER_OF(mutator, GcThread, mutator));
}

static void flush_snapshot(Mutator *mutator, void *context) {
    snapshot_flush(CONTAINER_OF(mutator, GcThread, mutator));
}

// Under an old marking the marking barrier stays on, and may have logged an old copy. That must leave the buffer before
// its region is used again.
static void process_and_flush(Mutator *mutator, void *context) {
    process_roots(mutator, NULL);
    flush_snapshot(mutator, NULL);
}

// Afterwards no thread is still acting on what it saw while the barrier was on (hazards 21 and 26).
static void turn_off(uint8_t barrier) {
    byte_store_release(&gc_barriers, byte_load(&gc_barriers) & ~barrier);
    PROBE(barriers_changed);
    handshake_all(process_and_flush, NULL);
}

static void advance_epoch(RootWork root_work, bool concerns_old) {
    gc_epochs.current++;
    gc_epochs.root_work = root_work;
    gc_epochs.concerns_old = concerns_old;
}

// No object is young any more, so nothing that was remembered matters.
static void finish_tenure(void) {
    heap_finish_tenure();
    slot_set_erase(&gc_remembered_before);
    remembered_handles_each(HANDLE_STRONG, NULL, NULL);
    remembered_handles_each(HANDLE_WEAK, NULL, NULL);
}

// Finding the living.

static void reset(const Cycle *cycle) {
    if (cycle->is_old) {
        censuses_begin();
        gc_host_cycle_starting();
        candidates_forget();
        heap_prepare_tenure(cycle->plan.evacuates);
    }
    marking_begin(cycle->generation);
    references_begin_marking(cycle->generation, cycle->plan.clears_all_soft);
}

static void init_mark(void *context) {
    const Cycle *cycle = context;
    ASSERT(byte_load(&gc_barriers) == (gc_epochs.is_marking[GENERATION_OLD] ? BARRIER_MARKING : 0),
           "the last cycle has left barriers on: %d", byte_load(&gc_barriers));
    advance_epoch(ROOTS_MARK, cycle->is_old);
    gc_epochs.generation = cycle->generation;
    gc_epochs.marking[cycle->generation] = gc_epochs.current;
    gc_epochs.is_marking[cycle->generation] = true;
    remembered_swap();
    byte_store(&gc_barriers, BARRIER_MARKING);
    PROBE(barriers_changed);
}

static void mark_roots(const Cycle *cycle) {
    handshake_all(process_roots, NULL);
    if (cycle->is_old) {
        finish_tenure();
        areas_mark_roots();
        frozen_slots_find_overwritten();
    } else {
        marking_add_remembered_roots();
    }
}

// While marking closes, threads wait for its end, and a young cycle's Final Mark would let them go.
static bool may_yield(const Cycle *cycle) {
    return cycle->plan.yields && !closing_has_begun() && !stepping_excludes_young_cycles();
}

// False if it has stopped for a young cycle.
static bool try_trace(const Cycle *cycle) {
    do {
        if (!marking_try_drain(cycle->generation, may_yield(cycle))) return false;
        if (cycle->is_old) frozen_slots_mark_old_values();
    } while (!mark_pool_is_empty(cycle->generation));
    return true;
}

// The threads' buffers may hide more of the graph (hazard 2), which had better be traced now than in the pause. But
// threads that read weak references refill their buffers for ever, so a round that brings nothing may never come.
static bool try_mark(const Cycle *cycle) {
    for (int round = 0; try_trace(cycle); round++) {
        if (round == MAX_FLUSH_ROUNDS) return true;
        handshake_all(flush_snapshot, NULL);
        if (mark_pool_is_empty(cycle->generation)) return true;
    }
    return false;
}

// Once a young cycle has moved objects under an old marking, only a young marking can say which of them need updating.
// So the old cycle then leaves all evacuation to the young ones.
static bool try_mark_and_choose(const Cycle *cycle) {
    if (!try_mark(cycle)) return false;
    Portion portion = cycle->has_yielded ? PORTION_NONE : cycle->plan.evacuates_at_once ? PORTION_ALL : PORTION_SOME;
    if (cycle->is_old)
        selection_choose_old(cycle->plan.wants_memory, portion);
    else
        selection_choose_young(cycle->plan.wants_memory, cycle->plan.tenuring_age);
    return true;
}

static void end_marking(const Cycle *cycle) {
    bool moves = !collection_set_is_empty();
    PROBE(marking_ended);
    closing_end();
    gc_epochs.generation = cycle->generation;
    gc_epochs.is_marking[cycle->generation] = false;
    if (cycle->is_old) gc_epochs.marked = gc_epochs.marking[GENERATION_OLD];
    verify(VERIFY_MARKED, "at Final Mark");
    advance_epoch(cycle->is_old || moves ? ROOTS_EVACUATE : ROOTS_REST, cycle->is_old || collection_set_has_old());
    byte_store(&gc_barriers, BARRIER_WEAK | (moves ? BARRIER_FORWARDING : 0) |
                                 (gc_epochs.is_marking[GENERATION_OLD] ? BARRIER_MARKING : 0));
    PROBE(barriers_changed);
    if (cycle->is_old)
        gc_host_arm_code(ALL_CODE_FOR_UNLOADING);
    else if (moves)
        gc_host_arm_code(collection_set_has_old() ? ALL_CODE : CODE_WITH_YOUNG_OOPS);
}

// If more is left than the budget allows, marking simply goes on.
static void final_mark(void *context) {
    const Cycle *cycle = context;
    handshake_all(flush_snapshot, NULL);
    for (int round = 0; round < 4 && marking_try_slice(cycle->generation, FINAL_MARK_BUDGET_TASKS / 4);) round++;
    if (cycle->is_old) frozen_slots_mark_old_values();
    if (mark_pool_is_empty(cycle->generation))
        end_marking(cycle);
    else
        collection_set_clear(); // It is chosen anew, and a young cycle may come first.
}

static void find_the_living(Cycle *cycle) {
    STEP(PHASE_RESET, reset(cycle));
    pacing_enter(cycle->generation, PACE_MARKING);
    report_pause(PHASE_INIT_MARK, init_mark, cycle);
    PROBE(point, HOLD_AFTER_INIT_MARK);
    STEP(PHASE_MARK_ROOTS, mark_roots(cycle));
    PROBE(point, HOLD_AFTER_MARK_ROOTS);
    for (int pause_count = 0; gc_epochs.is_marking[cycle->generation];) {
        if (may_yield(cycle) && control_try_serve_young()) cycle->has_yielded = true;
        bool is_marked = false;
        STEP(PHASE_MARK, is_marked = try_mark_and_choose(cycle));
        if (!is_marked) continue;
        if (!closing_has_begun()) PROBE(point, HOLD_BEFORE_FINAL_MARK); // Whoever would end the hold may be detained.
        report_pause(PHASE_FINAL_MARK, final_mark, cycle);
        if (gc_epochs.is_marking[cycle->generation] && ++pause_count == FINAL_MARKS_BEFORE_CLOSING) closing_begin();
    }
    PROBE(point, HOLD_AFTER_FINAL_MARK);
}

// Dropping the dead.

static void clean_up(const Cycle *cycle) {
    turn_off(BARRIER_WEAK);
    references_publish();
    if (cycle->is_old) candidates_settle();
    collection_set_sort_out_the_rest(cycle->generation, cycle->plan.tenuring_age);
}

static void drop_the_dead(const Cycle *cycle) {
    STEP(PHASE_THREAD_ROOTS, handshake_all(process_roots, NULL));
    STEP(PHASE_WEAK_REFERENCES, references_process(cycle->generation));
    STEP(PHASE_WEAK_ROOTS, weak_handles_clear_and_heal(gc_epochs.concerns_old));
    PROBE(point, HOLD_BEFORE_UNLOADING);
    if (cycle->is_old)
        STEP(PHASE_CLASS_UNLOADING, gc_host_unload_classes());
    else if (!collection_set_is_empty())
        STEP(PHASE_HEAL_CODE, gc_host_heal_code());
    STEP(PHASE_CLEANUP, clean_up(cycle));
    if (!world_is_stopped_by_me()) control_note_memory_freed();
    if (cycle->is_old) censuses_take();
}

// Moving the living.

static void heal_handle(Slot *slot, void *context) { evacuate_and_heal(slot, slot_read(slot)); }

static void heal_handles(void) {
    if (collection_set_has_old())
        areas_each_live_slot(heal_handle);
    else
        remembered_handles_each(HANDLE_STRONG, heal_handle, NULL);
}

// The job's own rendezvous comes first: a thread may have loaded a stale slot, and not yet tested the barrier.
static void update(void) {
    update_references();
    if (!collection_set_is_empty()) turn_off(BARRIER_FORWARDING);
}

static void move_the_living(const Cycle *cycle) {
    bool moves = !collection_set_is_empty();
    PROBE(point, HOLD_BEFORE_EVACUATION);
    if (moves) {
        pacing_enter(cycle->generation, PACE_EVACUATION);
        STEP(PHASE_STRONG_ROOTS, heal_handles());
        STEP(PHASE_EVACUATION, collection_set_evacuate());
        verify(VERIFY_EVACUATED, "after evacuation");
    }
    PROBE(point, HOLD_BEFORE_UPDATING);
    if (moves || !cycle->is_old) { // A young cycle always has its remembered slots to hand on.
        pacing_enter(cycle->generation, PACE_UPDATING);
        STEP(PHASE_UPDATE_REFERENCES, update());
        verify(VERIFY_UPDATED, "after updating references");
    }
    PROBE(point, HOLD_BEFORE_FREEING);
    if (moves) STEP(PHASE_CLEANUP, collection_set_free(), candidates_drop_evacuated());
}

// The ways to collect.

void cycle_run_concurrently(CyclePlan plan) {
    Cycle cycle = {plan, plan.generation, .is_old = plan.generation == GENERATION_OLD};
    verify(VERIFY_IDLE, "before marking");
    find_the_living(&cycle);
    drop_the_dead(&cycle);
    move_the_living(&cycle);
    pacing_enter(plan.generation, PACE_IDLE);
    verify(VERIFY_IDLE, "after the cycle");
}

static void tenure(void *context) {
    advance_epoch(ROOTS_REST, false);
    remembered_swap();
}

void cycle_run_tenure(void) {
    heap_prepare_tenure(false);
    report_pause(PHASE_TENURE, tenure, NULL);
    finish_tenure();
    verify(VERIFY_IDLE, "after tenuring");
}

// With the world stopped, the steps are not reported, and their pauses and handshakes are plain calls.
static void collect_with_world_stopped(void *context) {
    Cycle cycle = {{GENERATION_OLD, .clears_all_soft = true}, GENERATION_OLD, .is_old = true};
    work_lift_pause_limit();
    obstacles_allow();
    verify(VERIFY_IDLE, "before the full collection");
    find_the_living(&cycle);
    drop_the_dead(&cycle);
    compact_heap();
    heuristics_note_compacted();
    pacing_enter(GENERATION_OLD, PACE_IDLE);
    verify(VERIFY_IDLE, "after the full collection");
}

void cycle_run_full(void) { report_pause(PHASE_FULL, collect_with_world_stopped, NULL); }
