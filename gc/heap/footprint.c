#include "gc/heap/footprint.h"

#include "gc/heap/remembered.h"
#include "gc/heap/workers.h"
#include "support/clock.h"
#include "support/lock.h"
#include "support/service_thread.h"

#include <sys/mman.h>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23 // Since Linux 5.14. An older kernel refuses, and the program takes the faults itself.
#endif

enum { IDLE_SECONDS = 3, LEAD_FRACTION = 8 };
static const size_t HUGE_PAGE_BYTES = 2 * MB;
static const size_t MAX_LEAD_BYTES = 16 * MB;

static Lock lock = LOCK_INITIALIZER(RANK_LEAF);
static Condition lead_wanted;
static bool has_thread;
static AtomicByte is_wanted;

// The system clears a huge page as it is first touched, which can hold a thread up for milliseconds. So a heap that is
// large enough not to notice keeps some free regions committed.
//
// While a cycle runs on a machine with two processors, a third busy thread would hold up the program for longer.
static bool lacks_lead(void) {
    if (byte_load(&gc_barriers) && workers_processor_count() <= 2) return false;
    size_t occupied_bytes = heap_occupied_bytes();
    size_t lead_bytes = align_down(MIN(occupied_bytes / LEAD_FRACTION, MAX_LEAD_BYTES), 2 * HUGE_PAGE_BYTES);
    return lead_bytes && heap_committed_bytes() < MIN(occupied_bytes + lead_bytes, gc_config.max_bytes);
}

static bool try_commit_next(void) {
    Extent extent = heap_commit_next(HUGE_PAGE_BYTES);
    madvise((void *)extent.start, extent.size_bytes, MADV_POPULATE_WRITE);
    return extent.size_bytes;
}

void footprint_prepare_allocation(void) {
    size_t occupied_bytes = heap_occupied_bytes();
    if (occupied_bytes < 2 * HUGE_PAGE_BYTES || heap_committed_bytes() > occupied_bytes) return;
    BLOCKED_SCOPE(current_mutator);
    try_commit_next();
}

static void *commit_ahead(void *argument) {
    for (;;) {
        while (lacks_lead() && try_commit_next()) continue;
        LOCKED_SCOPE(&lock);
        byte_store(&is_wanted, false);
        while (!byte_load(&is_wanted)) condition_wait(&lead_wanted, &lock);
    }
    return NULL;
}

void footprint_note_allocation(void) {
    if (byte_load(&is_wanted) || !lacks_lead()) return;
    LOCKED_SCOPE(&lock);
    byte_store(&is_wanted, true);
    if (!has_thread) has_thread = !service_thread_start("GC Committer", SERVICE_STACK_BYTES, commit_ahead, NULL);
    condition_signal(&lead_wanted);
}

// It looks at every region, which is too much to do after each young cycle.
bool footprint_shrink(void) {
    static int64_t next_look_ns;
    if (clock_now_ns() < next_look_ns) return true;
    next_look_ns = clock_now_ns() + NS_PER_SECOND / 2;
    RegionList idle = {0};
    bool has_more = heap_take_idle(IDLE_SECONDS, &idle);
    for (size_t start = 0, count; start < idle.count; start += count) {
        Region *first = idle.items[start];
        for (count = 1; start + count < idle.count && idle.items[start + count] == first + count;) count++;
        marks_uncommit(first, count);
        remembered_uncommit(first, count);
        heap_return_idle(first, count, !madvise((void *)region_bottom(first), count * REGION_BYTES, MADV_DONTNEED));
    }
    VECTOR_FREE(&idle);
    return has_more;
}
