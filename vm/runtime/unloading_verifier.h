// -XX:+VerifyGC for class unloading: the pointers between metadata, which the heap verifier cannot see.
//
// Invariant: it changes nothing, and ends the process at the first fault. It runs on the thread that drives the cycle.
#pragma once

void verify_before_unlinking(void); // No live loader's dictionary names a dead class (hazard 28).
void verify_before_purging(void);   // The slow reader, if there is one, has left what was unlinked.
