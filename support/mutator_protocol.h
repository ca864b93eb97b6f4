// What the two sides of a safepoint or handshake share: mutator.c obeys, and mutator_operations.c asks.
//
// Invariant: one operation runs at a time. Its requester sets a poll bit and then reads the state; a mutator writes its
// state and then reads its poll. With a full fence on both sides, at least one sees the other (hazard 25).
#pragma once

#include "support/mutator.h"

enum {
    POLL_STOP = 1,      // The world is stopped, or stopping.
    POLL_ASKED = 2,     // A handshake's action waits. Whoever clears the bit runs it.
    POLL_ACTED_FOR = 4, // The requester is running the action for it.
    POLL_RESUMED = 8,   // The world has been stopped since it last ran.
    POLL_DETAINED = 32, // It waits for a pause that is yet to come.
    POLL_WAITS = POLL_STOP | POLL_ACTED_FOR | POLL_DETAINED,
}; // And POLL_ALERT, which is no part of the protocol.

// Changes the poll word, with a full fence. False, and no change, if a bit of `required` is not set.
static inline bool poll_try_change(Mutator *mutator, uint32_t required, uint32_t clear, uint32_t set) {
    for (;;) {
        uint32_t seen = u32_load(&mutator->poll);
        if ((seen & required) != required) return false;
        if (u32_try_cas_acq_rel(&mutator->poll, seen, (seen & ~clear) | set)) break;
    }
    fence_full();
    return true;
}

// An event count (Reed and Kanodia). A waiter reads it, tests what it waits for, and then awaits a later count.
typedef struct {
    AtomicU32 count, sleeper_count;
} Event;

static inline uint32_t event_read(const Event *event) { return u32_load_acquire(&event->count); }
void event_await(Event *event, uint32_t seen); // Spins for the length of a short pause, then sleeps.
void event_advance(Event *event);

EXTERN Event mutators_progress; // A mutator has blocked, or has run an action. The requester waits for it.
EXTERN Event mutators_released; // A bit of POLL_WAITS has been cleared. Mutators wait for it.

// For the one who cleared POLL_ASKED.
void handshake_run_action(Mutator *mutator);
uint32_t handshake_unanswered_count(void);
