// Marking work that any thread may take. Each generation has a pool of its own.
//
// Invariant: whatever is marked but not yet scanned is a task here, or with a marker that is counted as busy. So the
// work is done when the pool is empty and no marker is busy.
#pragma once

#include "gc/heap/marks.h"

typedef enum {
    TASK_OBJECT = 0,
    TASK_ARRAY_SLICE = 2, // The rest of an array of references, from the slice whose number is in the high bits.
    TASK_HANDLES = 4,     // A chunk of a handles area, and those after it.
    TASK_REMEMBERED = 6,  // The slots of one old region that were remembered at Init Mark.
} TaskKind;

// An address, with a TaskKind and a Strength in its three free bits.
typedef struct {
    uintptr_t bits;
} MarkTask;

enum { TASK_SLICE_SHIFT = 40 };

static inline MarkTask task_for_object(uintptr_t object, Strength strength) { return (MarkTask){object | strength}; }
static inline MarkTask task_for_slice(uintptr_t array, size_t slice, Strength strength) {
    return (MarkTask){slice << TASK_SLICE_SHIFT | array | TASK_ARRAY_SLICE | strength};
}
static inline MarkTask task_for_handles(const void *chunk, Strength strength) {
    return (MarkTask){(uintptr_t)chunk | TASK_HANDLES | strength};
}
static inline TaskKind task_kind(MarkTask task) { return (TaskKind)(task.bits & 6); }
static inline Strength task_strength(MarkTask task) { return (Strength)(task.bits & 1); }
static inline uintptr_t task_address(MarkTask task) { return task.bits & ~(uintptr_t)7; }

void mark_pool_add(Generation generation, const MarkTask *tasks, size_t count);
// Marks it too. Not if it is null, or has that mark, or needs none.
void mark_pool_add_object(Generation generation, uintptr_t object, Strength strength);

// Many objects, with the pool's lock taken once for each hundred or so. It starts as zeroes, but for the generation.
typedef struct {
    Generation generation;
    size_t count, total_count;
    MarkTask tasks[128];
} MarkBatch;
void mark_batch_add(MarkBatch *batch, uintptr_t object); // Strongly, as mark_pool_add_object() does.
void mark_batch_flush(MarkBatch *batch);

bool mark_pool_is_empty(Generation generation);
// Someone has come for work and found none, so a busy marker should share.
bool mark_pool_is_wanted(Generation generation);

// Takes some tasks and counts the caller as busy, or returns 0. With `may_wait`, only once the work is done.
size_t mark_pool_begin_work(Generation generation, MarkTask *tasks, size_t max_count, bool may_wait);
void mark_pool_end_work(Generation generation);
