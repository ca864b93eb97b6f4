// Following a few named objects for a recording: their colours, their copies, and where their slots point.
//
// Invariant: watching changes nothing. It keeps no object alive, copies none and heals no slot, which is why it has
// addresses of its own and not weak handles. The barriers' fast paths and the marking loop know nothing of it: a store
// is noticed by the next look, which compares each object with what was last recorded of it.
#pragma once

#include "gc/probes.h"

enum { MAX_WATCHED_OBJECTS = 32, MAX_WATCHED_SLOTS = 6 };

typedef struct {
    const char *name, *class_name;
    size_t slot_count, omitted_count;
    struct {
        const char *name;
        uint32_t offset;
    } slots[MAX_WATCHED_SLOTS];
} WatchRequest;

// For the host, while the recorder is on. False if too many are watched. An object keeps the first name it is given.
MUST_USE bool gc_watch(Ref object, const WatchRequest *request);
// Records what has changed since the last look, with the marking buffer of the calling mutator, and then the text.
void gc_watch_note(const char *text);

void watch_look(void); // Records what has changed since the last look.
