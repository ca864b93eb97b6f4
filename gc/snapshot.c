#include "gc/snapshot.h"

#include "gc/machine_barriers.h"
#include "gc/mark_pool.h"
#include "gc/safeguards.h"
#include "gc/watch.h"
#include "support/memory.h"

void snapshot_flush(GcThread *thread) {
    if (!thread->marking_bottom) return;
    if (safeguard_is_off(SAFEGUARD_MARKING_BARRIER))
        thread->marking_top = thread->marking_bottom + SNAPSHOT_BUFFER_ENTRIES;
    WATCH(watch_buffer_filled(thread));
    MarkTask tasks[SNAPSHOT_BUFFER_ENTRIES];
    size_t count = 0;
    for (; thread->marking_top < thread->marking_bottom + SNAPSHOT_BUFFER_ENTRIES; thread->marking_top++) {
        uintptr_t object = address_expand(*thread->marking_top);
        if (object && marks_try_set(object, STRENGTH_STRONG)) tasks[count++] = task_for_object(object, STRENGTH_STRONG);
    }
    WATCH(watch_buffer_drained(thread));
    mark_pool_add(tasks, count);
}

void gc_log_slow(GcThread *thread, uint32_t overwritten) {
    snapshot_flush(thread);
    if (!thread->marking_bottom) thread->marking_bottom = NEW_ARRAY(uint32_t, SNAPSHOT_BUFFER_ENTRIES);
    thread->marking_top = thread->marking_bottom + SNAPSHOT_BUFFER_ENTRIES;
    *--thread->marking_top = overwritten;
}

static void log_in_buffer(GcThread *thread, uintptr_t address) {
    if (!address) return;
    if (UNLIKELY(thread->marking_top == thread->marking_bottom))
        gc_log_slow(thread, address_compress(address));
    else
        *--thread->marking_top = address_compress(address);
}

static void mark_at_once(uintptr_t address) { mark_pool_add_object(address, STRENGTH_STRONG); }

void snapshot_keep_alive(uintptr_t address) {
    if (LIKELY(current_mutator))
        log_in_buffer(CONTAINER_OF(current_mutator, GcThread, mutator), address);
    else
        mark_at_once(address);
}

void snapshot_log_root(GcThread *thread, uintptr_t address) {
    if (safeguard_is_off(SAFEGUARD_MARKING_BARRIER))
        mark_at_once(address);
    else
        log_in_buffer(thread, address);
}

bool snapshot_has_logged(const GcThread *thread, uintptr_t address) {
    if (!thread->marking_bottom || safeguard_is_off(SAFEGUARD_MARKING_BARRIER)) return false;
    for (const uint32_t *entry = thread->marking_top; entry < thread->marking_bottom + SNAPSHOT_BUFFER_ENTRIES; entry++)
        if (address_expand(*entry) == address) return true;
    return false;
}
