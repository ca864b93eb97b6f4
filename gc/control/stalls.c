#include "gc/control/stalls.h"

#include "gc/control/control.h"
#include "gc/control/nursery.h"
#include "gc/evacuate/selection.h"
#include "gc/heap/heap.h"
#include "gc/observe/waits.h"
#include "logging/log.h"
#include "support/clock.h"

enum { LARGE_REQUEST_CYCLES = 3 };

static AtomicU32 stalled_count;

// Tries again whenever memory is freed, until the ticket has been served.
static uintptr_t try_until_served(GcThread *self, size_t size_bytes, Ticket ticket) {
    for (bool is_served = false;; is_served = control_await_memory(&ticket)) {
        uintptr_t start = allocation_try_slow(self, size_bytes);
        if (start || is_served) return start;
    }
}

// For as long as young cycles free memory that other threads take first, or get through the old candidates.
static uintptr_t try_during_young_cycles(GcThread *self, size_t size_bytes) {
    while (nursery_is_in_use() && control_is_running()) {
        size_t garbage_bytes = candidates_garbage_bytes();
        uintptr_t start = try_until_served(self, size_bytes, control_request_young(TRIGGER_ALLOCATION_FAILURE));
        if (start) return start;
        bool has_freed_much = !control_last_outcome(GENERATION_YOUNG).is_poor && size_bytes <= REGION_BYTES;
        if (!has_freed_much && candidates_garbage_bytes() >= garbage_bytes) break;
    }
    return 0;
}

static uintptr_t try_during_cycles(GcThread *self, size_t size_bytes) {
    return try_during_young_cycles(self, size_bytes)
               ?: try_until_served(self, size_bytes, control_old_cycle_under_way())
               ?: (candidates_garbage_bytes() ? try_during_young_cycles(self, size_bytes) : 0)
               ?: try_until_served(self, size_bytes, control_request(TRIGGER_ALLOCATION_FAILURE))
               ?: (candidates_garbage_bytes() ? try_during_young_cycles(self, size_bytes) : 0);
}

static Outcome await_full(Trigger trigger) {
    control_await(control_request(trigger));
    return control_last_full_outcome();
}

static uintptr_t climb_ladder(GcThread *self, size_t size_bytes) {
    bool is_large = size_bytes > REGION_BYTES;
    LOG_INFO(TAGS_GC, "Failed to allocate %s, %zuK", size_bytes > MAX_SMALL_OBJECT_BYTES ? "Shared" : "TLAB",
             (size_bytes + KB - 1) / KB);
    for (int attempt = 1; control_is_running(); attempt++) {
        uintptr_t start = 0;
        if (!control_last_outcome(GENERATION_OLD).is_thrashing) {
            start = try_during_cycles(self, size_bytes);
            if (start) return start;
            // Other threads have taken what the cycle freed, unless it is a run of regions that is lacking.
            if (!control_last_outcome(GENERATION_OLD).is_poor && (!is_large || attempt < LARGE_REQUEST_CYCLES))
                continue;
        }
        Outcome outcome = await_full(TRIGGER_FULL);
        bool is_room_split =
            is_large && outcome.largest_request_bytes < size_bytes && size_bytes <= outcome.available_bytes;
        if (is_room_split && !u32_load(&self->obstacle_count)) outcome = await_full(TRIGGER_FULL_IN_ONE_PIECE);
        if (!outcome.is_thrashing) start = allocation_try_slow(self, size_bytes);
        if (start) return start;
        if (outcome.is_thrashing || outcome.largest_request_bytes < size_bytes) break;
    }
    heap_lend_reserve(true);
    return 0;
}

uintptr_t stall_until_allocated(GcThread *self, size_t size_bytes) {
    u32_add_acq_rel(&stalled_count, 1);
    int64_t start_ns = clock_now_ns();
    uintptr_t start = climb_ladder(self, size_bytes);
    report_wait(WAIT_FOR_MEMORY, self, start_ns);
    u32_add_acq_rel(&stalled_count, -1);
    return start;
}

bool stalls_are_under_way(void) { return u32_load(&stalled_count); }
