#include "gc/control/control.h"

#include "gc/control/nursery.h"
#include "gc/control/stalls.h"
#include "gc/cycle.h"
#include "gc/evacuate/selection.h"
#include "gc/heap/area_chunks.h"
#include "gc/heap/footprint.h"
#include "gc/heap/obstacles.h"
#include "gc/heap/workers.h"
#include "gc/host.h"
#include "gc/mark/marking.h"
#include "gc/mark/references.h"
#include "gc/observe/reporting.h"
#include "gc/observe/stepping.h"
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
static struct {
    Trigger wanted, wanted_without_stalls;
    uint64_t started_count, finished_count;
    Outcome last_outcome;
} collections[GENERATION_COUNT];
static uint64_t freeing_count;
static Outcome last_full_outcome;

static bool
    has_old_candidates_coming; // Of the driving thread: an old marking has named some, and has yet to list them.

static Ticket request(Generation generation, Trigger trigger) {
    LOCKED_SCOPE(&lock);
    collections[generation].wanted = MAX(collections[generation].wanted, trigger);
    if (trigger != TRIGGER_ALLOCATION_FAILURE)
        collections[generation].wanted_without_stalls = MAX(collections[generation].wanted_without_stalls, trigger);
    if (generation == GENERATION_YOUNG) marking_ask_to_yield(true);
    condition_signal(&requested);
    return (Ticket){generation, collections[generation].started_count + 1, freeing_count};
}

Ticket control_request(Trigger trigger) { return request(GENERATION_OLD, trigger); }
Ticket control_request_young(Trigger trigger) { return request(GENERATION_YOUNG, trigger); }

Ticket control_old_cycle_under_way(void) {
    LOCKED_SCOPE(&lock);
    return (Ticket){GENERATION_OLD, collections[GENERATION_OLD].started_count, freeing_count};
}

static bool is_served_locked(const Ticket *ticket) {
    return !is_running || collections[ticket->generation].finished_count >= ticket->collection;
}

static void end_own_hold(void) {
    if (stepping_release_own())
        LOG_WARNING(TAGS_GC, "The hold ends, since the thread that asked for it waits for a cycle");
}

bool control_await_memory(Ticket *ticket) {
    end_own_hold();
    BLOCKED_SCOPE_IF_RUNNING();
    LOCKED_SCOPE(&lock);
    while (!is_served_locked(ticket) && ticket->freeing_count == freeing_count) condition_wait(&progressed, &lock);
    ticket->freeing_count = freeing_count;
    return is_served_locked(ticket);
}

void control_await(Ticket ticket) {
    end_own_hold();
    RECORDED_WORK("Waiting for a cycle");
    BLOCKED_SCOPE_IF_RUNNING();
    LOCKED_SCOPE(&lock);
    while (!is_served_locked(&ticket)) condition_wait(&progressed, &lock);
}

bool control_is_running(void) {
    LOCKED_SCOPE(&lock);
    return is_running;
}

Outcome control_last_outcome(Generation generation) {
    LOCKED_SCOPE(&lock);
    return collections[generation].last_outcome;
}

Outcome control_last_full_outcome(void) {
    LOCKED_SCOPE(&lock);
    return last_full_outcome;
}

void control_note_memory_freed(void) {
    LOCKED_SCOPE(&lock);
    freeing_count++;
    condition_broadcast(&progressed);
}

static void log_trigger(CycleName name, Trigger trigger) {
    static const char *const suffixes[] = {[NAMED_WHOLE] = "", [NAMED_OLD] = " (Old)", [NAMED_YOUNG] = " (Young)"};
    static const char *const causes[] = {
        [TRIGGER_OVERDUE] = "Time since last GC is larger than guaranteed interval",
        [TRIGGER_IDLE] = "Time since last GC is larger than guaranteed interval",
        [TRIGGER_STRESS] = "Start next cycle immediately",
        [TRIGGER_SHORT_OF_ROOM] = "Make room for an old cycle",
        [TRIGGER_CENSUS] = "Heap Inspection Initiated GC",
        [TRIGGER_CODE_CACHE] = "CodeCache GC Threshold",
        [TRIGGER_METADATA] = "Metadata GC Threshold",
        [TRIGGER_EXPLICIT] = "Explicit GC request (System.gc())",
        [TRIGGER_ALLOCATION_FAILURE] = "Handle Allocation Failure",
        [TRIGGER_IMPOSSIBLE_REQUEST] = "Handle Allocation Failure",
        [TRIGGER_LAST_RESORT] = "Metadata GC Clear Soft References",
        [TRIGGER_FULL] = "Handle Allocation Failure",
        [TRIGGER_FULL_IN_ONE_PIECE] = "Handle Allocation Failure",
    };
    if (trigger != TRIGGER_OCCUPANCY)
        LOG_INFO(TAGS_GC, "Trigger%s: %s", suffixes[name], causes[trigger]);
    else if (name == NAMED_YOUNG)
        nursery_log_trigger();
    else
        heuristics_log_trigger();
}

