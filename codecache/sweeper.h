// When an invalid nmethod may be freed.
//
// Invariant: an nmethod that no thread has entered since before some epoch, and that was on no stack when all were
// visited in that epoch or later, has no frame and never will (hazard 41). Final Mark advances the epoch, and then the
// collector visits the stacks anyway. The cleanup task "mark nmethods" advances it for programs that run no cycles, and
// has the host visit them.
#pragma once

#include "codecache/nmethod.h"

EXTERN AtomicWord sweeper_epoch; // Advances only at a safepoint.

// Every visit of a stack calls this for each compiled frame.
static inline void sweeper_note_frame(NMethod *nmethod) {
    uintptr_t epoch = word_load(&sweeper_epoch);
    if (word_load(&nmethod->details->seen_epoch) != epoch) word_store(&nmethod->details->seen_epoch, epoch);
}

// The nmethod has just become invalid. If it was armed, nobody has entered it since Final Mark.
void sweeper_add_locked(NMethod *nmethod, bool was_armed);
// A frame has left an invalid nmethod, so another sweep may free more.
void sweeper_note_frame_left(void);

// For a running mutator, which visits every stack in between. Returns how many it freed.
static inline uint64_t sweeper_begin(void) { return word_load(&sweeper_epoch); }
size_t sweeper_finish(uint64_t epoch);

// The same for a cycle.
void sweeper_arm_locked(void);
size_t sweeper_purge(void);
