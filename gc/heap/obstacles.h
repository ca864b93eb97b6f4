// A pinned object, or a large one that is still being zeroed, cannot move. One in the middle of the heap splits the
// room that a compaction makes, and so could fail a large request that fits. Most are gone in moments.
//
// Invariant: while the collector waits for that, a thread that has none stops at its next poll, until the
// compaction. So no new ones are made.
#pragma once

#include "gc/thread.h"

// By a running thread, in pairs.
void obstacle_begin(void);
void obstacle_end(void);

void obstacles_await_none(void); // Or a second has passed: native code may keep an array for as long as it likes.
void obstacles_allow(void);      // With the world stopped.
