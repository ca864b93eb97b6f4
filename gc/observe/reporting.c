#include "gc/observe/reporting.h"

#include "gc/heap/workers.h"
#include "gc/host.h"
#include "gc/observe/recording.h"
#include "gc/observe/waits.h"
#include "logging/events.h"
#include "logging/log.h"
#include "logging/pools.h"
#include "support/clock.h"

#include <unistd.h>

#define BY_CYCLE(name, of_whole) \
    { name of_whole, name " (Old)", name " (Young)" }
#define ALIKE(name) \
    { name, name, name }
static const char *const STEP_NAMES[PHASE_COUNT][3] = {
    [PHASE_RESET] = BY_CYCLE("Concurrent reset", ""),
    [PHASE_INIT_MARK_GROSS] = BY_CYCLE("Pause Init Mark", " (unload classes)"),
    [PHASE_MARK_ROOTS] = ALIKE("Concurrent marking roots"),
    [PHASE_MARK] = BY_CYCLE("Concurrent marking", " (unload classes)"),
    [PHASE_FINAL_MARK_GROSS] = BY_CYCLE("Pause Final Mark", " (unload classes)"),
    [PHASE_THREAD_ROOTS] = ALIKE("Concurrent thread roots"),
    [PHASE_WEAK_REFERENCES] = BY_CYCLE("Concurrent weak references", ""),
    [PHASE_WEAK_ROOTS] = BY_CYCLE("Concurrent weak roots", ""),
    [PHASE_CLASS_UNLOADING] = ALIKE("Concurrent class unloading"),
    [PHASE_HEAL_CODE] = ALIKE("Concurrent code roots"),
    [PHASE_CLEANUP] = BY_CYCLE("Concurrent cleanup", ""),
    [PHASE_STRONG_ROOTS] = ALIKE("Concurrent strong roots"),
    [PHASE_EVACUATION] = ALIKE("Concurrent evacuation"),
    [PHASE_UPDATE_REFERENCES] = ALIKE("Concurrent update references"),
    [PHASE_TENURE_GROSS] = ALIKE("Pause Tenure"),
    [PHASE_FULL_GROSS] = ALIKE("Pause Full"),
};

static const struct {
    const char *safepoint, *for_beans;
} PAUSE_NAMES[PHASE_COUNT] = {
    [PHASE_INIT_MARK] = {"ShenandoahInitMark", "Init Mark"},
    [PHASE_FINAL_MARK] = {"ShenandoahFinalMarkStartEvac", "Final Mark"},
    [PHASE_TENURE] = {"Tenure", "Tenure"},
    [PHASE_FULL] = {"ShenandoahFullGC", "Full GC"},
};

typedef struct {
    bool is_running;
    CycleName name;
    uint64_t number;
    int64_t resumed_ns;
    Collection for_beans;
} ReportedCycle;

// Written by the thread that drives the cycle.
static AtomicWord cycle_count, young_count, full_count, pause_count, cycle_total_ns, pause_total_ns;
static AtomicWord young_pause_ns, full_pause_ns;
static ReportedCycle current, interrupted;
static uint64_t started_count;
static AtomicPointer current_step;

const char *report_current_step(void) { return pointer_load(&current_step); }

// Tenuring may come between two cycles, and then has the number of the next.
static uint64_t number(void) { return current.is_running ? current.number : started_count; }

Step report_step_start(Phase phase) {
    if (world_is_stopped_by_me()) return (Step){0};
    const char *name = STEP_NAMES[phase][current.name];
    bool shows_sizes = phase == PHASE_CLEANUP || phase == PHASE_FULL_GROSS;
    pointer_store(&current_step, (void *)name);
    event_note(EVENT_OF_COLLECTOR, "gc", name);
    LOG_INFO(TAGS_GC_START, "GC(%lu) %s", number(), name);
    size_t used_bytes = shows_sizes ? heap_usage().used_bytes : 0;
    return (Step){name, phase_timer_start(phase), clock_now_ns(), shows_sizes, used_bytes};
}

void report_step_end(const Step *step) {
    if (!step->name) return;
    phase_timer_stop(&step->timer);
    pointer_store(&current_step, NULL);
    double duration_ms = (double)(clock_now_ns() - step->start_ns) / NS_PER_MS;
    recording_end_step(step->timer.phase);
    if (!log_is_enabled(LEVEL_INFO, TAGS_GC)) return;
    if (!step->shows_sizes) {
        LOG_INFO(TAGS_GC, "GC(%lu) %s %.3fms", number(), step->name, duration_ms);
        return;
    }
    GcUsage usage = heap_usage();
    LOG_INFO(TAGS_GC, "GC(%lu) %s %zuM->%zuM(%zuM) %.3fms", number(), step->name, step->used_before_bytes / MB,
             usage.used_bytes / MB, usage.committed_bytes / MB, duration_ms);
}

typedef struct {
    Phase phase;
    void (*operation)(void *context);
    void *context;
} Pause;

static void run_timed(void *context) {
    const Pause *pause = context;
    PHASE_SCOPE(pause->phase);
    pause->operation(pause->context);
}

