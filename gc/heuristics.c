#include "gc/heuristics.h"

#include "gc/control.h"
#include "gc/heap.h"
#include "gc/marking.h"
#include "gc/pacing.h"
#include "logging/log.h"
#include "support/clock.h"

enum {
    REST_PER_CYCLE = 4,       // Given the memory, the collector rests this many times as long as it works.
    SAFETY_FACTOR = 2,        // On what the program is expected to allocate during a cycle.
    POOR_PERCENT = 2,         // Of the heap: a collection that offers less is poor.
    THRASHING_STREAK = 5,     // Poor collections in a row.
    FIRST_START_PERCENT = 50, // Of the heap, at most, while nothing has been measured.
};
static const size_t MIN_HEADROOM_BYTES = 8 * MB;

static AtomicWord start_at_bytes; // Of occupied heap. SIZE_MAX from the request until the cycle ends.

// Of the thread that drives the cycle.
typedef struct {
    int64_t time_ns;
    uint64_t allocated_bytes;
} Sample;
static Sample cycle_start, last_cycle_end;
static size_t capacity_bytes, threshold_bytes, last_live_bytes, largest_request_bytes;
static double bytes_per_ns, cycle_ns;
static unsigned poor_streak;

static Sample sample_now(void) { return (Sample){clock_now_ns(), heap_allocated_bytes()}; }

static void start_next_cycle_at(size_t occupied_bytes) {
    threshold_bytes = occupied_bytes;
    word_store(&start_at_bytes, occupied_bytes);
}

void heuristics_initialize(void) {
    capacity_bytes = heap_available_bytes();
    last_cycle_end = sample_now();
    size_t wanted_bytes = MAX(MIN_HEADROOM_BYTES, gc_config.initial_bytes);
    start_next_cycle_at(MIN(wanted_bytes, capacity_bytes * FIRST_START_PERCENT / 100));
}

void heuristics_note_allocation(void) {
    size_t start_bytes = word_load(&start_at_bytes);
    if (heap_occupied_bytes() >= start_bytes && word_try_cas_acq_rel(&start_at_bytes, start_bytes, SIZE_MAX))
        control_request(TRIGGER_OCCUPANCY);
}

void heuristics_log_trigger(void) {
    LOG_INFO(TAGS_GC, "Trigger: Used (%zuM) has reached the threshold (%zuM) for allocation rate (%.0f MB/s)",
             heap_occupied_bytes() / MB, threshold_bytes / MB, bytes_per_ns * NS_PER_SECOND / MB);
}

void heuristics_begin_cycle(void) {
    word_store(&start_at_bytes, SIZE_MAX);
    cycle_start = sample_now();
    // While the heap is growing, as much may be live as has been allocated.
    size_t occupied_bytes = heap_occupied_bytes();
    pacing_begin_cycle(last_live_bytes ? MIN(last_live_bytes * 9 / 8, occupied_bytes) : occupied_bytes);
}

// Follows a rise at once and a fall slowly, since it is the rises that make threads wait.
static double blend(double estimate, double measured) { return MAX(measured, (estimate + measured) / 2); }

static double rate_between(Sample from, Sample to) {
    return (double)(to.allocated_bytes - from.allocated_bytes) / (double)(to.time_ns - from.time_ns + 1);
}

static void plan_next_cycle(void) {
    size_t occupied_bytes = heap_occupied_bytes();
    size_t during_cycle_bytes = (size_t)(bytes_per_ns * cycle_ns);
    size_t headroom_bytes = MAX(MAX(MIN_HEADROOM_BYTES, last_live_bytes), REST_PER_CYCLE * during_cycle_bytes);
    size_t wanted_bytes = MAX(occupied_bytes + headroom_bytes, gc_config.initial_bytes);

    size_t margin_bytes = SAFETY_FACTOR * during_cycle_bytes + capacity_bytes / 16;
    size_t latest_bytes = capacity_bytes - MIN(margin_bytes, capacity_bytes);
    // However short the room, some allocation must come first.
    size_t earliest_bytes = occupied_bytes + MIN(heap_available_bytes() / 8, MIN_HEADROOM_BYTES) + 1;
    start_next_cycle_at(MAX(earliest_bytes, MIN(wanted_bytes, latest_bytes)));
    LOG_INFO(TAGS_GC_ERGO, "Allocation rate: %.0f MB/s, cycle: %.1f ms, occupied: %zuK, next cycle at: %zuK",
             bytes_per_ns * NS_PER_SECOND / MB, cycle_ns / NS_PER_MS, occupied_bytes / KB, threshold_bytes / KB);
}

// What the program took during the cycle counts as room that it was offered.
static Outcome judge(bool was_full, size_t allocated_bytes) {
    size_t offered_bytes = heap_available_bytes() + allocated_bytes;
    bool is_poor = offered_bytes <= capacity_bytes * POOR_PERCENT / 100;
    poor_streak = is_poor ? poor_streak + 1 : 0;
    if (offered_bytes > capacity_bytes / 8) heap_lend_reserve(false);
    Outcome outcome = {largest_request_bytes, is_poor, poor_streak >= THRASHING_STREAK};
    if (was_full && outcome.is_thrashing) poor_streak = 0;
    return outcome;
}

void heuristics_note_compacted(void) { largest_request_bytes = heap_largest_request_bytes(); }

Outcome heuristics_end_cycle(bool was_full) {
    Sample now = sample_now();
    last_live_bytes = marking_live_bytes();
    bytes_per_ns = blend(bytes_per_ns, rate_between(last_cycle_end, now));
    if (!was_full) cycle_ns = blend(cycle_ns, (double)(now.time_ns - cycle_start.time_ns));
    last_cycle_end = now;
    Outcome outcome = judge(was_full, now.allocated_bytes - cycle_start.allocated_bytes);
    plan_next_cycle();
    return outcome;
}

bool heuristics_memory_is_short(void) { return last_live_bytes > capacity_bytes / 2; }

bool heuristics_may_shrink(void) {
    return heap_allocated_bytes() - cycle_start.allocated_bytes > MIN_HEADROOM_BYTES / 2;
}
