// -XX:+VerifyGC: a walk of everything reachable, with the world stopped, that shares no state with marking.
//
// Invariant: it changes nothing in the heap, so it hides no missing barrier. It ends the process at the first fault,
// naming the invariant, the object and the slot.
#pragma once

typedef enum {
    VERIFY_IDLE,      // Between cycles: no object is forwarded or stays.
    VERIFY_MARKED,    // Whatever is reachable is marked, and its handles areas are claimed.
    VERIFY_EVACUATED, // Whatever is reachable in the collection set is forwarded or stays; no root is stale.
    VERIFY_UPDATED,   // No reference names a forwarded object.
} VerifyStage;

// Does nothing unless the verifier is on. Every thread's roots have been processed for the current epoch.
void verify(VerifyStage stage, const char *when);
