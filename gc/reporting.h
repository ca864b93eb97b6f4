// The collector's log lines and totals. Plain `gc` keeps to Shenandoah's words, which log viewers know.
//
// Invariant: steps do not nest, and only the thread that drives the cycle reports them.
#pragma once

#include "logging/phases.h"

typedef struct {
    const char *name;
    PhaseTimer timer;
    int64_t start_ns;
    bool shows_sizes;
    size_t used_before_bytes;
} Step;

Step report_step_start(Phase phase, const char *name, bool shows_sizes);
void report_step_end(const Step *step);
const char *report_current_step(void); // NULL between steps. Any thread may ask.

// Logs and times the calls that follow the name.
#define STEP(phase, name, ...) RUN_STEP(report_step_start(phase, name, false), __VA_ARGS__)
#define FREEING_STEP(phase, name, ...) RUN_STEP(report_step_start(phase, name, true), __VA_ARGS__)
#define RUN_STEP(start, ...)                     \
    do {                                         \
        SCOPED(report_step_end, Step) = (start); \
        __VA_ARGS__;                             \
    } while (0)

// Runs the operation in a pause. `phase` is the net one, which follows the gross one in the list.
void report_pause(Phase phase, const char *name, const char *safepoint_name, void (*operation)(void *context));

void report_initialization(void);
void report_cycle_start(const char *cause);
void report_cycle_end(bool was_full);
void report_exit(void);
