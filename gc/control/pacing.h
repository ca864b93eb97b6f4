// Keeping a cycle ahead of the program: a thread that allocates too fast does some of the cycle's work.
//
// Invariant: a helping thread never sleeps, and polls between slices.
#pragma once

#include "gc/gc.h"
#include "gc/thread.h"

typedef enum { PACE_IDLE, PACE_MARKING, PACE_EVACUATION, PACE_UPDATING } Pace;

void pacing_begin_cycle(Generation generation, size_t expected_live_bytes);
void pacing_enter(Generation generation, Pace pace);
void pacing_help_if_behind(GcThread *self); // Reaches safepoints.
