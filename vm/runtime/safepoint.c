#include "vm/runtime/safepoint.h"

#include "logging/events.h"
#include "logging/log.h"
#include "logging/recorder.h"
#include "support/check.h"
#include "support/clock.h"
#include "support/lock.h"
#include "support/mutator.h"
#include "support/service_thread.h"
#include "vm/runtime/cleanup.h"

#define CLEANUP_INTERVAL_NS NS_PER_SECOND

static AtomicWord last_end_ns;
static AtomicByte cleanup_is_pending;
static Lock periodic_lock = LOCK_INITIALIZER(RANK_LEAF);
static Condition cleanup_became_pending;

typedef struct {
    int64_t requested_ns, reached_ns, cleaned_ns;
} Stop;

static Stop stop_and_clean(void) {
    Stop stop = {.requested_ns = world_stop()};
    stop.reached_ns = clock_now_ns();
    byte_store(&cleanup_is_pending, false);
    cleanup_run_tasks();
    stop.cleaned_ns = clock_now_ns();
    return stop;
}

static void log_stop(const char *name, Stop stop) {
    int64_t end_ns = clock_now_ns();
    int64_t previous_ns = (int64_t)word_exchange_acq_rel(&last_end_ns, (uintptr_t)end_ns);
    event_note(EVENT_OF_COLLECTOR, "safepoint", name);
    RECORD(RECORD_SAFEPOINT, .name = name,
           .values = {stop.reached_ns - stop.requested_ns, stop.cleaned_ns - stop.reached_ns},
           .start_ns = stop.requested_ns);
    LOG_INFO(TAGS_SAFEPOINT,
             "Safepoint \"%s\", Time since last: %ld ns, Reaching safepoint: %ld ns, Cleanup: %ld ns, "
             "At safepoint: %ld ns, Total: %ld ns",
             name, previous_ns ? MAX(stop.requested_ns - previous_ns, 0) : clock_uptime_ns(),
             stop.reached_ns - stop.requested_ns, stop.cleaned_ns - stop.reached_ns, end_ns - stop.cleaned_ns,
             end_ns - stop.requested_ns);
}

void safepoint_run(const char *name, void (*operation)(void *context), void *context) {
    Stop stop = stop_and_clean();
    if (operation) operation(context);
    world_resume();
    log_stop(name, stop);
}

void safepoint_for_exit(void) { log_stop("Exit", stop_and_clean()); }

void safepoint_cleanup_wanted(void) {
    if (byte_exchange_acq_rel(&cleanup_is_pending, true)) return;
    LOCKED_SCOPE(&periodic_lock);
    condition_signal(&cleanup_became_pending);
}

// Gives other safepoints a whole interval in which to do the work.
static void wait_for_interval_with_work(void) {
    LOCKED_SCOPE(&periodic_lock);
    while (!byte_load(&cleanup_is_pending)) condition_wait(&cleanup_became_pending, &periodic_lock);
    int64_t deadline_ns = clock_now_ns() + CLEANUP_INTERVAL_NS;
    while (condition_wait_until(&cleanup_became_pending, &periodic_lock, deadline_ns)) continue;
}

static void *run_periodic_safepoints(void *unused) {
    for (;;) {
        wait_for_interval_with_work();
        if (byte_load(&cleanup_is_pending)) safepoint_run("Cleanup", NULL, NULL);
        cleanup_finish_concurrently();
    }
    return NULL;
}

bool safepoint_start_periodic_thread(void) {
    return !service_thread_start("Cleanup", SERVICE_STACK_BYTES, run_periodic_safepoints, NULL);
}
