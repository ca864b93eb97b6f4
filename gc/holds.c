#include "gc/holds.h"

#include "gc/control.h"
#include "support/jitter.h"
#include "support/lock.h"
#include "support/mutator.h"

AtomicU32 gc_copy_failure_period, gc_copy_count;

static Lock lock = LOCK_INITIALIZER(RANK_RUNTIME);
static Condition changed;
static HoldPoint wanted;      // Where to hold.
static HoldPoint last_passed; // In this cycle.
static bool is_held;
static uint64_t ended_count;

void holds_pass(HoldPoint point) {
    jitter();
    LOCKED_SCOPE(&lock);
    last_passed = point;
    if (wanted != point) return;
    is_held = true;
    condition_broadcast(&changed);
    while (is_held) condition_wait(&changed, &lock);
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

void gc_run_until(HoldPoint point) {
    BLOCKED_SCOPE_IF_RUNNING();
    LOCKED_SCOPE(&lock);
    if (last_passed == HOLD_NOWHERE || last_passed >= point) control_request(TRIGGER_EXPLICIT);
    release_locked(point);
    while (!is_held) condition_wait(&changed, &lock);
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
