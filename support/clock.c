#include "support/clock.h"

#include <time.h>

static int64_t loaded_at_ns;

static int64_t read_clock_ns(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * NS_PER_SECOND + time.tv_nsec;
}

int64_t clock_now_ns(void) { return read_clock_ns(CLOCK_MONOTONIC); }
int64_t clock_wall_ns(void) { return read_clock_ns(CLOCK_REALTIME); }
int64_t clock_start_ns(void) { return loaded_at_ns; }
int64_t clock_uptime_ns(void) { return clock_now_ns() - loaded_at_ns; }

__attribute__((constructor)) static void note_load_time(void) { loaded_at_ns = clock_now_ns(); }
