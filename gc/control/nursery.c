#include "gc/control/nursery.h"

#include "gc/control/control.h"
#include "gc/evacuate/selection.h"
#include "logging/log.h"
#include "logging/phases.h"
#include "support/clock.h"

#include <math.h>

enum {
    PERIOD_PER_CYCLE = 8, // With the smallest nursery, young cycles may take one part in so many of the time.
    SAFETY_FACTOR = 2,    // On what the program is expected to allocate during one.
    REGIONS_LOST = 4,     // Each cycle leaves about so many unfilled.
    SKIPPED_PER_PROBE = 16,
    CYCLES_PER_SAMPLE = 8,
    NS_PER_SURVIVING_BYTE = 2, // To mark, copy and update it, roughly.
    SHORT_VISIT_NS = 50000,
    VISITS_PER_INIT_MARK = 4, // All the pauses and handshakes of a cycle, over the first pause and the roots.
};
static const size_t MIN_NURSERY_BYTES = 8 * MB;
static const size_t PATIENCE_BYTES = 28 * MB; // The nursery grows this far before young cycles back off.
static const size_t MIN_ROOM_BYTES = 3 * MB;
static const size_t MIN_SAMPLE_BYTES = 16 * KB;

static AtomicWord due_at_bytes = {SIZE_MAX}; // Of all allocation. SIZE_MAX from the request until it is served.
static AtomicByte is_in_use;

static size_t nursery_bytes = MIN_NURSERY_BYTES, allowed_bytes;
static size_t margin_bytes; // What the program and the copies need while a cycle runs.
static double cycle_ns;
static bool has_backed_off;
static bool is_steady; // Since they backed off, an old cycle has found no more alive than the one before.
static Age tenuring_age = 1;

void nursery_note_allocation(void) {
    size_t due_bytes = word_load(&due_at_bytes);
    if (heap_allocated_bytes() >= due_bytes && word_try_cas_acq_rel(&due_at_bytes, due_bytes, SIZE_MAX))
        control_request_young(TRIGGER_OCCUPANCY);
}

bool nursery_is_in_use(void) { return byte_load(&is_in_use); }

// If all is promoted at once, nothing shows when it would have died. So now and then a cycle keeps its survivors young.
Age nursery_tenuring_age(void) {
    static unsigned turn;
    return MAX(tenuring_age, turn++ % CYCLES_PER_SAMPLE == 0 && !has_backed_off);
}

void nursery_log_trigger(void) {
    LOG_INFO(TAGS_GC, "Trigger (Young): The nursery (%zuM) is used up", (allowed_bytes + MB / 2) / MB);
}

bool nursery_is_better_tenured(void) {
    return has_backed_off && heap_young_bytes() > 2 * MIN_NURSERY_BYTES && !nursery_may_hide_the_room();
}

// A program that has just filled the heap with its data may have gone on to fill the rest with garbage.
bool nursery_may_hide_the_room(void) {
    return gc_config.runs_young_cycles && !is_steady &&
           heap_young_bytes() > MAX(2 * heap_available_bytes(), MIN_ROOM_BYTES);
}

static bool mostly_survives(Survival survival) { return survival.live_bytes > survival.used_bytes / 2; }

// Copying an object once more pays only if it may then die.
static void adapt_tenuring(Survival aged) {
    if (aged.used_bytes < MIN_SAMPLE_BYTES) return;
    if (!mostly_survives(aged))
        tenuring_age = MIN(tenuring_age + 1, MAX_YOUNG_AGE);
    else if (aged.live_bytes > aged.used_bytes * 2 / 3 && tenuring_age)
        tenuring_age--;
}

static void set_backed_off(bool backs_off) {
    if (backs_off != has_backed_off)
        LOG_INFO(TAGS_GC_ERGO,
                 backs_off ? "Young cycles back off: most of the nursery survives" : "Young cycles resume");
    if (backs_off) nursery_bytes = MIN_NURSERY_BYTES;
    has_backed_off = backs_off;
    is_steady &= backs_off;
}

