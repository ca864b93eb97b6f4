// Forces the race that the rendezvous is for: a thread that walks the CLD graph is slow, just as it steps on a dead
// CLD.
//
// Invariant: there is one such reader at a time. It does not poll, so no safepoint or handshake ends while it stands.
#pragma once

#include "classloading/cld.h"

// The collector is held before unloading. Steps on the dead CLD, lets the collector go on, and stands there for so long
// after the rendezvous has begun. Then reads the CLD's name, and returns when the collector is held before Purge.
void slow_reader_linger(const Cld *dead, int64_t duration_ns, Text *name);

// For the thread that unloads.
void slow_reader_hurry(void);       // Somebody now waits for it.
const Cld *slow_reader_place(void); // NULL if there is no reader.
