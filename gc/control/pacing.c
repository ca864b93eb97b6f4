#include "gc/control/pacing.h"

#include "gc/control/nursery.h"
#include "gc/heap/workers.h"
#include "gc/mark/marking.h"
#include "gc/observe/waits.h"
#include "support/clock.h"

#include <sched.h>

enum { SLICE_TASKS = 2048 };
static const int64_t LONGEST_SLICE_NS = NS_PER_MS; // For each buffer that the thread takes.

// Parts of the room that the program has as a stage begins.
static const double HEAD_START = 0.25;           // Used before it owes any work.
static const double WHEN_FREEING_IS_NEXT = 0.85; // Used by the stage's end. Some is held back for a wrong estimate.
static const double WHEN_EVACUATION_IS_NEXT = 0.55;

// A young cycle may run in the middle of an old marking, and then both are paced.
typedef struct {
    AtomicByte pace;
    AtomicByte last_cycle_evacuated;
    AtomicWord expected_bytes;
    AtomicWord start_room_bytes; // What the program had when the stage began,
    AtomicWord budget_bytes;     // and how much of that the stage may take.
} Pacer;
static Pacer pacers[GENERATION_COUNT];
static const size_t LEAST_YOUNG_BUDGET_BYTES = 32 * MB;

// Young cycles will give most of the nursery back before an old marking ends.
static size_t room_bytes(Generation generation, Pace pace) {
    bool counts_nursery = generation == GENERATION_OLD && pace == PACE_MARKING && nursery_is_in_use();
    return heap_available_bytes() + (counts_nursery ? heap_young_bytes() : 0) + 1;
}

void pacing_begin_cycle(Generation generation, size_t expected_live_bytes) {
    word_store(&pacers[generation].expected_bytes, expected_live_bytes + 1);
}

// All that is allocated during a young marking must be read again to be updated, so a young cycle that falls far behind
// grows dearer, however much room there is. That happens when many threads crowd the collector off the processors.
static size_t young_budget_bytes(void) {
    return LEAST_YOUNG_BUDGET_BYTES + word_load(&pacers[GENERATION_YOUNG].expected_bytes);
}

// Memory comes free after marking and after updating, so there are two stages, each with its own room.
void pacing_enter(Generation generation, Pace pace) {
    Pacer *pacer = &pacers[generation];
    if (byte_load(&pacer->pace) != PACE_EVACUATION) {
        size_t start_bytes = heap_available_bytes() + 1;
        word_store(&pacer->start_room_bytes, start_bytes);
        word_store(&pacer->budget_bytes,
                   generation == GENERATION_OLD ? start_bytes : MIN(start_bytes, young_budget_bytes()));
    }
    if (pace == PACE_IDLE) byte_store(&pacer->last_cycle_evacuated, byte_load(&pacer->pace) == PACE_UPDATING);
    byte_store_release(&pacer->pace, pace);
}

static double progress_of_stage(Generation generation, Pace pace) {
    if (pace == PACE_EVACUATION) return 0.3 * region_job_progress();
    if (pace == PACE_UPDATING) return 0.3 + 0.7 * region_job_progress();
    double marked = (double)marking_live_bytes(generation) / (double)word_load(&pacers[generation].expected_bytes);
    return MIN(marked, 1);
}

// Where garbage lies among live objects, marking frees nothing, and must leave room for the second stage.
static bool is_behind(Generation generation, Pace pace) {
    const Pacer *pacer = &pacers[generation];
    bool expects_evacuation =
        pace == PACE_MARKING && (generation == GENERATION_YOUNG || byte_load(&pacer->last_cycle_evacuated));
    double at_end = expects_evacuation ? WHEN_EVACUATION_IS_NEXT : WHEN_FREEING_IS_NEXT;
    double used_bytes = (double)word_load(&pacer->start_room_bytes) - (double)room_bytes(generation, pace);
    double used = used_bytes / (double)word_load(&pacer->budget_bytes);
    return used > HEAD_START + (at_end - HEAD_START) * progress_of_stage(generation, pace);
}

typedef enum { KEEPS_UP, HAS_HELPED, FOUND_NO_WORK } Help;

static Help help(Generation generation) {
    Pace pace = byte_load_acquire(&pacers[generation].pace);
    if (pace == PACE_IDLE || !is_behind(generation, pace)) return KEEPS_UP;
    bool has_helped = pace == PACE_MARKING ? marking_try_slice(generation, SLICE_TASKS) : region_job_try_help();
    return has_helped ? HAS_HELPED : FOUND_NO_WORK;
}

// If others have all the work there is, the thread offers them its processor: going on would only bring a stall nearer.
void pacing_help_if_behind(GcThread *self) {
    if (!byte_load(&pacers[GENERATION_YOUNG].pace) && !byte_load(&pacers[GENERATION_OLD].pace)) return;
    int64_t start_ns = clock_now_ns();
    bool was_behind = false;
    while (!was_behind || clock_now_ns() - start_ns < LONGEST_SLICE_NS) {
        Help outcome = help(GENERATION_YOUNG) ?: help(GENERATION_OLD);
        if (outcome == KEEPS_UP) break;
        was_behind = true;
        if (outcome == FOUND_NO_WORK) {
            BLOCKED_SCOPE(&self->mutator);
            sched_yield();
        }
        mutator_poll(&self->mutator);
    }
    if (was_behind) report_wait(WAIT_PACING, self, start_ns);
}
