#include "gc/mark/snapshot.h"

#include "gc/machine_barriers.h"
#include "gc/mark/closing.h"
#include "gc/mark/mark_pool.h"
#include "gc/probes.h"
#include "gc/safeguards.h"
#include "support/memory.h"

// Both markings may be under way. Each takes the objects that it traces.
static size_t mark_logged(const GcThread *thread, Generation generation) {
    MarkBatch batch = {.generation = generation};
    for (const uint32_t *entry = thread->marking_top; entry < thread->marking_bottom + SNAPSHOT_BUFFER_ENTRIES; entry++)
        mark_batch_add(&batch, address_expand(*entry));
    mark_batch_flush(&batch);
    return batch.total_count;
}

void snapshot_flush(GcThread *thread) {
    if (!thread->marking_bottom || thread->marking_top == thread->marking_bottom + SNAPSHOT_BUFFER_ENTRIES) return;
    if (safeguard_is_off(SAFEGUARD_MARKING_BARRIER))
        thread->marking_top = thread->marking_bottom + SNAPSHOT_BUFFER_ENTRIES;
    PROBE(buffer_filled, thread);
    size_t marked_count = 0;
    for (Generation generation = 0; generation < GENERATION_COUNT; generation++)
        if (gc_epochs.is_marking[generation]) marked_count += mark_logged(thread, generation);
    thread->marking_top = thread->marking_bottom + SNAPSHOT_BUFFER_ENTRIES;
    PROBE(buffer_drained, thread);
    if (marked_count) closing_detain(&thread->mutator);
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

void snapshot_keep_alive(uintptr_t address) {
    if (LIKELY(current_mutator)) {
        log_in_buffer(CONTAINER_OF(current_mutator, GcThread, mutator), address);
        return;
    }
    for (Generation generation = 0; generation < GENERATION_COUNT; generation++)
        if (gc_epochs.is_marking[generation]) mark_pool_add_object(generation, address, STRENGTH_STRONG);
}
