#include "gc/allocation.h"

#include "gc/footprint.h"
#include "gc/heap.h"
#include "gc/heuristics.h"
#include "gc/pacing.h"
#include "gc/stalls.h"

#include <string.h>

enum {
    MIN_BUFFER_BYTES = 2 * KB,
    MAX_BUFFER_BYTES = 64 * KB, // Zeroing one leaves it in the cache.
    MAX_WASTE_FRACTION = 32,    // A buffer with more than this part left is kept, and the object goes elsewhere.
};

void allocation_retire_buffer(GcThread *thread) {
    word_store(&thread->allocated_bytes, gc_thread_allocated_bytes(thread));
    thread->buffer_top = thread->buffer_end = 0;
}

static void count_allocated(GcThread *self, size_t size_bytes) {
    word_store(&self->allocated_bytes, word_load(&self->allocated_bytes) + size_bytes);
}

// Zeroing may take long, so the thread blocks for it. The run turns new only afterwards, in whatever epoch that is.
static uintptr_t try_allocate_large(GcThread *self, size_t size_bytes) {
    Region *first = heap_try_take_run(size_bytes);
    if (!first) return 0;
    mutator_block(&self->mutator);
    for (size_t i = 0; i < regions_for(size_bytes); i++)
        if (first[i].is_dirty)
            memset((void *)region_bottom(&first[i]), 0, MIN(size_bytes - i * REGION_BYTES, REGION_BYTES));
    mutator_unblock(&self->mutator);
    heap_publish_run(first, size_bytes);
    count_allocated(self, size_bytes);
    return region_bottom(first);
}

static Extent try_carve_zeroed(GcThread *self, size_t min_bytes, size_t wanted_bytes) {
    Extent extent = heap_try_carve(FOR_PROGRAM, min_bytes, wanted_bytes);
    if (extent.start && !extent.is_zeroed) memset((void *)extent.start, 0, extent.size_bytes);
    count_allocated(self, extent.size_bytes);
    return extent;
}

uintptr_t allocation_try_slow(GcThread *self, size_t size_bytes) {
    if (size_bytes > MAX_SMALL_OBJECT_BYTES) return try_allocate_large(self, size_bytes);
    size_t buffer_bytes = align_up(MAX(self->next_buffer_bytes, MIN_BUFFER_BYTES), OBJECT_ALIGNMENT);
    if (self->buffer_end - self->buffer_top > buffer_bytes / MAX_WASTE_FRACTION) {
        // Each refusal raises the tolerance, so that a buffer cannot stay in the way for ever.
        self->buffer_end -= OBJECT_ALIGNMENT * 8;
        count_allocated(self, -(size_t)OBJECT_ALIGNMENT * 8);
        return try_carve_zeroed(self, size_bytes, size_bytes).start;
    }
    Extent buffer = try_carve_zeroed(self, size_bytes, buffer_bytes);
    if (!buffer.start) return 0;
    allocation_retire_buffer(self);
    self->buffer_top = buffer.start + size_bytes;
    self->buffer_end = buffer.start + buffer.size_bytes;
    self->next_buffer_bytes = MIN(2 * buffer_bytes, MAX_BUFFER_BYTES);
    return buffer.start;
}

uintptr_t gc_allocate_slow(GcThread *self, size_t size_bytes) {
    ASSERT(size_bytes && size_bytes % OBJECT_ALIGNMENT == 0, "an object cannot have %zu bytes", size_bytes);
    mutator_poll(&self->mutator);
    if (size_bytes > gc_config.max_bytes) return 0; // No collection could make room.
    pacing_help_if_behind(self);
    uintptr_t start = allocation_try_slow(self, size_bytes);
    if (!start) return stall_until_allocated(self, size_bytes);
    heuristics_note_allocation();
    footprint_note_allocation();
    return start;
}

Ref gc_allocate_array(GcThread *self, ClassId id, int32_t length) {
    ASSERT(length >= 0, "an array cannot have length %d", length);
    Ref array = gc_allocate(self, id, array_size_bytes(gc_shapes[id].element_shift, (size_t)length));
    if (!ref_is_null(array)) *(int32_t *)ref_data(array, ARRAY_LENGTH_OFFSET) = length;
    return array;
}

Ref gc_allocate_mirror(GcThread *self, ClassId id, uint32_t size_bytes, uint32_t static_ref_count, HandleArea *area) {
    uint32_t aligned_bytes = (uint32_t)align_up(size_bytes, OBJECT_ALIGNMENT);
    Ref mirror = gc_allocate(self, id, aligned_bytes);
    if (ref_is_null(mirror)) return mirror;
    *(HandleArea **)ref_data(mirror, AREA_OFFSET) = area;
    *(uint32_t *)ref_data(mirror, MIRROR_SIZE_OFFSET) = aligned_bytes;
    *(uint32_t *)ref_data(mirror, MIRROR_REF_COUNT_OFFSET) = static_ref_count;
    return mirror;
}
