// The last few things that the VM did, kept whether or not anything is logged, for a crash report to show.
//
// Invariant: noting an event takes no lock and formats nothing. A reader may see one half written.
#pragma once

#include "support/base.h"

enum { EVENTS_KEPT = 32 }; // Of each source, so that a burst from one does not hide the other.
typedef enum { EVENT_OF_COLLECTOR, EVENT_OF_COMPILER, EVENT_SOURCE_COUNT } EventSource;

typedef struct {
    int64_t uptime_ns;
    const char *kind;
    char subject[112];
} Event;

// `kind` is a literal; `subject` is copied, and cut short if need be.
void event_note(EventSource source, const char *kind, const char *subject);

// All zeroes to begin with.
typedef struct {
    unsigned ages[EVENT_SOURCE_COUNT];
} EventCursor;
const Event *event_recall_next(EventCursor *cursor); // Newest first; NULL after the oldest.
