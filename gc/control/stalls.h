// What a thread does when the heap has no room: it waits for a young cycle, then for an old one, then for a
// compaction, and then gives up.
//
// Invariant: a request fails only on the word of a full collection that began after it, and that cleared the soft
// references (hazard 16). Room that other threads took first is no reason to fail.
#pragma once

#include "gc/thread.h"

// Zeroed memory, or 0. Reaches safepoints.
uintptr_t stall_until_allocated(GcThread *self, size_t size_bytes);
bool stalls_are_under_way(void);

// From allocation.c. One try, which never waits for a collection.
uintptr_t allocation_try_slow(GcThread *self, size_t size_bytes);
void allocation_retire_buffer(GcThread *thread);
