#include "gc/reporting.h"

#include "gc/host.h"
#include "gc/recording.h"
#include "gc/workers.h"
#include "logging/events.h"
#include "logging/log.h"
#include "support/clock.h"
#include "support/lock.h"

#include <unistd.h>

// Written by the thread that drives the cycle.
static AtomicWord cycle_count, full_count, pause_count, cycle_total_ns, pause_total_ns;
static GcCycle current_cycle;
static AtomicPointer current_step;

const char *report_current_step(void) { return pointer_load(&current_step); }

Step report_step_start(Phase phase, const char *name, bool shows_sizes) {
    pointer_store(&current_step, (void *)name);
    event_note(EVENT_OF_COLLECTOR, "gc", name);
    LOG_INFO(TAGS_GC_START, "GC(%lu) %s", word_load(&cycle_count), name);
    size_t used_bytes = shows_sizes ? heap_usage().used_bytes : 0;
    return (Step){name, phase_timer_start(phase), clock_now_ns(), shows_sizes, used_bytes};
}

void report_step_end(const Step *step) {
    phase_timer_stop(&step->timer);
    pointer_store(&current_step, NULL);
    double duration_ms = (double)(clock_now_ns() - step->start_ns) / NS_PER_MS;
    recording_end_step(step->timer.phase);
    if (!log_is_enabled(LEVEL_INFO, TAGS_GC)) return;
    if (!step->shows_sizes) {
        LOG_INFO(TAGS_GC, "GC(%lu) %s %.3fms", word_load(&cycle_count), step->name, duration_ms);
        return;
    }
    GcUsage usage = heap_usage();
    LOG_INFO(TAGS_GC, "GC(%lu) %s %zuM->%zuM(%zuM) %.3fms", word_load(&cycle_count), step->name,
             step->used_before_bytes / MB, usage.used_bytes / MB, usage.committed_bytes / MB, duration_ms);
}

typedef struct {
    Phase phase;
    void (*operation)(void *context);
} Pause;

static void run_timed(void *context) {
    const Pause *pause = context;
    PHASE_SCOPE(pause->phase);
    pause->operation(NULL);
}

// The lines are written outside the pause, which they would otherwise double.
void report_pause(Phase phase, const char *name, const char *safepoint_name, void (*operation)(void *context)) {
    Step step = report_step_start(phase - 1, name, phase == PHASE_FULL);
    gc_host_pause(safepoint_name, run_timed, &(Pause){phase, operation});
    word_add_acq_rel(&pause_total_ns, clock_now_ns() - step.start_ns);
    word_add_acq_rel(&pause_count, 1);
    report_step_end(&step);
}

void report_initialization(void) {
    LOG_INFO(TAGS_GC, "Using Shenandoah");
    GcUsage usage = heap_usage();
    LOG_DEBUG(TAGS_GC_HEAP, "Minimum heap %zu  Initial heap %zu  Maximum heap %zu", usage.initial_bytes,
              usage.initial_bytes, usage.max_bytes);
    if (!log_is_enabled(LEVEL_INFO, TAGS_GC_INIT)) return;
    LOG_INFO(TAGS_GC_INIT, "Version: rapidan %s (%s)", RAPIDAN_VERSION, RAPIDAN_CHECKED ? "checked" : "release");
    LOG_INFO(TAGS_GC_INIT, "CPUs: %ld total, %u available", sysconf(_SC_NPROCESSORS_CONF), workers_processor_count());
    LOG_INFO(TAGS_GC_INIT, "Memory: %zuM", (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE) / MB);
    LOG_INFO(TAGS_GC_INIT, "Compressed Oops: Enabled (Zero based)");
    LOG_INFO(TAGS_GC_INIT, "Heap Min Capacity: %zuM", usage.initial_bytes / MB);
    LOG_INFO(TAGS_GC_INIT, "Heap Initial Capacity: %zuM", usage.initial_bytes / MB);
    LOG_INFO(TAGS_GC_INIT, "Heap Max Capacity: %zuM", usage.max_bytes / MB);
    LOG_INFO(TAGS_GC_INIT, "Mode: Snapshot-At-The-Beginning (SATB)");
    LOG_INFO(TAGS_GC_INIT, "Heuristics: %s", gc_config.stress ? "Aggressive" : "Adaptive");
    LOG_INFO(TAGS_GC_INIT, "Heap Region Count: %zu", regions_for(usage.max_bytes));
    LOG_INFO(TAGS_GC_INIT, "Heap Region Size: %zuK", REGION_BYTES / KB);
    LOG_INFO(TAGS_GC_INIT, "Parallel Workers: %u", workers_parallel_count());
    LOG_INFO(TAGS_GC_INIT, "Concurrent Workers: %u", workers_concurrent_count());
}

static Lock last_cycle_lock = LOCK_INITIALIZER(RANK_LEAF);
static Condition cycle_ended;
static GcCycle last_cycle;

void report_cycle_start(const char *cause) {
    current_cycle = (GcCycle){word_load(&cycle_count) + 1, cause, clock_uptime_ns(), .before = heap_usage()};
    recording_begin_cycle(current_cycle.number - 1, cause);
}

void report_cycle_end(bool was_full) {
    current_cycle.end_ns = clock_uptime_ns();
    current_cycle.after = heap_usage();
    RECORD(RECORD_CYCLE_END);
    phases_end_cycle();
    word_add_acq_rel(&cycle_total_ns, current_cycle.end_ns - current_cycle.start_ns);
    word_add_acq_rel(&full_count, was_full);
    word_add_acq_rel(&cycle_count, 1);
    LOCKED_SCOPE(&last_cycle_lock);
    last_cycle = current_cycle;
    condition_broadcast(&cycle_ended);
}

GcCycle gc_last_cycle(void) {
    LOCKED_SCOPE(&last_cycle_lock);
    return last_cycle;
}

void gc_wait_for_cycle_after(uint64_t number) {
    BLOCKED_SCOPE_IF_RUNNING();
    LOCKED_SCOPE(&last_cycle_lock);
    while (last_cycle.number <= number) condition_wait(&cycle_ended, &last_cycle_lock);
}

void report_exit(void) {
    phases_log_overall();
    uintptr_t fulls = word_load(&full_count);
    LOG_INFO(TAGS_GC_STATS, "%5lu successful concurrent GCs", word_load(&cycle_count) - fulls);
    LOG_INFO(TAGS_GC_STATS, "%5lu Full GCs", fulls);
    GcUsage usage = heap_usage();
    LOG_INFO(TAGS_GC_HEAP_EXIT, "Heap");
    LOG_INFO(TAGS_GC_HEAP_EXIT, "Shenandoah Heap");
    LOG_INFO(TAGS_GC_HEAP_EXIT, " %zuM max, %zuM soft max, %zuM committed, %zuK used", usage.max_bytes / MB,
             usage.max_bytes / MB, usage.committed_bytes / MB, usage.used_bytes / KB);
    LOG_INFO(TAGS_GC_HEAP_EXIT, " %zu x %zuK regions", regions_for(usage.max_bytes), REGION_BYTES / KB);
}

GcUsage gc_usage(void) {
    GcUsage usage = heap_usage();
    usage.cycle_count = word_load(&cycle_count);
    usage.pause_count = word_load(&pause_count);
    usage.cycle_total_ns = (int64_t)word_load(&cycle_total_ns);
    usage.pause_total_ns = (int64_t)word_load(&pause_total_ns);
    usage.allocated_bytes = heap_allocated_bytes();
    return usage;
}
