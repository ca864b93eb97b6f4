// Probes: the one way in which the core lets itself be observed. Skip them when you read an algorithm.
//
// PROBE(copied, object, copy) calls probe_copied(object, copy), which its folder's probes.h declares. That may record
// the event, delay the thread, or hold the collector for a program that steps through a cycle.
//
// Invariant: a probe changes no outcome, only when things happen. While nobody observes, it costs a load and a branch.
#pragma once

#include "support/atomic.h"

EXTERN AtomicByte probes_are_on; // From the first observer on, for good.
#define PROBE(event, ...) (UNLIKELY(byte_load(&probes_are_on)) ? probe_##event(__VA_ARGS__) : (void)0)

// Threads race here. Under -XX:+StressClassUnloading the thread may be delayed, so that a run meets the rare orders. It
// reaches no safepoint, and may be called under a lock.
void probe_race(void);
// Call before any thread starts. Each thread's delays follow from the seed, but the system still schedules the threads:
// a seed makes a failure likelier to recur, not certain to.
void probes_start_delaying(uint64_t seed);
