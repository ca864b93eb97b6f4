#include "support/probe.h"

#include "support/atomic.h"
#include "support/clock.h"

#include <sched.h>
#include <time.h>

enum { LONGEST_DELAY_US = 300 };

AtomicByte probes_are_on;

static bool delays;
static uint64_t run_seed;
static AtomicWord thread_count;

void probes_start_delaying(uint64_t seed) {
    run_seed = seed;
    delays = true;
    byte_store(&probes_are_on, true);
}

// Most passes go straight on: a race needs one thread to be late while the other is not.
void probe_race(void) {
    static __thread uint64_t state;
    if (!delays) return;
    if (!state) state = (run_seed + 1) * 0x9e3779b97f4a7c15U + word_add_acq_rel(&thread_count, 1);
    state = state * 6364136223846793005U + 1442695040888963407U;
    unsigned choice = state >> 61;
    if (choice == 0) nanosleep(&(struct timespec){0, (long)(state >> 32) % LONGEST_DELAY_US * NS_PER_US}, NULL);
    if (choice == 1) sched_yield();
}
