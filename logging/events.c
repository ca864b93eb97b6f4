#include "logging/events.h"

#include "support/atomic.h"
#include "support/clock.h"

#include <string.h>

static struct {
    Event events[EVENTS_KEPT];
    AtomicWord noted_count;
} rings[EVENT_SOURCE_COUNT];

void event_note(EventSource source, const char *kind, const char *subject) {
    Event *event = &rings[source].events[word_add_acq_rel(&rings[source].noted_count, 1) % EVENTS_KEPT];
    event->uptime_ns = clock_uptime_ns();
    strncpy(event->subject, subject, sizeof event->subject - 1);
    event->kind = kind;
}

// NULL if none is so old.
static const Event *event_of_age(EventSource source, unsigned age) {
    uintptr_t count = word_load(&rings[source].noted_count);
    return age < MIN(count, EVENTS_KEPT) ? &rings[source].events[(count - 1 - age) % EVENTS_KEPT] : NULL;
}

const Event *event_recall_next(EventCursor *cursor) {
    const Event *newest = NULL;
    unsigned *taken = NULL;
    for (EventSource source = 0; source < EVENT_SOURCE_COUNT; source++) {
        const Event *event = event_of_age(source, cursor->ages[source]);
        if (!event || (newest && event->uptime_ns <= newest->uptime_ns)) continue;
        newest = event;
        taken = &cursor->ages[source];
    }
    if (taken) ++*taken;
    return newest;
}
