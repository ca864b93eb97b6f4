// Updating the references to objects that have been copied.
//
// Invariant: since Final Mark the program has stored only to-space references. So the stale ones are in marked objects,
// in their copies, and in objects that were made during marking.
#pragma once

#include "gc/regions.h"

bool region_needs_updating(Region *region);
void region_update_references(Region *region); // After evacuation has ended.
