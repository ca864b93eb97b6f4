// Allocating objects.
//
// Invariant: an object is zeroed and has its header and its size before its Ref is returned. Every function here can
// reach a safepoint, and returns null only after a full collection has failed to make room.
#pragma once

#include "gc/object.h"
#include "gc/thread.h"

enum { ZEROING_STEP_BYTES = 8 * KB };

uintptr_t gc_allocate_slow(GcThread *self, size_t size_bytes);

ALWAYS_INLINE Ref gc_allocate(GcThread *self, ClassId id, size_t size_bytes);
Ref gc_allocate_array(GcThread *self, ClassId id, int32_t length);
Ref gc_allocate_mirror(GcThread *self, ClassId id, uint32_t size_bytes, uint32_t static_ref_count, HandleArea *area);
// For an object that the program has made already, as far as it knows: gives the thread a buffer of this size out of
// the regions that are kept for copies. False if even those are used up. Never reaches a safepoint.
bool gc_try_borrow_buffer(GcThread *self, size_t size_bytes);
// The fast path alone: null if the buffer has no room. Never reaches a safepoint.
ALWAYS_INLINE Ref gc_try_allocate(GcThread *self, ClassId id, size_t size_bytes) {
    uintptr_t start = self->buffer_top;
    if (UNLIKELY(size_bytes > self->buffer_end - start)) return NULL_REF;
    self->buffer_top = start + size_bytes;
    *(uint64_t *)start = (uint64_t)id << 32;
    return root_get((Root){start});
}

ALWAYS_INLINE Ref gc_allocate(GcThread *self, ClassId id, size_t size_bytes) {
    note_safepoint_chance();
    Ref object = gc_try_allocate(self, id, size_bytes);
    if (LIKELY(!ref_is_null(object))) return object;
    uintptr_t start = gc_allocate_slow(self, size_bytes);
    if (start) *(uint64_t *)start = (uint64_t)id << 32;
    return root_get((Root){start});
}
