// Making marking end, whatever the program does.
//
// A thread that reads a weak reference brings its referent back to life, and all that it reaches must then be traced.
// If threads do that all the time, every Final Mark finds more work than a pause may do. So after two such pauses,
// marking "closes": a thread that brings new work waits at its next poll until marking has ended. The others run on.
//
// Invariant: while marking closes, each Final Mark that fails leaves fewer threads that can make the next one fail.
// tests/models/marking.pml checks that.
#pragma once

#include "support/mutator.h"

void closing_begin(void);
bool closing_has_begun(void);
// Called for a thread that has added to the marking work, and for a new thread, which might. It may be NULL.
void closing_detain(Mutator *mutator);
void closing_end(void); // In the pause that ends marking.
