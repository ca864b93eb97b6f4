// When an invalid nmethod may be freed.
//
// A sweep is a visit of every stack, and sweeps are numbered. Final Mark begins one, since the collector then visits
// the stacks anyway. For programs that run no cycles, the cleanup task "mark nmethods" begins one, and the host makes
// it.
//
// Invariant: if an nmethod was invalid before a sweep began, and that sweep saw it on no stack, and it has no
// keeper, then it has no frame and never will (hazard 41).
#pragma once

#include "codecache/nmethod.h"

EXTERN AtomicWord sweep_number; // Advances only at a safepoint.

// Every visit of a stack calls this for each compiled frame.
static inline void sweeper_note_frame(NMethod *nmethod) {
    uintptr_t sweep = word_load(&sweep_number);
    if (word_load(&nmethod->details->seen_in_sweep) != sweep) word_store(&nmethod->details->seen_in_sweep, sweep);
}

// The nmethod has just become invalid. If it was armed, nobody has entered it since Final Mark.
void sweeper_add_locked(NMethod *nmethod, bool was_armed);
// A frame has left an invalid nmethod, so another sweep may free more.
void sweeper_note_frame_left(void);

// For a running mutator, which visits every stack in between. The second polls, and returns how many it freed.
static inline uint64_t sweeper_begin(void) { return word_load(&sweep_number); }
size_t sweeper_finish(uint64_t sweep);

// The same for a cycle.
void sweeper_arm_locked(void);
size_t sweeper_purge(void);
