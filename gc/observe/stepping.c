#include "gc/observe/stepping.h"

#include "gc/evacuate/collection_set.h"
#include "gc/heap/regions.h"
#include "support/lock.h"
#include "support/mutator.h"
#include "support/probe.h"

static Lock lock = LOCK_INITIALIZER(RANK_RUNTIME);
static Condition changed;
static struct {
    HoldPoint point;
    Generation generation;
    pthread_t holder;
} wanted;
static Generation running;
static bool is_held;
static struct {
    HoldPoint last_passed;
    bool was_held;
    uint64_t ended_count;
} cycles[GENERATION_COUNT];

static bool is_wanted_locked(HoldPoint point) { return wanted.point == point && wanted.generation == running; }

static void pass_locked(HoldPoint point) {
    cycles[running].last_passed = point;
    if (!is_wanted_locked(point)) return;
    is_held = cycles[running].was_held = true;
    condition_broadcast(&changed);
    while (is_held) condition_wait(&changed, &lock);
}

static bool is_wanted(HoldPoint point) {
    LOCKED_SCOPE(&lock);
    return is_wanted_locked(point);
}

// First passes any points that were skipped. A full collection passes none, and nor does a cycle that began unobserved.
void probe_point(HoldPoint point) {
    if (world_is_stopped_by_me()) return;
    probe_race();
    if (point == HOLD_MID_EVACUATION && is_wanted(point)) collection_set_evacuate_half();
    LOCKED_SCOPE(&lock);
    if (cycles[running].last_passed == HOLD_NOWHERE && point != HOLD_AFTER_INIT_MARK) return;
    while (cycles[running].last_passed + 1 < point) pass_locked(cycles[running].last_passed + 1);
    pass_locked(point);
}

void stepping_begin_cycle(Generation generation) {
    LOCKED_SCOPE(&lock);
    running = generation;
}

void stepping_end_cycle(Generation generation) {
    LOCKED_SCOPE(&lock);
    cycles[generation].last_passed = HOLD_NOWHERE;
    cycles[generation].was_held = false;
    cycles[generation].ended_count++;
    running = GENERATION_OLD;
    condition_broadcast(&changed);
}

Generation stepping_generation(void) {
    LOCKED_SCOPE(&lock);
    return running;
}

bool stepping_excludes_young_cycles(void) {
    LOCKED_SCOPE(&lock);
    return wanted.point ? wanted.generation == GENERATION_OLD : cycles[GENERATION_OLD].was_held;
}

static void release_locked(HoldPoint next) {
    wanted.point = next;
    is_held = false;
    condition_broadcast(&changed);
}

bool stepping_release_own(void) {
    LOCKED_SCOPE(&lock);
    if (wanted.point == HOLD_NOWHERE || !pthread_equal(wanted.holder, pthread_self())) return false;
    release_locked(HOLD_NOWHERE);
    return true;
}

static void release_towards(Generation generation, HoldPoint point) {
    LOCKED_SCOPE(&lock);
    byte_store(&probes_are_on, true);
    HoldPoint last_passed = cycles[generation].last_passed;
    if (last_passed == HOLD_NOWHERE || last_passed >= point)
        gc_request(generation == GENERATION_YOUNG ? GC_CAUSE_EXPLICIT_YOUNG : GC_CAUSE_EXPLICIT);
    wanted.holder = pthread_self();
    wanted.generation = generation;
    release_locked(point);
}

void gc_release_towards(HoldPoint point) { release_towards(GENERATION_OLD, point); }

void gc_await_hold(void) {
    BLOCKED_SCOPE_IF_RUNNING();
    LOCKED_SCOPE(&lock);
    while (!is_held) condition_wait(&changed, &lock);
}

static void run_until(Generation generation, HoldPoint point) {
    release_towards(generation, point);
    gc_await_hold();
}

void gc_run_until(HoldPoint point) { run_until(GENERATION_OLD, point); }
void gc_run_young_until(HoldPoint point) { run_until(GENERATION_YOUNG, point); }

static bool is_being_stepped(Generation generation) {
    LOCKED_SCOPE(&lock);
    return is_held && cycles[generation].was_held;
}

void gc_step_to(Generation generation, HoldPoint point) {
    if (!is_being_stepped(generation)) {
        // The first hold may catch a cycle whose pause had just ended.
        for (uint64_t earlier = gc_epochs.marking[generation]; gc_epochs.marking[generation] == earlier;)
            run_until(generation, HOLD_AFTER_INIT_MARK);
        if (point == HOLD_AFTER_INIT_MARK) return;
    }
    run_until(generation, point);
}

HoldPoint gc_held_at(void) {
    LOCKED_SCOPE(&lock);
    return is_held ? cycles[running].last_passed : HOLD_NOWHERE;
}

// With the old cycle in whose middle it runs, if there is one.
void gc_finish_cycle(void) {
    BLOCKED_SCOPE_IF_RUNNING();
    LOCKED_SCOPE(&lock);
    Generation generation = cycles[GENERATION_OLD].last_passed ? GENERATION_OLD : GENERATION_YOUNG;
    uint64_t target = cycles[generation].ended_count + (cycles[generation].last_passed != HOLD_NOWHERE);
    release_locked(HOLD_NOWHERE);
    while (cycles[generation].ended_count < target) condition_wait(&changed, &lock);
}
