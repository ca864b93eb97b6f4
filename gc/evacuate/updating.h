// Updating the references to objects that have been copied.
//
// Invariant: since Final Mark the program has stored only to-space references. So the stale ones are in copies, in the
// young objects that were marked or were made during marking, and in remembered slots. No other old object is read.
#pragma once

#include "gc/heap/regions.h"

// After evacuation has ended. It also remembers what the objects that have become old refer to.
void update_references(void);
void region_update_references(Region *region); // Of its marked objects, or of their copies.
