#include "logging/outputs.h"

#include "support/memory.h"
#include "support/unicode.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EVERY_TAG_SET [0 ... TAG_SET_COUNT - 1]

AtomicByte log_thresholds[TAG_SET_COUNT] = {EVERY_TAG_SET = {LEVEL_WARNING}};
Lock log_outputs_lock = LOCK_INITIALIZER(RANK_LOG);

static LogOutput log_stderr = {
    .name = "stderr",
    .levels = {EVERY_TAG_SET = LEVEL_OFF},
    .decorators = {.chosen = DEFAULT_DECORATORS},
    .file = {.path = "stderr", .descriptor = STDERR_FILENO},
};

LogOutput log_stdout = {
    .name = "stdout",
    .levels = {EVERY_TAG_SET = LEVEL_WARNING},
    .decorators = {.chosen = DEFAULT_DECORATORS},
    .file = {.path = "stdout", .descriptor = STDOUT_FILENO},
    .next = &log_stderr,
};

static void update_thresholds(void) {
    for (TagSet tags = 0; tags < TAG_SET_COUNT; tags++) {
        uint8_t lowest = LEVEL_OFF;
        for (LogOutput *output = &log_stdout; output; output = output->next) lowest = MIN(lowest, output->levels[tags]);
        byte_store(&log_thresholds[tags], lowest);
    }
}

LogOutput *outputs_add_locked(const char *name, LogFile file) {
    LogOutput *last = &log_stderr;
    while (last->next) last = last->next;
    last->next = NEW(LogOutput);
    *last->next = (LogOutput){.name = memory_copy_string(name), .levels = {EVERY_TAG_SET = LEVEL_OFF}, .file = file};
    return last->next;
}

void outputs_select_locked(LogOutput *output, const Selection *selection) {
    for (TagSet tags = 0; tags < TAG_SET_COUNT; tags++)
        if (selection->levels[tags] != LEVEL_UNCHANGED) output->levels[tags] = selection->levels[tags];
    update_thresholds();
}

void outputs_disable_locked(void) {
    while (log_stderr.next) {
        LogOutput *output = log_stderr.next;
        log_stderr.next = output->next;
        log_file_close(&output->file);
        free(output->name);
        free(output);
    }
    memset(log_stdout.levels, LEVEL_OFF, sizeof log_stdout.levels);
    memset(log_stderr.levels, LEVEL_OFF, sizeof log_stderr.levels);
    update_thresholds();
}

void output_write_locked(LogOutput *output, const LogEvent *event, const char *message) {
    SCOPED_TEXT(line);
    decorators_append(&output->decorators, event, &line);
    text_append_one_line(&line, message);
    text_append(&line, "\n", 1);
    log_file_write(&output->file, &line);
}

void outputs_write_locked(const LogEvent *event, const char *message) {
    for (LogOutput *output = &log_stdout; output; output = output->next)
        if (event->level >= output->levels[event->tags]) output_write_locked(output, event, message);
}
