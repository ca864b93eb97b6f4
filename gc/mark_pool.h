// Marking work that any thread may take.
//
// Invariant: whatever is marked but not yet scanned is a task here, or with a marker that is counted as busy. So the
// work is done when the pool is empty and no marker is busy.
#pragma once

#include "gc/marks.h"

typedef enum {
    TASK_OBJECT = 0,
    TASK_ARRAY_SLICE = 2, // The rest of an array of references, from the slice whose number is in the high bits.
    TASK_HANDLES = 4,     // A chunk of a handles area, and those after it.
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

void mark_pool_add(const MarkTask *tasks, size_t count);
void mark_pool_add_object(uintptr_t object, Strength strength); // Marks it too. Not if it is null or has that mark.
bool mark_pool_is_empty(void);
// Someone has come for work and found none, so a busy marker should share.
bool mark_pool_is_wanted(void);

// Takes some tasks and counts the caller as busy, or returns 0. With `may_wait`, only once the work is done.
size_t mark_pool_begin_work(MarkTask *tasks, size_t max_count, bool may_wait);
void mark_pool_end_work(void);
