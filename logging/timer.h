// A timer for a block, which logs "<name>, <seconds> secs" at info, and is recorded as a task.
// It reads no clock when nothing listens.
#pragma once

#include "logging/log.h"
#include "logging/recorder.h"
#include "support/clock.h"

typedef struct {
    const char *name; // NULL if nothing listens.
    TagSet tags;
    int64_t start_ns;
} Timer;

static inline Timer timer_start(TagSet tags, const char *name) {
    return log_is_enabled(LEVEL_INFO, tags) || recorder_is_on() ? (Timer){name, tags, clock_now_ns()} : (Timer){0};
}

static inline void timer_stop(const Timer *timer) {
    if (!timer->name) return;
    RECORD(RECORD_TASK, .name = timer->name, .start_ns = timer->start_ns);
    if (!log_is_enabled(LEVEL_INFO, timer->tags)) return;
    double seconds = (double)(clock_now_ns() - timer->start_ns) / NS_PER_SECOND;
    log_write(LEVEL_INFO, timer->tags, "%s, %.7f secs", timer->name, seconds);
}

#define TIMED_SCOPE(tags, name) SCOPED(timer_stop, Timer) = timer_start(tags, name)
