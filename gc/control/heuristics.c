#include "gc/control/heuristics.h"

#include "gc/control/control.h"
#include "gc/control/nursery.h"
#include "gc/control/pacing.h"
#include "gc/evacuate/selection.h"
#include "gc/heap/heap.h"
#include "gc/mark/marking.h"
#include "logging/log.h"
#include "support/clock.h"

enum {
    REST_PER_CYCLE = 4,       // Given the memory, the collector rests this many times as long as it works.
    LONGEST_REST = 50,        // While young cycles run, it rests no longer, so that what has died old does not linger.
    SAFETY_FACTOR = 2,        // On what the program is expected to allocate during a cycle.
    POOR_PERCENT = 2,         // Of the heap: a collection that offers less is poor.
    THRASHING_STREAK = 5,     // Poor collections in a row.
    FIRST_START_PERCENT = 50, // Of the heap, at most, while nothing has been measured.
};
static const size_t MIN_HEADROOM_BYTES = 8 * MB;

static const double LEAST_CYCLE_NS = 2 * NS_PER_MS, MARKING_NS_PER_BYTE = 0.5; // Where nothing has been measured.

// Of occupied heap. SIZE_MAX from the request until the cycle ends, and while young cycles run: the old generation then
// grows only in those, and each ends with a look at it.
static AtomicWord start_at_bytes;

// Of the thread that drives the cycle.
typedef struct {
    int64_t time_ns;
    uint64_t allocated_bytes;
} Sample;
static Sample cycle_starts[GENERATION_COUNT], last_cycle_end;
static struct {
    int64_t time_ns;
    size_t old_bytes, available_bytes;
} last_old_end;
static size_t capacity_bytes, threshold_bytes, last_live_bytes;
static Outcome after_compaction;
static double bytes_per_ns, cycle_ns;
static unsigned poor_streak;
static bool is_old_cycle_under_way, has_live_grown = true;

static Sample sample_now(void) { return (Sample){clock_now_ns(), heap_allocated_bytes()}; }

// What young cycles will not free.
static size_t old_bytes(void) {
    size_t occupied_bytes = heap_occupied_bytes();
    size_t freeable_bytes = nursery_is_in_use() ? heap_young_bytes() + candidates_garbage_bytes() : 0;
    return occupied_bytes - MIN(freeable_bytes, occupied_bytes);
}

static void start_next_cycle_at(size_t size_bytes) {
    threshold_bytes = size_bytes;
    word_store(&start_at_bytes, nursery_is_in_use() ? SIZE_MAX : size_bytes);
}

void heuristics_initialize(void) {
    capacity_bytes = last_old_end.available_bytes = heap_available_bytes();
    last_cycle_end = sample_now();
    last_old_end.time_ns = last_cycle_end.time_ns;
    nursery_restart(true);
    size_t wanted_bytes = MAX(MIN_HEADROOM_BYTES, gc_config.initial_bytes);
    start_next_cycle_at(MIN(wanted_bytes, capacity_bytes * FIRST_START_PERCENT / 100));
}

void heuristics_note_allocation(void) {
    if (gc_config.stops_the_world) return; // There is nothing to start early for.
    nursery_note_allocation();
    size_t start_bytes = word_load(&start_at_bytes);
    if (heap_occupied_bytes() >= start_bytes && word_try_cas_acq_rel(&start_at_bytes, start_bytes, SIZE_MAX))
        control_request(TRIGGER_OCCUPANCY);
}

void heuristics_log_trigger(void) {
    LOG_INFO(TAGS_GC, "Trigger%s: Used (%zuM) has reached the threshold (%zuM) for allocation rate (%.0f MB/s)",
             gc_config.runs_young_cycles ? " (Old)" : "", old_bytes() / MB, threshold_bytes / MB,
             bytes_per_ns * NS_PER_SECOND / MB);
}

// What young cycles have promoted is likely to be alive. While the live data grows, all that has been allocated may be.
static size_t expected_old_live_bytes(void) {
    if (has_live_grown || nursery_is_in_use()) return MAX(old_bytes(), last_live_bytes);
    return last_live_bytes * 9 / 8;
}

static size_t expected_young_live_bytes(void) {
    Survival last = selection_findings().of_new;
    return (size_t)((double)heap_young_bytes() * SAFETY_FACTOR * (double)last.live_bytes /
                    (double)(last.used_bytes + 1));
}

void heuristics_begin_cycle(Generation generation) {
    cycle_starts[generation] = sample_now();
    size_t traced_bytes = generation == GENERATION_OLD ? heap_occupied_bytes() : heap_young_bytes();
    size_t live_bytes = generation == GENERATION_OLD ? expected_old_live_bytes() : expected_young_live_bytes();
    pacing_begin_cycle(generation, live_bytes ? MIN(live_bytes, traced_bytes) : traced_bytes);
    if (generation == GENERATION_YOUNG) return;
    word_store(&start_at_bytes, SIZE_MAX);
    is_old_cycle_under_way = true;
}

// Follows a rise at once and a fall slowly, since it is the rises that make threads wait.
static double blend(double estimate, double measured) { return MAX(measured, (estimate + measured) / 2); }

