// What support/ needs from a later folder. Bound at link time.
#pragma once

#include "support/mutator.h"

// Runs on a mutator that the world was stopped around, before it touches the heap or runs a handshake's action.
void support_host_resume(Mutator *self);
