// Copying one object. The program, in its load barrier, and the collector run the same code.
#include "gc/heap/heap.h"
#include "gc/heap/marks.h"
#include "gc/heap/tracing.h"
#include "gc/probes.h"
#include "gc/safeguards.h"

#include <string.h>

enum {
    MIN_BUFFER_BYTES = 2 * KB,
    MAX_BUFFER_BYTES = 32 * KB,
    MAX_BUFFERED_OBJECT_BYTES = 1 * KB,
    PREFETCH_BYTES = 512
};

#ifdef __SANITIZE_THREAD__ // It does not know that memcpy() may read what changes, if the result goes unused.
enum { MAX_LOOP_COPY_BYTES = MAX_MEDIUM_OBJECT_BYTES };
#else
enum { MAX_LOOP_COPY_BYTES = 128 };
#endif

// Nobody retires one: when its epoch has passed it is simply not used. Copies are found by their originals (hazard 10).
typedef struct {
    uintptr_t top, end;
    uint64_t epoch;
    size_t size_bytes;
} CopyBuffer;
static __thread CopyBuffer buffers[AGE_OLD + 1];

static bool try_refill(CopyBuffer *buffer, Age age, size_t min_bytes) {
    size_t grown_bytes = extent_is_usable(age, buffer->epoch) ? MIN(2 * buffer->size_bytes, MAX_BUFFER_BYTES) : 0;
    Extent extent = heap_try_carve(age, min_bytes, MAX(grown_bytes, MIN_BUFFER_BYTES));
    *buffer = (CopyBuffer){extent.start, extent.start + extent.size_bytes, gc_epochs.current,
                           MAX(grown_bytes, MIN_BUFFER_BYTES)};
    return extent.start;
}

static uintptr_t try_allocate_copy(CopyBuffer *buffer, Age age, size_t size_bytes) {
    if (UNLIKELY(copy_is_refused())) return 0;
    if (UNLIKELY(!extent_is_usable(age, buffer->epoch) || size_bytes > buffer->end - buffer->top)) {
        if (size_bytes > MAX_BUFFERED_OBJECT_BYTES) return heap_try_carve(age, size_bytes, size_bytes).start;
        if (!try_refill(buffer, age, size_bytes)) return 0;
    }
    buffer->top += size_bytes;
    __builtin_prefetch((void *)(buffer->top + PREFETCH_BYTES)); // The CAS after each copy waits for its stores.
    return buffer->top - size_bytes;
}

// A loser may read an object that stays while the program writes to it, but its copy is thrown away.
static void copy_body(uintptr_t copy, uintptr_t object, size_t size_bytes) {
    if (size_bytes > MAX_LOOP_COPY_BYTES) {
        memcpy((void *)(copy + HEADER_BYTES), (void *)(object + HEADER_BYTES), size_bytes - HEADER_BYTES);
        return;
    }
    for (size_t offset = HEADER_BYTES; offset < size_bytes; offset += sizeof(uint64_t))
        *(uint64_t *)(copy + offset) = word_load((AtomicWord *)(object + offset));
}

uintptr_t evacuate_slow(uintptr_t object) {
    ASSERT(in_collection_set(object), "%#lx is not in the collection set", object);
    Header header = header_of(object);
    if (header_is_forwarded(header)) return header_forwardee(header);
    if (header.bits & STATUS_STAYS) return object;

    ASSERT(marks_at(object) & mark_bit(object), "%#lx is unmarked, so nothing would update its copy", object);
    // The size comes from this one reading of the header, which may be forwarded at any moment (hazard 6).
    size_t size_bytes = shaped_size_bytes(object, &gc_shapes[header_class_id(header)]);
    Region *region = region_of(object);
    Age age = byte_load(&gc_collection_set_map[region_index(region)]);
    CopyBuffer *buffer = &buffers[age];
    uintptr_t copy = region_is_pinned(region) ? 0 : try_allocate_copy(buffer, age, size_bytes);
    if (UNLIKELY(!copy)) {
        if (!header_try_replace(object, header, (Header){header.bits | STATUS_STAYS}))
            return forwarding_resolve(object);
        byte_store(&region->has_stays, true);
        return object;
    }
    *(uintptr_t *)copy = header.bits;
    copy_body(copy, object, size_bytes);
    // The program never holds a from-space object, so only another's decision can have changed the header.
    if (header_try_replace(object, header, header_forwarding_to(copy))) {
        PROBE(copied, object, copy);
        return copy;
    }
    if (extent_is_usable(age, buffer->epoch) && buffer->top == copy + size_bytes) buffer->top = copy;
    return forwarding_resolve(object);
}
