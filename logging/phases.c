#include "logging/phases.h"

#include "logging/histogram.h"
#include "logging/log.h"
#include "logging/recorder.h"
#include "support/clock.h"
#include "support/lock.h"

#define STATS(...) LOG_INFO(TAGS_GC_STATS, __VA_ARGS__)

enum { NAME_WIDTH = 30, INDENT_WIDTH = 2 };

static const struct {
    int depth;
    const char *name, *identifier;
} ROWS[] = {
#define X(identifier, depth, name) {depth, name, #identifier},
    EACH_PHASE(X)
#undef X
};

typedef struct {
    int64_t cycle_ns[PHASE_COUNT]; // Zero where a phase has not run in this cycle.
    Histogram overall[PHASE_COUNT];
} PhaseTable;

static Lock overall_lock = LOCK_INITIALIZER(RANK_LEAF);
static PhaseTable old_table, young_table, *selected = &old_table;

void phases_select(bool is_young) { selected = is_young ? &young_table : &old_table; }

static int indent_of(Phase phase) { return ROWS[phase].depth * INDENT_WIDTH; }
static double microseconds(double nanoseconds) { return nanoseconds / NS_PER_US; }

PhaseTimer phase_timer_start(Phase phase) { return (PhaseTimer){phase, clock_now_ns()}; }

void phase_timer_stop(const PhaseTimer *timer) {
    selected->cycle_ns[timer->phase] += clock_now_ns() - timer->start_ns;
    RECORD(RECORD_PHASE, .name = ROWS[timer->phase].name, .texts = {ROWS[timer->phase].identifier},
           .start_ns = timer->start_ns);
}

int64_t phase_cycle_ns(Phase phase) { return selected->cycle_ns[phase]; }

void phases_end_cycle(void) {
    int64_t *cycle_ns = selected->cycle_ns;
    LOCKED_SCOPE(&overall_lock);
    STATS("%s", "");
    STATS("All times are wall-clock times.");
    STATS("%s", "");
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        if (!cycle_ns[phase]) continue;
        int indent = indent_of(phase);
        STATS("%*s%-*s %8.0f us", indent, "", NAME_WIDTH - indent, ROWS[phase].name,
              microseconds((double)cycle_ns[phase]));
        histogram_add(&selected->overall[phase], cycle_ns[phase]);
        cycle_ns[phase] = 0;
    }
    STATS("%s", "");
}

static void log_overall_row(const PhaseTable *table, Phase phase) {
    const Histogram *times = &table->overall[phase];
    if (!times->max_ns) return;
    int indent = indent_of(phase);
    STATS("%*s%-*s = %8.3f s (a = %8.0f us) (n = %5u) (lvls, us = %8.0f, %8.0f, %8.0f, %8.0f, %8.0f)", indent, "",
          NAME_WIDTH - indent, ROWS[phase].name, (double)times->total_ns / NS_PER_SECOND,
          microseconds((double)times->total_ns / times->count), times->count,
          microseconds(histogram_percentile_ns(times, 0)), microseconds(histogram_percentile_ns(times, 25)),
          microseconds(histogram_percentile_ns(times, 50)), microseconds(histogram_percentile_ns(times, 75)),
          microseconds((double)times->max_ns));
}

void phases_log_overall(void) {
    LOCKED_SCOPE(&overall_lock);
    STATS("%s", "");
    STATS("GC STATISTICS:");
    STATS("  A pause marked (G) counts the time to bring threads to the safepoint; one marked (N) does not.");
    STATS("  \"a\" is the mean time of a phase, and \"n\" the number of cycles in which it ran.");
    STATS("  \"lvls\" are its minimum, 25%%, median, 75%% and maximum times.");
    STATS("%s", "");
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) log_overall_row(&old_table, phase);
    STATS("%s", "");
    if (!young_table.overall[PHASE_RESET].count) return;
    STATS("YOUNG CYCLES:");
    STATS("%s", "");
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) log_overall_row(&young_table, phase);
    STATS("%s", "");
}