// What a larger nursery would spread thinner: the visits of the threads, and the survivors, which would have had more
// time to die. Remembered slots are left out, since there would only be more of them. A few slow visits may be
// the system's doing, as when it clears the pages of a growing heap.
static double spreadable_cost_ns(Findings findings) {
    static int64_t steady_ns = SHORT_VISIT_NS;
    int64_t visits_ns = phase_cycle_ns(PHASE_INIT_MARK_GROSS) + phase_cycle_ns(PHASE_MARK_ROOTS);
    steady_ns = MIN(visits_ns, MAX(2 * steady_ns, SHORT_VISIT_NS));
    return (double)(VISITS_PER_INIT_MARK * steady_ns) +
           NS_PER_SURVIVING_BYTE * (double)(findings.of_new.live_bytes + findings.of_aged.live_bytes);
}

// If a fixed part of all objects survives, no size would meet a fixed share of the time. So the share rises with the
// size: it doubles for a nursery four times as large.
static double share_of_time(void) { return sqrt((double)nursery_bytes / (double)MIN_NURSERY_BYTES) / PERIOD_PER_CYCLE; }

void nursery_learn_from_young_cycle(double duration_ns, double bytes_per_ns) {
    Findings findings = selection_findings();
    adapt_tenuring(findings.of_aged);
    double cost_ns = MIN(spreadable_cost_ns(findings), duration_ns); // Large arrays survive for next to nothing.
    size_t wanted_bytes = (size_t)(bytes_per_ns * cost_ns / share_of_time());
    margin_bytes = (size_t)(SAFETY_FACTOR * bytes_per_ns * MAX(duration_ns, cycle_ns));
    cycle_ns = duration_ns;

    bool cannot_grow = has_backed_off || findings.of_new.used_bytes >= PATIENCE_BYTES || allowed_bytes < nursery_bytes;
    bool is_too_dear = wanted_bytes > nursery_bytes;
    if (is_too_dear) wanted_bytes = (3 * nursery_bytes + wanted_bytes) / 4; // One dear cycle may be a burst.
    nursery_bytes = MAX(MIN(MAX(wanted_bytes, nursery_bytes * 3 / 4), 2 * nursery_bytes), MIN_NURSERY_BYTES);
    set_backed_off(cannot_grow && is_too_dear && mostly_survives(findings.of_new));
}

// Its marking has seen what a young cycle would have: how much of the newest regions was alive.
void nursery_learn_from_old_cycle(bool has_live_grown) {
    is_steady = has_backed_off && !has_live_grown;
    Survival newest = selection_findings().of_new;
    if (newest.used_bytes >= MIN_SAMPLE_BYTES && !mostly_survives(newest)) set_backed_off(false);
}

void nursery_restart(bool is_empty) {
    size_t available_bytes = heap_available_bytes(), occupied_bytes = heap_occupied_bytes();
    bool has_room = available_bytes + heap_young_bytes() >= MIN_ROOM_BYTES;
    byte_store(&is_in_use, gc_config.runs_young_cycles && has_room && !has_backed_off);
    if (!gc_config.runs_young_cycles || !has_room || is_steady) {
        word_store(&due_at_bytes, SIZE_MAX);
        return;
    }
    size_t skipped_bytes = MAX(MIN(SKIPPED_PER_PROBE * MIN_NURSERY_BYTES, available_bytes / 3), 3 * MIN_NURSERY_BYTES);
    size_t wanted_bytes = has_backed_off && !is_empty ? skipped_bytes : nursery_bytes;
    if (occupied_bytes + wanted_bytes < gc_config.initial_bytes)
        wanted_bytes = gc_config.initial_bytes - occupied_bytes;
    size_t kept_bytes = MAX(margin_bytes + (size_t)REGIONS_LOST * REGION_BYTES, available_bytes / 3);
    allowed_bytes = MIN(wanted_bytes, available_bytes - MIN(kept_bytes, available_bytes * 3 / 4));
    word_store(&due_at_bytes,
               heap_allocated_bytes() + MAX(has_backed_off ? wanted_bytes : allowed_bytes, REGION_BYTES));
    LOG_DEBUG(TAGS_GC_ERGO, "Nursery: %zuK, young cycle: %.2f ms, tenuring age: %d", allowed_bytes / KB,
              cycle_ns / NS_PER_MS, tenuring_age);
}
