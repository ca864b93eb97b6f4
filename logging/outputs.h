// The outputs, and what each one wants.
//
// Invariant: the list and all in it change, and lines are written, only under log_outputs_lock; so lines never
// interleave. The list starts with stdout and stderr.
#pragma once

#include "logging/decorators.h"
#include "logging/file.h"
#include "logging/selection.h"
#include "support/lock.h"

typedef struct LogOutput {
    char *name; // "stdout", "stderr" or "file=...".
    uint8_t levels[TAG_SET_COUNT];
    Decorators decorators;
    LogFile file;
    struct LogOutput *next;
} LogOutput;

EXTERN Lock log_outputs_lock;
EXTERN LogOutput log_stdout;

LogOutput *outputs_add_locked(const char *name, LogFile file); // It wants nothing yet.
void outputs_select_locked(LogOutput *output, const Selection *selection);
void outputs_disable_locked(void);

void output_write_locked(LogOutput *output, const LogEvent *event, const char *message);
void outputs_write_locked(const LogEvent *event, const char *message); // To each that wants it.
