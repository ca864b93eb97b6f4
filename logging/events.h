// The last few things that the VM did, kept whether or not anything is logged, for a crash report to show.
//
// Invariant: noting an event takes no lock and formats nothing. A reader may see one half written.
#pragma once

#include "support/base.h"

enum { EVENTS_KEPT = 32 };

typedef struct {
    int64_t uptime_ns;
    const char *kind;
    char subject[112];
} Event;

// `kind` is a literal; `subject` is copied, and cut short if need be.
void event_note(const char *kind, const char *subject);
// The newest has age 0. NULL if none is so old.
const Event *event_recall(unsigned age);
