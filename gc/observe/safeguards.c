#include "gc/safeguards.h"

#include "gc/heap/regions.h"

READ_MOSTLY Breakage gc_breakage;
AtomicU32 gc_copy_failure_period, gc_copy_count;

void gc_fail_every_nth_copy(uint32_t period) {
    u32_store(&gc_copy_count, 0);
    u32_store(&gc_copy_failure_period, period);
}
