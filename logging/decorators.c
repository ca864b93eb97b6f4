#include "logging/decorators.h"

#include "logging/selection.h"
#include "support/clock.h"
#include "support/parse.h"

#include <limits.h>
#include <string.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>

static const struct {
    const char *name, *short_name;
} NAMES[] = {
#define X(identifier, name, short_name, meaning) {name, short_name},
    EACH_DECORATOR(X)
#undef X
};

LogEvent log_event_now(LogLevel level, TagSet tags) {
    static __thread int thread_id;
    if (!thread_id) thread_id = gettid();
    return (LogEvent){clock_wall_ns(), clock_uptime_ns(), thread_id, level, tags};
}

static bool choose(const char *name, uint32_t *chosen) {
    Suggestion suggestion = {.wrong = name};
    for (Decorator decorator = 0; decorator < DECORATOR_COUNT; decorator++) {
        if (strcasecmp(name, NAMES[decorator].name) == 0 || strcasecmp(name, NAMES[decorator].short_name) == 0) {
            *chosen |= 1U << decorator;
            return true;
        }
        suggestion_consider(&suggestion, NAMES[decorator].name);
    }
    if (suggestion.nearest)
        log_refusal("Invalid decorator '%s'. Did you mean '%s'?", name, suggestion.nearest);
    else
        log_refusal("Invalid decorator '%s'.", name);
    return false;
}

bool decorators_parse(const char *names, uint32_t *chosen) {
    *chosen = *names ? 0 : DEFAULT_DECORATORS;
    if (!*names || strcasecmp(names, "none") == 0) return true;
    SCOPED_TEXT(copy);
    text_printf(&copy, "%s", names);
    for (char *rest = copy.chars; rest;)
        if (!choose(strsep(&rest, ","), chosen)) return false;
    return true;
}

static void append_date(Text *line, int64_t wall_ns, struct tm *(*convert)(const time_t *, struct tm *)) {
    time_t seconds = wall_ns / NS_PER_SECOND;
    struct tm parts;
    convert(&seconds, &parts);
    char date[32];
    char zone[8];
    (void)strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S", &parts);
    (void)strftime(zone, sizeof zone, "%z", &parts);
    text_printf(line, "%s.%03ld%s", date, wall_ns % NS_PER_SECOND / NS_PER_MS, zone);
}

static void append_hostname(Text *line) {
    char name[HOST_NAME_MAX + 1] = "";
    gethostname(name, sizeof name - 1);
    text_printf(line, "%s", name);
}

static void append_value(Text *line, Decorator decorator, const LogEvent *event) {
    int64_t uptime_ms = event->uptime_ns / NS_PER_MS;
    switch (decorator) {
    case DECORATOR_TIME: append_date(line, event->wall_ns, localtime_r); break;
    case DECORATOR_UTC_TIME: append_date(line, event->wall_ns, gmtime_r); break;
    case DECORATOR_UPTIME: text_printf(line, "%ld.%03lds", uptime_ms / 1000, uptime_ms % 1000); break;
    case DECORATOR_TIME_MILLIS: text_printf(line, "%ldms", event->wall_ns / NS_PER_MS); break;
    case DECORATOR_UPTIME_MILLIS: text_printf(line, "%ldms", uptime_ms); break;
    case DECORATOR_TIME_NANOS: text_printf(line, "%ldns", clock_start_ns() + event->uptime_ns); break;
    case DECORATOR_UPTIME_NANOS: text_printf(line, "%ldns", event->uptime_ns); break;
    case DECORATOR_HOSTNAME: append_hostname(line); break;
    case DECORATOR_PID: text_printf(line, "%d", getpid()); break;
    case DECORATOR_TID: text_printf(line, "%d", event->thread_id); break;
    case DECORATOR_LEVEL: text_printf(line, "%s", level_name(event->level)); break;
    case DECORATOR_TAGS:
        text_printf(line, "%s", event->tags < TAG_SET_COUNT ? tag_set_spelling(event->tags) : "");
        break;
    case DECORATOR_COUNT: break;
    }
}

void decorators_append(Decorators *decorators, const LogEvent *event, Text *line) {
    for (Decorator decorator = 0; decorator < DECORATOR_COUNT; decorator++) {
        if (!(decorators->chosen & 1U << decorator)) continue;
        text_append(line, "[", 1);
        size_t start = line->length;
        append_value(line, decorator, event);
        uint8_t width = (uint8_t)(line->length - start);
        decorators->widths[decorator] = MAX(decorators->widths[decorator], width);
        text_printf(line, "%*s]", decorators->widths[decorator] - width, "");
    }
    if (decorators->chosen) text_append(line, " ", 1);
}
