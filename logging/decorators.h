// The bracketed fields that open a log line.
#pragma once

#include "logging/log.h"
#include "support/text.h"

// In the order they print: identifier, name, short name, meaning.
#define EACH_DECORATOR(X)                                                  \
    X(TIME, "time", "t", "local date and time, in ISO 8601")               \
    X(UTC_TIME, "utctime", "utc", "the same in UTC")                       \
    X(UPTIME, "uptime", "u", "seconds since the VM started")               \
    X(TIME_MILLIS, "timemillis", "tm", "System.currentTimeMillis()")       \
    X(UPTIME_MILLIS, "uptimemillis", "um", "milliseconds since the start") \
    X(TIME_NANOS, "timenanos", "tn", "System.nanoTime()")                  \
    X(UPTIME_NANOS, "uptimenanos", "un", "nanoseconds since the start")    \
    X(HOSTNAME, "hostname", "hn", "the name of this machine")              \
    X(PID, "pid", "p", "the process id")                                   \
    X(TID, "tid", "ti", "the kernel's id of the thread")                   \
    X(LEVEL, "level", "l", "the level of the line")                        \
    X(TAGS, "tags", "tg", "its tag set")

typedef enum {
#define X(identifier, name, short_name, meaning) DECORATOR_##identifier,
    EACH_DECORATOR(X)
#undef X
        DECORATOR_COUNT
} Decorator;

enum { DEFAULT_DECORATORS = 1 << DECORATOR_UPTIME | 1 << DECORATOR_LEVEL | 1 << DECORATOR_TAGS };

// What is known of a line when it is logged, which may be well before it is written.
typedef struct {
    int64_t wall_ns, uptime_ns;
    int thread_id;
    LogLevel level;
    TagSet tags; // TAG_SET_COUNT for none.
} LogEvent;

typedef struct {
    uint32_t chosen;                 // One bit for each Decorator.
    uint8_t widths[DECORATOR_COUNT]; // The widest value so far.
} Decorators;

LogEvent log_event_now(LogLevel level, TagSet tags);
// Reads a list such as "uptime,tags". Logs what is wrong with it.
MUST_USE bool decorators_parse(const char *names, uint32_t *chosen);
void decorators_append(Decorators *decorators, const LogEvent *event, Text *line);
