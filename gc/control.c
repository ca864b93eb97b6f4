#include "gc/control.h"

#include "gc/area_chunks.h"
#include "gc/cycle.h"
#include "gc/footprint.h"
#include "gc/holds.h"
#include "gc/host.h"
#include "gc/references.h"
#include "gc/reporting.h"
#include "gc/stalls.h"
#include "gc/workers.h"
#include "logging/log.h"
#include "logging/recorder.h"
#include "support/clock.h"
#include "support/lock.h"
#include "support/service_thread.h"

static const int64_t UNCOMMIT_PERIOD_NS = NS_PER_SECOND;
static const int64_t IDLE_CYCLE_DELAY_NS = 30 * NS_PER_SECOND;

static Lock lock = LOCK_INITIALIZER(RANK_GC_CONTROL);
static Condition requested, progressed;
static bool is_running;
static Trigger wanted;
static uint64_t started_count, finished_count, freeing_count;
static Outcome last_outcome, last_full_outcome;

Ticket control_request(Trigger trigger) {
    LOCKED_SCOPE(&lock);
    wanted = MAX(wanted, trigger);
    condition_signal(&requested);
    return (Ticket){started_count + 1, freeing_count};
}

static void end_own_hold(void) {
    if (holds_release_own())
        LOG_WARNING(TAGS_GC, "The hold ends, since the thread that asked for it waits for a cycle");
}

bool control_await_memory(Ticket *ticket) {
    end_own_hold();
    RECORDED_WORK("Waiting for memory");
    BLOCKED_SCOPE_IF_RUNNING();
    LOCKED_SCOPE(&lock);
    while (is_running && ticket->freeing_count == freeing_count) condition_wait(&progressed, &lock);
    ticket->freeing_count = freeing_count;
    return !is_running || finished_count >= ticket->collection;
}

void control_await(Ticket ticket) {
    end_own_hold();
    RECORDED_WORK("Waiting for a cycle");
    BLOCKED_SCOPE_IF_RUNNING();
    LOCKED_SCOPE(&lock);
    while (is_running && finished_count < ticket.collection) condition_wait(&progressed, &lock);
}

bool control_is_running(void) {
    LOCKED_SCOPE(&lock);
    return is_running;
}

Outcome control_last_outcome(bool of_full_collection) {
    LOCKED_SCOPE(&lock);
    return of_full_collection ? last_full_outcome : last_outcome;
}

void control_note_memory_freed(void) {
    LOCKED_SCOPE(&lock);
    freeing_count++;
    condition_broadcast(&progressed);
}

static void log_trigger(Trigger trigger) {
    static const char *const causes[] = {
        [TRIGGER_IDLE] = "Time since last GC is larger than guaranteed interval",
        [TRIGGER_STRESS] = "Start next cycle immediately",
        [TRIGGER_CODE_CACHE] = "CodeCache GC Threshold",
        [TRIGGER_METADATA] = "Metadata GC Threshold",
        [TRIGGER_EXPLICIT] = "Explicit GC request (System.gc())",
        [TRIGGER_ALLOCATION_FAILURE] = "Handle Allocation Failure",
        [TRIGGER_LAST_RESORT] = "Metadata GC Clear Soft References",
        [TRIGGER_FULL] = "Handle Allocation Failure",
    };
    if (trigger == TRIGGER_OCCUPANCY)
        heuristics_log_trigger();
    else
        LOG_INFO(TAGS_GC, "Trigger: %s", causes[trigger]);
}

// In the words of HotSpot's management beans.
static const char *cause_of(Trigger trigger) {
    if (trigger == TRIGGER_EXPLICIT) return "System.gc()";
    if (trigger == TRIGGER_METADATA || trigger == TRIGGER_LAST_RESORT) return "Metadata GC Threshold";
    return trigger >= TRIGGER_ALLOCATION_FAILURE ? "Allocation Failure" : "Concurrent GC";
}

