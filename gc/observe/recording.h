// What the collector tells the recorder about the heap: its use, and a map of its regions.
//
// Invariant: the map is made outside pauses, since that takes time for each region.
#pragma once

#include "logging/phase_list.h"
#include "logging/recorder.h"

// For the thread that drives the cycle. They do nothing while the recorder is off.
void recording_begin_cycle(uint64_t number, const char *cause, bool is_young);
void recording_end_step(Phase phase);
