#include "gc/allocation.h"

#include "gc/control/heuristics.h"
#include "gc/control/pacing.h"
#include "gc/control/stalls.h"
#include "gc/heap/footprint.h"
#include "gc/heap/heap.h"
#include "gc/heap/obstacles.h"

#include <string.h>

enum {
    MIN_BUFFER_BYTES = 2 * KB,
    MAX_BUFFER_BYTES = 128 * KB,
    MAX_WASTE_FRACTION = 32, // A buffer with more than this part left is kept, and the object goes elsewhere.
};

// Updating reads what was made during marking from end to end, and knows a gap by its zeroes.
void allocation_retire_buffer(GcThread *thread) {
    word_store(&thread->allocated_bytes, gc_thread_allocated_bytes(thread));
    bool will_be_read = thread->buffer_limit && gc_epochs.marking[gc_epochs.generation] ==
                                                    word_load(&region_of(thread->buffer_limit - 1)->epoch);
    if (will_be_read) memset((void *)thread->buffer_end, 0, thread->buffer_limit - thread->buffer_end);
    thread->buffer_top = thread->buffer_end = thread->buffer_limit = 0;
}

static void count_allocated(GcThread *self, size_t size_bytes) {
    word_store(&self->allocated_bytes, word_load(&self->allocated_bytes) + size_bytes);
}

// Zeroing may take long, so the thread blocks for it. The run turns new only afterwards, in whatever epoch that is.
static uintptr_t try_allocate_large(GcThread *self, size_t size_bytes) {
    Region *first = heap_try_take_run(size_bytes);
    if (!first) return 0;
    obstacle_begin();
    mutator_block(&self->mutator);
    for (size_t i = 0; i < regions_for(size_bytes); i++)
        if (first[i].is_dirty)
            memset((void *)region_bottom(&first[i]), 0, MIN(size_bytes - i * REGION_BYTES, REGION_BYTES));
    mutator_unblock(&self->mutator);
    heap_publish_run(first, size_bytes);
    obstacle_end();
    count_allocated(self, size_bytes);
    return region_bottom(first);
}

static uintptr_t try_allocate_alone(GcThread *self, size_t size_bytes) {
    Extent extent = heap_try_carve(AGE_NEW, size_bytes, size_bytes);
    if (extent.start && !extent.is_zeroed) memset((void *)extent.start, 0, size_bytes);
    count_allocated(self, extent.size_bytes);
    return extent.start;
}

// The buffer is zeroed a step at a time, while compiled code fetches the next step into the cache as it allocates.
// Zeroing all of it at once would have the thread wait for memory with nothing else to do.
static uintptr_t try_allocate_in_buffer(GcThread *self, size_t size_bytes) {
    uintptr_t start = self->buffer_top;
    if (size_bytes > self->buffer_limit - start) return 0;
    uintptr_t end = MIN(MAX(start + size_bytes, self->buffer_end + ZEROING_STEP_BYTES), self->buffer_limit);
    memset((void *)self->buffer_end, 0, end - self->buffer_end);
    self->buffer_end = end;
    self->buffer_top = start + size_bytes;
    return start;
}

static void adopt_buffer(GcThread *self, Extent buffer) {
    allocation_retire_buffer(self);
    count_allocated(self, buffer.size_bytes);
    self->buffer_top = buffer.start;
    self->buffer_limit = buffer.start + buffer.size_bytes;
    self->buffer_end = buffer.is_zeroed ? self->buffer_limit : buffer.start;
}

uintptr_t allocation_try_slow(GcThread *self, size_t size_bytes) {
    if (size_bytes > MAX_MEDIUM_OBJECT_BYTES) return try_allocate_large(self, size_bytes);
    if (size_bytes > MAX_SMALL_OBJECT_BYTES) return try_allocate_alone(self, size_bytes);
    size_t buffer_bytes = align_up(MAX(self->next_buffer_bytes, MIN_BUFFER_BYTES), OBJECT_ALIGNMENT);
    if (self->buffer_limit - self->buffer_top > buffer_bytes / MAX_WASTE_FRACTION + self->refused_bytes) {
        // Each refusal raises the tolerance, so that a buffer cannot stay in the way for ever.
        self->refused_bytes += OBJECT_ALIGNMENT * 8;
        return try_allocate_alone(self, size_bytes);
    }
    Extent buffer = heap_try_carve(AGE_NEW, size_bytes, buffer_bytes);
    if (!buffer.start) return 0;
    adopt_buffer(self, buffer);
    self->refused_bytes = 0;
    self->next_buffer_bytes = MIN(2 * buffer_bytes, MAX_BUFFER_BYTES);
    return try_allocate_in_buffer(self, size_bytes);
}

uintptr_t gc_allocate_slow(GcThread *self, size_t size_bytes) {
    ASSERT(size_bytes && size_bytes % OBJECT_ALIGNMENT == 0, "an object cannot have %zu bytes", size_bytes);
    mutator_poll(&self->mutator);
    uintptr_t start = size_bytes <= MAX_SMALL_OBJECT_BYTES ? try_allocate_in_buffer(self, size_bytes) : 0;
    if (LIKELY(start)) return start;
    if (size_bytes > gc_config.max_bytes) {
        gc_collect(GC_CAUSE_IMPOSSIBLE_REQUEST);
        return 0;
    }
    pacing_help_if_behind(self);
    footprint_prepare_allocation();
    start = allocation_try_slow(self, size_bytes);
    if (!start) return stall_until_allocated(self, size_bytes);
    heuristics_note_allocation();
    footprint_note_allocation();
    return start;
}

bool gc_try_borrow_buffer(GcThread *self, size_t size_bytes) {
    Extent buffer = heap_try_carve(AGE_NEW + 1, size_bytes, size_bytes);
    if (!buffer.start) return false;
    memset((void *)buffer.start, 0, size_bytes);
    adopt_buffer(self, (Extent){buffer.start, size_bytes, .is_zeroed = true});
    return true;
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
