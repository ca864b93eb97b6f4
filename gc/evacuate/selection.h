// The policy that chooses the collection set, from the live bytes that marking has counted so far.
//
// Old marking does not evacuate all that is worth it at once, which might take longer than the nursery lasts, and more
// room than there is. It lists candidates, and each cycle from then on takes a portion of them.
//
// Invariant: a listed run has the trait REGION_CANDIDATE, and keeps its marks, until it is evacuated or forgotten. All
// of this runs on the thread that drives the cycle.
#pragma once

#include "gc/heap/heap.h"

typedef enum { PORTION_NONE, PORTION_SOME, PORTION_ALL } Portion;

// Unless memory `is_wanted`, they choose nothing that would not repay the updating. Each may be called again, if
// marking has had to go on.
void selection_choose_old(bool is_wanted, Portion portion);
void selection_choose_young(bool is_wanted, Age tenuring_age);
bool run_is_sparse(const Region *first); // Whether a young run is worth copying.

// What the last choice saw.
typedef struct {
    size_t used_bytes, live_bytes;
} Survival;
typedef struct {
    Survival of_new, of_aged; // By whether the region had survived a cycle before.
    bool found_old_garbage;   // Enough to evacuate, whether or not the regions were candidates.
} Findings;
Findings selection_findings(void);

void candidates_settle(void); // After an old Final Mark: only the listed runs stay candidates.
void candidates_drop_evacuated(void);
void candidates_forget(void);
size_t candidates_garbage_bytes(void); // Zero if there are none. Any thread may ask.