// In the words of HotSpot's management beans.
static const char *cause_of(Trigger trigger) {
    if (trigger == TRIGGER_EXPLICIT) return "System.gc()";
    if (trigger == TRIGGER_CENSUS) return "Heap Inspection Initiated GC";
    if (trigger == TRIGGER_METADATA || trigger == TRIGGER_LAST_RESORT) return "Metadata GC Threshold";
    return trigger >= TRIGGER_ALLOCATION_FAILURE ? "Allocation Failure" : "Concurrent GC";
}

static Trigger take_request(Generation generation) {
    LOCKED_SCOPE(&lock);
    Trigger trigger = is_running ? collections[generation].wanted : TRIGGER_NONE;
    if (generation == GENERATION_YOUNG) marking_ask_to_yield(false);
    if (generation == GENERATION_OLD && trigger == TRIGGER_ALLOCATION_FAILURE && !stalls_are_under_way())
        trigger = MAX(collections[generation].wanted_without_stalls, TRIGGER_OCCUPANCY);
    collections[generation].wanted = collections[generation].wanted_without_stalls = TRIGGER_NONE;
    if (trigger) collections[generation].started_count++;
    return trigger;
}

static void finish_request(Generation generation, Outcome outcome, bool was_full) {
    LOCKED_SCOPE(&lock);
    if (was_full) last_full_outcome = outcome;
    if (was_full) outcome.is_thrashing = false; // Its waiters get the error; the next request starts afresh.
    collections[generation].last_outcome = outcome;
    collections[generation].finished_count++;
    freeing_count++;
    condition_broadcast(&progressed);
}

// An old marking that has yielded leaves its candidates to young cycles. Whoever has asked for it expects them gone,
// even if the program now stops allocating.
static void evacuate_candidates_now(void) {
    for (size_t before_bytes = SIZE_MAX; candidates_garbage_bytes() && candidates_garbage_bytes() < before_bytes;) {
        before_bytes = candidates_garbage_bytes();
        control_request_young(TRIGGER_EXPLICIT);
        control_try_serve_young();
    }
}

static void collect(Trigger trigger, CycleName name, CyclePlan plan) {
    uint64_t young_count = collections[GENERATION_YOUNG].started_count; // Only this thread writes it.
    bool is_for_room = trigger == TRIGGER_OCCUPANCY || trigger == TRIGGER_ALLOCATION_FAILURE;
    bool is_full = trigger >= TRIGGER_FULL || (gc_config.stops_the_world && is_for_room);
    // A thread that stalled may have been served by the last cycle, and then wants its processor back.
    bool program_waits =
        stalls_are_under_way() || (trigger >= TRIGGER_EXPLICIT && trigger != TRIGGER_ALLOCATION_FAILURE);
    unsigned outer_worker_count = gc_active_worker_count();
    workers_set_active(program_waits ? workers_parallel_count() : workers_concurrent_count());
    log_trigger(name, trigger);
    report_cycle_start(name, cause_of(trigger));
    stepping_begin_cycle(plan.generation);
    heuristics_begin_cycle(plan.generation);

    if (trigger == TRIGGER_FULL_IN_ONE_PIECE) obstacles_await_none();
    is_full ? cycle_run_full() : cycle_run_concurrently(plan);

    if (RAPIDAN_CHECKED && plan.generation == GENERATION_OLD) heap_verify();
    gc_host_cycle_ended(references_advance_soft_clock(plan.generation));
    Outcome outcome =
        plan.generation == GENERATION_OLD ? heuristics_end_old_cycle(is_full) : heuristics_end_young_cycle();
    report_cycle_end(is_full);
    stepping_end_cycle(plan.generation);
    workers_set_active(outer_worker_count);
    if (trigger == TRIGGER_EXPLICIT && collections[GENERATION_YOUNG].started_count > young_count)
        evacuate_candidates_now();
    finish_request(plan.generation, outcome, is_full);
}

static void collect_young(Trigger trigger) {
    collect(trigger, NAMED_YOUNG,
            (CyclePlan){GENERATION_YOUNG, gc_config.clears_all_soft, .wants_memory = trigger >= TRIGGER_EXPLICIT,
                        .tenuring_age = nursery_tenuring_age()});
}

// A cycle that only makes room is named as old. One that was asked for is named as in a collector with one generation.
static void serve_old(Trigger trigger) {
    bool is_routine = trigger == TRIGGER_OCCUPANCY || trigger == TRIGGER_OVERDUE;
    CyclePlan plan = {
        GENERATION_OLD,
        .clears_all_soft = trigger >= TRIGGER_IMPOSSIBLE_REQUEST || gc_config.clears_all_soft,
        .wants_memory = trigger >= TRIGGER_EXPLICIT || trigger == TRIGGER_IDLE || heuristics_memory_is_short(),
        .evacuates_at_once = !is_routine || !nursery_is_in_use(),
    };
    // While young cycles have backed off, a marking that names candidates cannot let the nursery be promoted unseen,
    // and one that names none can. So it names them only if the last one found that they would have paid.
    bool has_backed_off = gc_config.runs_young_cycles && !nursery_is_in_use();
    plan.evacuates = !has_backed_off || !is_routine || plan.wants_memory || selection_findings().found_old_garbage;
    plan.yields = trigger < TRIGGER_ALLOCATION_FAILURE && !(has_backed_off && plan.evacuates);
    has_old_candidates_coming = plan.evacuates;
    nursery_restart(true);
    collect(trigger, is_routine && gc_config.runs_young_cycles ? NAMED_OLD : NAMED_WHOLE, plan);
    has_old_candidates_coming = false;
}

