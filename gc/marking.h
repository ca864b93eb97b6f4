// Tracing the graph: taking marked objects from the pool, and marking what they refer to.
//
// Invariant: there is no recursion, and no task is long, since arrays and handles go in slices (hazard 5). Marking runs
// only while no object is forwarded, so it heals nothing.
#pragma once

#include "support/base.h"

void marking_begin(void);
// On all workers, until the pool is empty and no marker is busy.
void marking_drain(void);
// Does about `budget` tasks on this thread, and hands back the rest. False if there were none. Never waits.
bool marking_try_slice(size_t budget);
size_t marking_live_bytes(void); // So far.