static void collect(Trigger trigger) {
    log_trigger(trigger);
    report_cycle_start(cause_of(trigger));
    bool is_full = trigger == TRIGGER_FULL;
    bool is_awaited = trigger >= TRIGGER_EXPLICIT;
    // A thread that stalled may have been served by the last cycle, and then wants its processor back.
    bool program_waits = trigger == TRIGGER_ALLOCATION_FAILURE ? stalls_are_under_way() : is_awaited;
    workers_set_active(program_waits ? workers_parallel_count() : workers_concurrent_count());
    heuristics_begin_cycle();
    if (is_full) {
        cycle_run_full();
    } else {
        bool wants_memory = is_awaited || trigger == TRIGGER_IDLE || gc_config.stress || heuristics_memory_is_short();
        cycle_run_concurrently((CyclePlan){trigger == TRIGGER_LAST_RESORT || gc_config.clears_all_soft, wants_memory});
    }
    gc_host_cycle_ended(references_advance_soft_clock());
    Outcome outcome = heuristics_end_cycle(is_full);
    report_cycle_end(is_full);
    holds_end_cycle();

    LOCKED_SCOPE(&lock);
    last_outcome = outcome;
    if (is_full) last_full_outcome = outcome;
    if (is_full) last_outcome.is_thrashing = false; // Its waiters get the error; the next request starts afresh.
    finished_count++;
    freeing_count++;
    condition_broadcast(&progressed);
}

// Gives `at_deadline` if nobody asks for more by then.
static Trigger await_trigger(int64_t deadline_ns, Trigger at_deadline) {
    LOCKED_SCOPE(&lock);
    while (!wanted && condition_wait_until(&requested, &lock, deadline_ns)) continue;
    while (!is_running) condition_wait(&requested, &lock);
    Trigger trigger = MAX(wanted, at_deadline);
    wanted = TRIGGER_NONE;
    if (trigger) started_count++;
    return trigger;
}

static void *drive(void *argument) {
    int64_t last_start_ns = clock_now_ns();
    int64_t last_end_ns = last_start_ns;
    for (;;) {
        bool has_idle_regions = footprint_shrink();
        Trigger trigger;
        if (gc_config.stress) {
            // The verifier stops the world for most of a cycle, so the program gets as long again to itself.
            trigger = await_trigger(last_end_ns + (gc_config.verify ? last_end_ns - last_start_ns : 0), TRIGGER_STRESS);
        } else if (has_idle_regions) {
            trigger = await_trigger(clock_now_ns() + UNCOMMIT_PERIOD_NS, TRIGGER_NONE);
        } else {
            trigger = await_trigger(clock_now_ns() + IDLE_CYCLE_DELAY_NS, TRIGGER_NONE);
            if (!trigger && heuristics_may_shrink()) control_request(TRIGGER_IDLE);
        }
        if (!trigger) continue;
        last_start_ns = clock_now_ns();
        collect(trigger);
        last_end_ns = clock_now_ns();
    }
    return NULL;
}

const char *gc_initialize(const GcConfig *config) {
    if (config->initial_bytes > config->max_bytes)
        return "Initial heap size set to a larger value than the maximum heap size";
    gc_config = *config;
    const char *error = heap_reserve(config->max_bytes);
    if (error) return error;
    handles_initialize();
    references_initialize();
    heuristics_initialize();
    report_initialization();
    return NULL;
}

static void set_running(bool runs) {
    LOCKED_SCOPE(&lock);
    is_running = runs;
    condition_broadcast(&progressed);
}

bool gc_start(void) {
    set_running(true);
    return !service_thread_start("GC Driver", SERVICE_STACK_BYTES, drive, NULL);
}

void gc_shut_down(void) {
    set_running(false);
    report_exit();
}

static Trigger trigger_for(GcCause cause) {
    static const Trigger triggers[] = {[GC_CAUSE_EXPLICIT] = TRIGGER_EXPLICIT,
                                       [GC_CAUSE_METADATA] = TRIGGER_METADATA,
                                       [GC_CAUSE_CODE_CACHE] = TRIGGER_CODE_CACHE,
                                       [GC_CAUSE_LAST_RESORT] = TRIGGER_LAST_RESORT};
    return triggers[cause];
}

void gc_request(GcCause cause) { control_request(trigger_for(cause)); }
void gc_collect(GcCause cause) { control_await(control_request(trigger_for(cause))); }
