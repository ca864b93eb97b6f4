#include "gc/stalls.h"

#include "gc/control.h"
#include "gc/heap.h"
#include "logging/log.h"

enum { LARGE_REQUEST_CYCLES = 3 };

static AtomicU32 stalled_count;

// Tries again whenever memory is freed, until a whole cycle has run.
static uintptr_t try_during_cycle(GcThread *self, size_t size_bytes) {
    Ticket ticket = control_request(TRIGGER_ALLOCATION_FAILURE);
    for (bool is_served = false;; is_served = control_await_memory(&ticket)) {
        uintptr_t start = allocation_try_slow(self, size_bytes);
        if (start || is_served) return start;
    }
}

static uintptr_t climb_ladder(GcThread *self, size_t size_bytes) {
    bool is_large = size_bytes > MAX_SMALL_OBJECT_BYTES;
    LOG_INFO(TAGS_GC, "Failed to allocate %s, %zuK", is_large ? "Shared" : "TLAB", (size_bytes + KB - 1) / KB);
    for (int attempt = 1; control_is_running(); attempt++) {
        uintptr_t start = 0;
        if (!control_last_outcome(false).is_thrashing) {
            start = try_during_cycle(self, size_bytes);
            if (start) return start;
            // Other threads have taken what the cycle freed, unless it is a run of regions that is lacking.
            if (!control_last_outcome(false).is_poor && (!is_large || attempt < LARGE_REQUEST_CYCLES)) continue;
        }
        control_await(control_request(TRIGGER_FULL));
        Outcome outcome = control_last_outcome(true);
        if (!outcome.is_thrashing) start = allocation_try_slow(self, size_bytes);
        if (start) return start;
        if (outcome.is_thrashing || outcome.largest_request_bytes < size_bytes) break;
    }
    heap_lend_reserve(true);
    return 0;
}

uintptr_t stall_until_allocated(GcThread *self, size_t size_bytes) {
    u32_add_acq_rel(&stalled_count, 1);
    uintptr_t start = climb_ladder(self, size_bytes);
    u32_add_acq_rel(&stalled_count, -1);
    return start;
}

bool stalls_are_under_way(void) { return u32_load(&stalled_count); }