static double rate_between(Sample from, Sample to) {
    return (double)(to.allocated_bytes - from.allocated_bytes) / (double)(to.time_ns - from.time_ns + 1);
}

static double old_growth_per_ns(void) {
    if (!nursery_is_in_use()) return bytes_per_ns;
    size_t grown_bytes = MAX(old_bytes(), last_old_end.old_bytes) - last_old_end.old_bytes;
    return (double)grown_bytes / (double)(clock_now_ns() - last_old_end.time_ns + 1);
}

static void plan_next_cycle(void) {
    size_t during_cycle_bytes = (size_t)(old_growth_per_ns() * cycle_ns);
    size_t headroom_bytes = MAX(MAX(MIN_HEADROOM_BYTES, last_live_bytes), REST_PER_CYCLE * during_cycle_bytes);
    size_t wanted_bytes = MAX(last_old_end.old_bytes + headroom_bytes, gc_config.initial_bytes);

    size_t margin_bytes = SAFETY_FACTOR * during_cycle_bytes + capacity_bytes / 16;
    size_t latest_bytes = capacity_bytes - MIN(margin_bytes, capacity_bytes);
    // However short the room, some growth must come first.
    size_t earliest_bytes = last_old_end.old_bytes + MIN(last_old_end.available_bytes / 8, MIN_HEADROOM_BYTES) + 1;
    start_next_cycle_at(MAX(earliest_bytes, MIN(wanted_bytes, latest_bytes)));
}

// What the program took during the cycle counts as room that it was offered.
static bool end_cycle_is_poor(Generation generation) {
    Sample now = sample_now();
    bytes_per_ns = blend(bytes_per_ns, rate_between(last_cycle_end, now));
    last_cycle_end = now;
    size_t offered_bytes = heap_available_bytes() + (now.allocated_bytes - cycle_starts[generation].allocated_bytes);
    if (offered_bytes > capacity_bytes / 8) heap_lend_reserve(false);
    return offered_bytes <= capacity_bytes * POOR_PERCENT / 100;
}

void heuristics_note_compacted(void) {
    after_compaction.largest_request_bytes = heap_largest_request_bytes();
    after_compaction.available_bytes = heap_available_bytes();
}

Outcome heuristics_end_old_cycle(bool was_full) {
    bool is_poor = end_cycle_is_poor(GENERATION_OLD);
    poor_streak = is_poor ? poor_streak + 1 : 0;
    Outcome outcome = after_compaction;
    outcome.is_poor = is_poor;
    outcome.is_thrashing = poor_streak >= THRASHING_STREAK;
    if (was_full && outcome.is_thrashing) poor_streak = 0;

    is_old_cycle_under_way = false;
    has_live_grown = marking_live_bytes(GENERATION_OLD) > last_live_bytes * 9 / 8;
    nursery_learn_from_old_cycle(has_live_grown);
    last_live_bytes = marking_live_bytes(GENERATION_OLD);
    if (!was_full) cycle_ns = blend(cycle_ns, (double)(last_cycle_end.time_ns - cycle_starts[GENERATION_OLD].time_ns));
    nursery_restart(false);
    if (!nursery_is_in_use()) candidates_forget();
    last_old_end = (typeof(last_old_end)){last_cycle_end.time_ns, old_bytes(), heap_available_bytes()};
    plan_next_cycle();
    LOG_INFO(TAGS_GC_ERGO, "Allocation rate: %.0f MB/s, cycle: %.1f ms, occupied: %zuK, next cycle at: %zuK",
             bytes_per_ns * NS_PER_SECOND / MB, cycle_ns / NS_PER_MS, heap_occupied_bytes() / KB, threshold_bytes / KB);
    return outcome;
}

static bool has_rested_long(void) {
    double expected_ns = MAX(cycle_ns, LEAST_CYCLE_NS + MARKING_NS_PER_BYTE * (double)old_bytes());
    return (double)(clock_now_ns() - last_old_end.time_ns) > LONGEST_REST * expected_ns &&
           heap_occupied_bytes() >= gc_config.initial_bytes;
}

Outcome heuristics_end_young_cycle(void) {
    bool is_poor = end_cycle_is_poor(GENERATION_YOUNG);
    nursery_learn_from_young_cycle((double)(last_cycle_end.time_ns - cycle_starts[GENERATION_YOUNG].time_ns),
                                   bytes_per_ns);
    nursery_restart(false);
    if (!is_old_cycle_under_way) {
        if (!nursery_is_in_use()) candidates_forget();
        plan_next_cycle();
        if (old_bytes() >= threshold_bytes)
            control_request(TRIGGER_OCCUPANCY);
        else if (nursery_is_in_use() && has_rested_long())
            control_request(TRIGGER_OVERDUE);
    }
    return (Outcome){.is_poor = is_poor};
}

bool heuristics_memory_is_short(void) { return last_live_bytes > capacity_bytes / 2; }

bool heuristics_may_shrink(void) {
    return heap_allocated_bytes() - cycle_starts[GENERATION_OLD].allocated_bytes > MIN_HEADROOM_BYTES / 2;
}
