#include "logging/events.h"

#include "support/atomic.h"
#include "support/clock.h"

#include <string.h>

static Event ring[EVENTS_KEPT];
static AtomicWord noted_count;

void event_note(const char *kind, const char *subject) {
    Event *event = &ring[word_add_acq_rel(&noted_count, 1) % EVENTS_KEPT];
    event->uptime_ns = clock_uptime_ns();
    strncpy(event->subject, subject, sizeof event->subject - 1);
    event->kind = kind;
}

const Event *event_recall(unsigned age) {
    uintptr_t count = word_load(&noted_count);
    return age < MIN(count, EVENTS_KEPT) ? &ring[(count - 1 - age) % EVENTS_KEPT] : NULL;
}
