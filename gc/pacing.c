#include "gc/pacing.h"

#include "gc/marking.h"
#include "gc/workers.h"
#include "logging/recorder.h"

enum { SLICE_TASKS = 4096, MAX_SLICES_PER_BUFFER = 4 };

// Parts of the room that the program has as a stage begins.
static const double HEAD_START = 0.25;           // Used before it owes any work.
static const double WHEN_FREEING_IS_NEXT = 0.85; // Used by the stage's end. Some is held back for a wrong estimate.
static const double WHEN_EVACUATION_IS_NEXT = 0.55;

static AtomicByte current_pace;
static AtomicByte last_cycle_evacuated;
static AtomicWord expected_bytes;
static AtomicWord room_bytes; // What the program had when the stage began.

void pacing_begin_cycle(size_t expected_live_bytes) { word_store(&expected_bytes, expected_live_bytes + 1); }

// Memory comes free after marking and after updating, so there are two stages, each with its own room.
void pacing_enter(Pace pace) {
    if (pace != PACE_UPDATING) word_store(&room_bytes, heap_available_bytes() + 1);
    if (pace == PACE_IDLE) byte_store(&last_cycle_evacuated, byte_load(&current_pace) == PACE_UPDATING);
    byte_store_release(&current_pace, pace);
}

static double progress_of_stage(Pace pace) {
    if (pace == PACE_EVACUATION) return 0.3 * region_job_progress();
    if (pace == PACE_UPDATING) return 0.3 + 0.7 * region_job_progress();
    double marked = (double)marking_live_bytes() / (double)word_load(&expected_bytes);
    return MIN(marked, 1);
}

// Where garbage lies among live objects, marking frees nothing, and must leave room for the second stage.
static double part_allowed_by_now(Pace pace) {
    bool expects_evacuation = pace == PACE_MARKING && byte_load(&last_cycle_evacuated);
    double at_end = expects_evacuation ? WHEN_EVACUATION_IS_NEXT : WHEN_FREEING_IS_NEXT;
    return HEAD_START + (at_end - HEAD_START) * progress_of_stage(pace);
}

void pacing_help_if_behind(GcThread *self) {
    for (int slice = 0; slice < MAX_SLICES_PER_BUFFER; slice++) {
        Pace pace = byte_load_acquire(&current_pace);
        if (pace == PACE_IDLE) return;
        double used = 1 - (double)heap_available_bytes() / (double)word_load(&room_bytes);
        if (used <= part_allowed_by_now(pace)) return;
        RECORDED_WORK("Helping the collector");
        if (!(pace == PACE_MARKING ? marking_try_slice(SLICE_TASKS) : region_job_try_help())) return;
        mutator_poll(&self->mutator);
    }
}
