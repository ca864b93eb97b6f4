// Delays at the points where threads race, so that a stress run meets the rare orders.
//
// Invariant: each thread's delays follow from the seed and from the order in which threads first come here. The system
// still schedules them, so a seed makes a failure likelier to recur, not certain to.
#pragma once

#include "support/base.h"

EXTERN bool jitter_is_on;

void jitter_start(uint64_t seed); // Before any thread does.
void jitter_slow(void);
// Reaches no safepoint, and may be called under a lock.
static inline void jitter(void) {
    if (UNLIKELY(jitter_is_on)) jitter_slow();
}