// The lines are written outside the pause, which they would otherwise double.
void report_pause(Phase phase, void (*operation)(void *context), void *context) {
    if (world_is_stopped_by_me()) {
        operation(context);
        return;
    }
    Step step = report_step_start(phase - 1);
    const char *cause = current.is_running ? current.for_beans.cause : "Concurrent GC";
    Collection pause_for_beans = collection_begin(COLLECTION_PAUSE, PAUSE_NAMES[phase].for_beans, cause);
    gc_host_pause(PAUSE_NAMES[phase].safepoint, run_timed, &(Pause){phase, operation, context});
    int64_t pause_ns = clock_now_ns() - step.start_ns;
    word_add_acq_rel(&pause_total_ns, pause_ns);
    if (phase == PHASE_FULL || (current.is_running && current.name == NAMED_YOUNG))
        word_add_acq_rel(phase == PHASE_FULL ? &full_pause_ns : &young_pause_ns, pause_ns);
    word_add_acq_rel(&pause_count, 1);
    collection_end(&pause_for_beans);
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
    LOG_INFO(TAGS_GC_INIT, "Young Generation: %s", gc_config.runs_young_cycles ? "Enabled" : "Disabled");
    LOG_INFO(TAGS_GC_INIT, "Heuristics: %s", gc_config.stress ? "Aggressive" : "Adaptive");
    LOG_INFO(TAGS_GC_INIT, "Heap Region Count: %zu", regions_for(usage.max_bytes));
    LOG_INFO(TAGS_GC_INIT, "Heap Region Size: %zuK", REGION_BYTES / KB);
    LOG_INFO(TAGS_GC_INIT, "Parallel Workers: %u", workers_parallel_count());
    LOG_INFO(TAGS_GC_INIT, "Concurrent Workers: %u", workers_concurrent_count());
}

// To a recording, each stretch of an interrupted cycle is a cycle of its own, with the same number.
static void resume(ReportedCycle cycle) {
    current = cycle;
    current.resumed_ns = clock_now_ns();
    phases_select(cycle.is_running && cycle.name == NAMED_YOUNG);
    if (cycle.is_running) recording_begin_cycle(cycle.number, cycle.for_beans.cause, cycle.name == NAMED_YOUNG);
}

static void suspend(void) {
    RECORD(RECORD_CYCLE_END);
    word_add_acq_rel(&cycle_total_ns, clock_now_ns() - current.resumed_ns);
}

void report_cycle_start(CycleName name, const char *cause) {
    if (current.is_running) suspend();
    interrupted = current;
    resume(
        (ReportedCycle){true, name, started_count++, 0, collection_begin(COLLECTION_CYCLE, "end of GC cycle", cause)});
}

void report_cycle_end(bool was_full) {
    suspend();
    phases_end_cycle();
    word_add_acq_rel(&full_count, was_full);
    word_add_acq_rel(&young_count, current.name == NAMED_YOUNG);
    word_add_acq_rel(&cycle_count, 1);
    collection_end(&current.for_beans);
    resume(interrupted);
    interrupted = (ReportedCycle){0};
}

void report_exit(void) {
    phases_log_overall();
    uintptr_t fulls = word_load(&full_count);
    LOG_INFO(TAGS_GC_STATS, "%5lu successful concurrent GCs", word_load(&cycle_count) - fulls);
    LOG_INFO(TAGS_GC_STATS, "  %5lu of them young", word_load(&young_count));
    LOG_INFO(TAGS_GC_STATS, "%5lu Full GCs", fulls);
    report_wait_totals();
    GcUsage usage = heap_usage();
    LOG_INFO(TAGS_GC_HEAP_EXIT, "Heap");
    LOG_INFO(TAGS_GC_HEAP_EXIT, "Shenandoah Heap");
    LOG_INFO(TAGS_GC_HEAP_EXIT, " %zuM max, %zuM soft max, %zuM committed, %zuK used", usage.max_bytes / MB,
             usage.max_bytes / MB, usage.committed_bytes / MB, usage.used_bytes / KB);
    LOG_INFO(TAGS_GC_HEAP_EXIT, " %zu x %zuK regions", regions_for(usage.max_bytes), REGION_BYTES / KB);
}

GcUsage gc_usage(void) {
    GcUsage usage = heap_usage();
    usage.young_bytes = MIN(heap_young_bytes(), usage.used_bytes);
    usage.young_count = word_load(&young_count);
    usage.full_count = word_load(&full_count);
    usage.young_pause_ns = (int64_t)word_load(&young_pause_ns);
    usage.full_pause_ns = (int64_t)word_load(&full_pause_ns);
    usage.cycle_count = word_load(&cycle_count);
    usage.pause_count = word_load(&pause_count);
    usage.cycle_total_ns = (int64_t)word_load(&cycle_total_ns);
    usage.pause_total_ns = (int64_t)word_load(&pause_total_ns);
    usage.allocated_bytes = heap_allocated_bytes();
    return usage;
}
