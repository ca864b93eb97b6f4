// Work on a string or a primitive array that may be too long to do between two polls.
//
// Invariant: inside the scope the array stays where it is, and the thread touches nothing else in the heap. If the work
// is long, the array is pinned and the thread counts as blocked, so no pause waits for it. The scope's end is a
// safepoint. The caller keeps the array in a handle.
#pragma once

#include "gc/gc.h"
#include "support/work.h"

typedef struct {
    Mutator *blocked; // NULL if the work is short.
    Root array;
} LongWork;

// `array` is null for work on native memory alone.
static inline LongWork long_work_begin(Ref array, size_t size_bytes) {
    if (LIKELY(size_bytes <= PIECE_BYTES)) {
        work_count_bytes(size_bytes);
        return (LongWork){0};
    }
    if (!ref_is_null(array)) gc_pin(array);
    Root pinned = root_of(array);
    return (LongWork){mutator_block_if_running(), pinned};
}

static inline void long_work_end(const LongWork *work) {
    note_safepoint_chance();
    if (work->blocked) mutator_unblock(work->blocked);
    if (!ref_is_null(root_get(work->array))) gc_unpin(root_get(work->array));
}

#define LONG_WORK_SCOPE(array, size_bytes) SCOPED(long_work_end, LongWork) = long_work_begin(array, size_bytes)
