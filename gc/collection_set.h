// The collection set: choosing it, evacuating it, updating the references into it, and freeing it.
//
// Invariant: it holds old regions of small objects only. Once evacuation has ended, each live object in it is
// forwarded or stays; a region in which one stays is kept. All of this runs on the thread that drives the cycle.
#pragma once

#include "gc/heap.h"

// From the live bytes found so far. Unless memory `is_wanted`, it is left empty if it would not repay the updating.
void collection_set_choose(bool is_wanted);
bool collection_set_is_empty(void);
void collection_set_evacuate(void);
void collection_set_update_references(void);
// Once no thread's load barrier is on.
void collection_set_free(void);

// Frees the old regions in which nothing is live. After class unloading, which may read dead objects.
void free_dead_regions(void);
