// Running parts of a test on other mutators. The caller is one too, and is blocked meanwhile.
#pragma once

#include "gc/gc.h"

#include <sched.h>

// ThreadSanitizer keeps a clock for each word that is released, so a test of many objects takes it minutes. One whose
// point is its size is left to the other builds, with `.disabled`.
#ifdef __SANITIZE_THREAD__
enum { SANITIZES_THREADS = 1 };
#else
enum { SANITIZES_THREADS = 0 };
#endif

// Runs `body` on each of `count` new threads, and waits for them.
void host_run_threads(unsigned count, void (*body)(unsigned index));

// Has one new thread publish, and afterwards another read. ThreadSanitizer does not see what makes the reader wait, so
// it reports any release or acquire that is missing. Neither polls while it waits, so no cycle may be moving.
void publish_then_read(void (*publish)(void), void (*read)(void));

// From the test's host.
void host_attach(void);
void host_detach(void);

// For a collector that runs cycles back to back.
static inline void await_cycle_after(uint64_t cycle_count) {
    BLOCKED_SCOPE_IF_RUNNING();
    while (gc_usage().cycle_count <= cycle_count) sched_yield();
}
