// The collector's log lines and totals. Plain `gc` keeps to Shenandoah's words, which log viewers know.
//
// Invariant: steps do not nest, so those of a full collection are not reported. Only the thread that drives the cycle
// reports them.
#pragma once

#include "logging/phases.h"

// What a cycle's steps are called. A whole-heap cycle and an old one do the same, for different reasons.
typedef enum { NAMED_WHOLE, NAMED_OLD, NAMED_YOUNG } CycleName;

typedef struct {
    const char *name;
    PhaseTimer timer;
    int64_t start_ns;
    bool shows_sizes;
    size_t used_before_bytes;
} Step;

Step report_step_start(Phase phase);
void report_step_end(const Step *step);
const char *report_current_step(void); // NULL between steps. Any thread may ask.

// Logs and times the calls that follow the phase.
#define STEP(phase, ...)                                          \
    do {                                                          \
        SCOPED(report_step_end, Step) = report_step_start(phase); \
        __VA_ARGS__;                                              \
    } while (0)

// Runs the operation in a pause. `phase` is the net one, which follows the gross one in the list.
void report_pause(Phase phase, void (*operation)(void *context), void *context);

void report_initialization(void);
// A young cycle may start and end between two steps of another.
void report_cycle_start(CycleName name, const char *cause);
void report_cycle_end(bool was_full);
void report_exit(void);
