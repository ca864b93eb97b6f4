// The collection set: evacuating it and freeing it, and what becomes of the regions that were left out.
//
// Invariant: it holds whole runs whose live objects are marked, and no large object. Once evacuation has ended, each of
// those is forwarded or stays; a run in which one stays is kept. All of this runs on the thread that drives the cycle.
#pragma once

#include "gc/heap/heap.h"

typedef struct {
    RegionList chosen;
    // The other regions in which a young marking has found something alive.
    RegionList still_young, promoted;
} CollectionSet;
EXTERN CollectionSet collection_set;

void collection_set_clear(void);
void collection_set_add(Region *first, Age age_of_copies);
static inline bool collection_set_is_empty(void) { return !collection_set.chosen.count; }
bool collection_set_has_old(void);

// Frees the traced regions in which nothing is live, ages the others, and promotes young ones where they stand. After
// class unloading, which may read dead objects, and after the weak barrier, to which a promoted one would seem alive.
void collection_set_sort_out_the_rest(Generation generation, Age tenuring_age);

void collection_set_evacuate(void);
void collection_set_evacuate_half(void); // For a program that steps through the cycle.
// Once no thread's load barrier is on.
void collection_set_free(void);
