#include "support/clock.h"
#include "support/futex.h"
#include "support/mutator_protocol.h"

// A pause is shorter than the time that the kernel takes to wake a thread.
static const int64_t SPIN_NS = 30 * NS_PER_US;

void event_await(Event *event, uint32_t seen) {
    for (int64_t deadline_ns = clock_now_ns() + SPIN_NS; clock_now_ns() < deadline_ns; spin_pause())
        if (event_read(event) != seen) return;
    u32_add_acq_rel(&event->sleeper_count, 1);
    // The kernel reads the count again, so an advance that missed the sleeper is not lost.
    futex_wait(&event->count, seen, NO_DEADLINE);
    u32_add_acq_rel(&event->sleeper_count, -1);
}

void event_advance(Event *event) {
    u32_add_acq_rel(&event->count, 1);
    fence_full();
    if (u32_load(&event->sleeper_count)) futex_wake_all(&event->count);
}
