// Tracing the graph: taking marked objects from the pool, and marking what they refer to.
//
// Invariant: there is no recursion, and no task is long, since arrays and handles go in slices (hazard 5). No object
// that a marking traces is forwarded while it runs, so it heals nothing.
#pragma once

#include "gc/gc.h"

void marking_begin(Generation generation); // Clears the marks.
// For a young marking: all that refers to a young object from outside the young generation, but for the stacks.
void marking_add_remembered_roots(void);
// On all workers, until the pool is empty and no marker is busy. False if it has yielded before that.
bool marking_try_drain(Generation generation, bool may_yield);
void marking_ask_to_yield(bool is_asked);
// Does about `budget` tasks on this thread, and hands back the rest. False if there were none. Never waits.
bool marking_try_slice(Generation generation, size_t budget);
size_t marking_live_bytes(Generation generation); // So far.
