// Time. Intervals and deadlines use the monotonic clock.
#pragma once

#include "support/base.h"

#define NS_PER_US ((int64_t)1000)
#define NS_PER_MS ((int64_t)1000000)
#define NS_PER_SECOND ((int64_t)1000000000)
#define NO_DEADLINE INT64_MAX

// For futex_wait() alone, a deadline may be on the wall clock, and then moves when that is set. It is kept negative.
static inline int64_t deadline_on_wall_clock(int64_t wall_ns) { return -wall_ns; }

int64_t clock_now_ns(void);
int64_t clock_wall_ns(void);   // Since 1970.
int64_t clock_start_ns(void);  // When the VM was loaded.
int64_t clock_uptime_ns(void); // Since then.
