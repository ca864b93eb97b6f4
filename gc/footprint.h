// The heap's memory: asking the system for it ahead of a program that grows, and giving back what lies idle.
//
// Invariant: neither is needed for the heap to work, and neither happens on a thread of the program.
#pragma once

#include "support/base.h"

void footprint_note_allocation(void); // Never reaches a safepoint.
// For the thread that drives the cycle. True if there will soon be more to give back.
bool footprint_shrink(void);
