#include "gc/holds.h"

#include "gc/control.h"
#include "gc/regions.h"
#include "support/jitter.h"
#include "support/lock.h"
#include "support/mutator.h"

AtomicU32 gc_copy_failure_period, gc_copy_count;

static Lock lock = LOCK_INITIALIZER(RANK_RUNTIME);
static Condition changed;
static HoldPoint wanted;      // Where to hold.
static HoldPoint last_passed; // In this cycle.
static pthread_t holder;      // Who wants it.
static bool is_held;
static uint64_t ended_count;

static void pass_locked(HoldPoint point) {
    last_passed = point;
    if (wanted != point) return;
    is_held = true;
    condition_broadcast(&changed);
    while (is_held) condition_wait(&changed, &lock);
}

void holds_pass(HoldPoint point) {
    if (world_is_stopped_by_me()) return;
    jitter();
    LOCKED_SCOPE(&lock);
    while (last_passed + 1 < point) pass_locked(last_passed + 1);
    pass_locked(point);
}

bool holds_is_wanted(HoldPoint point) {
    LOCKED_SCOPE(&lock);
    return wanted == point;
}

void holds_end_cycle(void) {
    LOCKED_SCOPE(&lock);
    last_passed = HOLD_NOWHERE;
    ended_count++;
    condition_broadcast(&changed);
}

static void release_locked(HoldPoint next) {
    wanted = next;
    is_held = false;
    condition_broadcast(&changed);
}

bool holds_release_own(void) {
    LOCKED_SCOPE(&lock);
    if (wanted == HOLD_NOWHERE || !pthread_equal(holder, pthread_self())) return false;
    release_locked(HOLD_NOWHERE);
    return true;
}

void gc_release_towards(HoldPoint point) {
    LOCKED_SCOPE(&lock);
    if (last_passed == HOLD_NOWHERE || last_passed >= point) control_request(TRIGGER_EXPLICIT);
    holder = pthread_self();
    release_locked(point);
}

void gc_await_hold(void) {
    BLOCKED_SCOPE_IF_RUNNING();
    LOCKED_SCOPE(&lock);
    while (!is_held) condition_wait(&changed, &lock);
}

void gc_run_until(HoldPoint point) {
    gc_release_towards(point);
    gc_await_hold();
}

void gc_step_to(HoldPoint point) {
    if (gc_held_at() == HOLD_NOWHERE) {
        // The first hold may catch a cycle whose pause had just ended.
        for (uint64_t earlier = gc_epochs.marking; gc_epochs.marking == earlier;) gc_run_until(HOLD_AFTER_INIT_MARK);
        if (point == HOLD_AFTER_INIT_MARK) return;
    }
    gc_run_until(point);
}

HoldPoint gc_held_at(void) {
    LOCKED_SCOPE(&lock);
    return is_held ? last_passed : HOLD_NOWHERE;
}

void gc_finish_cycle(void) {
    BLOCKED_SCOPE_IF_RUNNING();
    LOCKED_SCOPE(&lock);
    uint64_t target = ended_count + (last_passed != HOLD_NOWHERE);
    release_locked(HOLD_NOWHERE);
    while (ended_count < target) condition_wait(&changed, &lock);
}

void gc_fail_every_nth_copy(uint32_t period) {
    u32_store(&gc_copy_count, 0);
    u32_store(&gc_copy_failure_period, period);
}