static bool try_tenure(void) {
    if (has_old_candidates_coming || candidates_garbage_bytes()) return false;
    cycle_run_tenure();
    nursery_restart(true);
    return true;
}

bool control_try_serve_young(void) {
    Trigger trigger = take_request(GENERATION_YOUNG);
    if (!trigger) return false;
    if (trigger == TRIGGER_OCCUPANCY && nursery_is_better_tenured() && try_tenure())
        finish_request(GENERATION_YOUNG, (Outcome){0}, false);
    else
        collect_young(trigger);
    return true;
}

// False if nobody has asked for anything by the deadline.
static bool await_request(int64_t deadline_ns) {
    LOCKED_SCOPE(&lock);
    bool is_in_time = true;
    while (!collections[GENERATION_OLD].wanted && !collections[GENERATION_YOUNG].wanted && is_in_time)
        is_in_time = condition_wait_until(&requested, &lock, deadline_ns);
    while (!is_running) condition_wait(&requested, &lock);
    return is_in_time;
}

static bool is_old_cycle_wanted_for_room(void) {
    LOCKED_SCOPE(&lock);
    return collections[GENERATION_OLD].wanted == TRIGGER_OCCUPANCY ||
           collections[GENERATION_OLD].wanted == TRIGGER_ALLOCATION_FAILURE;
}

// In turn: an old cycle that evacuates, a young one, an old one whose marking yields to a young one, and a young one
// that evacuates for it. Every other round begins by tenuring.
static void run_next_stress_cycle(void) {
    static unsigned turn;
    unsigned step = gc_config.runs_young_cycles ? turn++ % 8 : 0;
    if (step == 5) try_tenure();
    if (step % 4) control_request_young(TRIGGER_STRESS);
    if (step % 2)
        control_try_serve_young();
    else
        control_request(TRIGGER_STRESS);
}

// Runs the young cycles that are due, and asks for an old one if nobody else will.
static void prepare_old_cycle(bool is_idle) {
    control_try_serve_young();
    if (gc_config.stress)
        run_next_stress_cycle();
    else if (is_idle && heuristics_may_shrink())
        control_request(TRIGGER_IDLE);
    if (is_old_cycle_wanted_for_room() && nursery_may_hide_the_room()) {
        control_request_young(TRIGGER_SHORT_OF_ROOM);
        control_try_serve_young();
    }
}

static void *drive(void *argument) {
    int64_t last_start_ns = clock_now_ns(), last_end_ns = last_start_ns;
    for (;;) {
        bool has_idle_regions = footprint_shrink();
        int64_t deadline_ns = clock_now_ns() + (has_idle_regions ? UNCOMMIT_PERIOD_NS : IDLE_CYCLE_DELAY_NS);
        // The verifier stops the world for most of a cycle, so the program gets as long again to itself.
        if (gc_config.stress) deadline_ns = last_end_ns + (gc_config.verify ? last_end_ns - last_start_ns : 0);
        bool is_asked = await_request(deadline_ns);
        last_start_ns = clock_now_ns();
        // A program that steps from one old cycle to the next expects nothing to be collected in between.
        if (!stepping_excludes_young_cycles()) prepare_old_cycle(!is_asked && !has_idle_regions);
        Trigger trigger = take_request(GENERATION_OLD);
        if (trigger) serve_old(trigger);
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

static Ticket request_for(GcCause cause) {
    static const Trigger triggers[] = {
        [GC_CAUSE_EXPLICIT] = TRIGGER_EXPLICIT,       [GC_CAUSE_EXPLICIT_YOUNG] = TRIGGER_EXPLICIT,
        [GC_CAUSE_METADATA] = TRIGGER_METADATA,       [GC_CAUSE_CODE_CACHE] = TRIGGER_CODE_CACHE,
        [GC_CAUSE_LAST_RESORT] = TRIGGER_LAST_RESORT, [GC_CAUSE_IMPOSSIBLE_REQUEST] = TRIGGER_IMPOSSIBLE_REQUEST};
    return request(cause == GC_CAUSE_EXPLICIT_YOUNG ? GENERATION_YOUNG : GENERATION_OLD, triggers[cause]);
}

void gc_request(GcCause cause) { request_for(cause); }
void gc_collect(GcCause cause) { control_await(request_for(cause)); }
