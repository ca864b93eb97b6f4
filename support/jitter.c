#include "support/jitter.h"

#include "support/atomic.h"
#include "support/clock.h"

#include <sched.h>
#include <time.h>

enum { LONGEST_DELAY_US = 300 };

bool jitter_is_on;
static uint64_t run_seed;
static AtomicWord thread_count;

void jitter_start(uint64_t seed) {
    run_seed = seed;
    jitter_is_on = true;
}

// Most passes go straight on: a race needs one thread to be late while the other is not.
void jitter_slow(void) {
    static __thread uint64_t state;
    if (!state) state = (run_seed + 1) * 0x9e3779b97f4a7c15U + word_add_acq_rel(&thread_count, 1);
    state = state * 6364136223846793005U + 1442695040888963407U;
    unsigned choice = state >> 61;
    if (choice == 0) nanosleep(&(struct timespec){0, (long)(state >> 32) % LONGEST_DELAY_US * NS_PER_US}, NULL);
    if (choice == 1) sched_yield();
}
