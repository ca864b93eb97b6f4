// Mutators: the threads that safepoints and handshakes must reach.
//
// Invariant: a mutator is either running, and then polls soon, or blocked, and then touches neither the heap nor its
// own roots. It cannot go from blocked to running while the world is stopped, or while another thread acts for it.
#pragma once

#include "support/atomic.h"

typedef enum { MUTATOR_BLOCKED, MUTATOR_RUNNING } MutatorState;

typedef struct Mutator {
    AtomicU32 poll;         // Not zero: call mutator_poll_slow(). Compiled code tests it.
    AtomicU32 state;        // A MutatorState. Written by the mutator alone.
    size_t work_since_poll; // Kept by the checked build: see work.h. Compiled code clears it too.
    struct Mutator *previous, *next;
} Mutator;

EXTERN __thread Mutator *current_mutator; // NULL on other threads.
// The checked build counts the places where this thread might have met a safepoint, to catch stale references.
EXTERN __thread uintptr_t safepoint_chances;
static inline void note_safepoint_chance(void) {
    if (RAPIDAN_CHECKED) safepoint_chances++;
}

void mutator_attach(Mutator *self); // Returns running.
void mutator_detach(Mutator *self); // Called running.

void mutator_poll_slow(Mutator *self);
// Whoever is told yes calls mutator_poll_slow() next.
static inline bool mutator_poll_is_armed(Mutator *self) {
    if (RAPIDAN_CHECKED) self->work_since_poll = 0;
    return UNLIKELY(u32_load(&self->poll));
}
static inline void mutator_poll(Mutator *self) {
    note_safepoint_chance();
    if (mutator_poll_is_armed(self)) mutator_poll_slow(self);
}

// An alert is a bit of the poll word that is the host's own: it stays set through polls, until the mutator clears it.
enum { POLL_ALERT = 16 };
void mutator_alert(Mutator *target); // From any thread, or a signal handler, and even before the target is attached.
void mutator_clear_alert(Mutator *self);
static inline bool mutator_is_alerted(const Mutator *self) { return u32_load(&self->poll) & POLL_ALERT; }

Mutator *mutator_block(Mutator *self); // Returns its argument.
void mutator_unblock(Mutator *self);   // A safepoint.
static inline void blocked_scope_end(Mutator **self) {
    if (*self) mutator_unblock(*self);
}
#define BLOCKED_SCOPE(self) SCOPED(blocked_scope_end, Mutator *) = mutator_block(self)
// The same for code that any thread may run.
Mutator *mutator_block_if_running(void); // NULL if there was nothing to do.
#define BLOCKED_SCOPE_IF_RUNNING() SCOPED(blocked_scope_end, Mutator *) = mutator_block_if_running()

typedef void MutatorAction(Mutator *mutator, void *context);

// Any thread may call what follows. A caller that is a running mutator counts as blocked while it waits its turn, so
// each call is a safepoint for it. A caller that has stopped the world may call any of them again; an action may not.

// Stops every other mutator. The result is when the request was made, after any wait for an earlier operation.
int64_t world_stop(void);
void world_resume(void);
bool world_is_stopped_by_me(void);

// Runs `action` once for each mutator: by itself at its next poll, or by the caller while it is blocked. Returns when
// all have run. A NULL action makes a rendezvous. With the world stopped by the caller, it is a plain loop.
void handshake_all(MutatorAction *action, void *context);
// The same for one mutator. False if it is not attached; `target` is not read before that is known.
bool handshake_one(Mutator *target, MutatorAction *action, void *context);

// The target waits at its next poll, until a thread that has stopped the world ends all detentions.
void mutator_detain(Mutator *target);
void mutators_end_detention(void);

// Visits each mutator under the lock of the list, without stopping it.
void mutators_each(MutatorAction *visit, void *context);
