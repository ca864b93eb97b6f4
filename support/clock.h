// Time. Intervals and deadlines use the monotonic clock.
#pragma once

#include "support/base.h"

#define NS_PER_US ((int64_t)1000)
#define NS_PER_MS ((int64_t)1000000)
#define NS_PER_SECOND ((int64_t)1000000000)
#define NO_DEADLINE INT64_MAX

int64_t clock_now_ns(void);
int64_t clock_wall_ns(void);   // Since 1970.
int64_t clock_start_ns(void);  // When the VM was loaded.
int64_t clock_uptime_ns(void); // Since then.
