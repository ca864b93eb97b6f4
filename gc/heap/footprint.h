// The heap's memory: asking the system for it ahead of a program that grows, and giving back what lies idle.
//
// Invariant: neither is needed for the heap to work.
#pragma once

#include "support/base.h"

// If the next region has no memory yet, gets that while blocked: no pause can begin while a thread is in a page fault.
void footprint_prepare_allocation(void);
void footprint_note_allocation(void); // Never reaches a safepoint.
// For the thread that drives the cycle. True if there will soon be more to give back.
bool footprint_shrink(void);
