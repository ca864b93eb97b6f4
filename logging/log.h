// Log sites.
//
// Invariant: log_thresholds[tags] is the lowest level that any output wants of that tag set, so a disabled site costs
// one load and one branch, and does not evaluate its arguments.
#pragma once

#include "logging/tags.h"
#include "support/atomic.h"

typedef enum { LEVEL_TRACE, LEVEL_DEBUG, LEVEL_INFO, LEVEL_WARNING, LEVEL_ERROR, LEVEL_OFF } LogLevel;

EXTERN AtomicByte log_thresholds[TAG_SET_COUNT];

static inline bool log_is_enabled(LogLevel level, TagSet tags) {
    return UNLIKELY(level >= byte_load(&log_thresholds[tags]));
}
// Writes one whole line to each output that wants it. Never reaches a safepoint; any lock may be held.
void log_write(LogLevel level, TagSet tags, const char *format, ...) PRINTF_LIKE(3);

#define LOG(level, tags, ...) (log_is_enabled(level, tags) ? log_write(level, tags, __VA_ARGS__) : (void)0)
#define LOG_TRACE(tags, ...) LOG(LEVEL_TRACE, tags, __VA_ARGS__)
#define LOG_DEBUG(tags, ...) LOG(LEVEL_DEBUG, tags, __VA_ARGS__)
#define LOG_INFO(tags, ...) LOG(LEVEL_INFO, tags, __VA_ARGS__)
#define LOG_WARNING(tags, ...) LOG(LEVEL_WARNING, tags, __VA_ARGS__)
#define LOG_ERROR(tags, ...) LOG(LEVEL_ERROR, tags, __VA_ARGS__)

// Says why a logging option is wrong: as an error of the tag `logging`, or on stderr if no output wants those.
void log_refusal(const char *format, ...) PRINTF_LIKE(1);
// Writes one whole line to stdout with no decorations, as -XX:+PrintCompilation and its kin do.
void log_print_plain(const char *format, ...) PRINTF_LIKE(1);
