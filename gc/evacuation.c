// Copying one object. The program, in its load barrier, and the collector run the same code.
#include "gc/heap.h"
#include "gc/holds.h"
#include "gc/tracing.h"
#include "gc/watch.h"

#include <string.h>

enum { MIN_BUFFER_BYTES = 2 * KB, MAX_BUFFER_BYTES = 32 * KB, MAX_BUFFERED_OBJECT_BYTES = 1 * KB };

#ifdef __SANITIZE_THREAD__ // It does not know that memcpy() may read what changes, if the result goes unused.
enum { MAX_LOOP_COPY_BYTES = REGION_BYTES };
#else
enum { MAX_LOOP_COPY_BYTES = 128 };
#endif

// Nobody retires it: one from an earlier epoch is simply not used. Copies are found by their originals (hazard 10).
static __thread struct {
    uintptr_t top, end;
    uint64_t epoch;
    size_t size_bytes;
} buffer;

static bool try_refill(size_t min_bytes) {
    buffer.size_bytes =
        buffer.epoch == gc_epochs.current ? MIN(2 * buffer.size_bytes, MAX_BUFFER_BYTES) : MIN_BUFFER_BYTES;
    Extent extent = heap_try_carve(FOR_COPIES, min_bytes, buffer.size_bytes);
    buffer.top = extent.start;
    buffer.end = extent.start + extent.size_bytes;
    buffer.epoch = gc_epochs.current;
    return extent.start;
}

static uintptr_t try_allocate_copy(size_t size_bytes) {
    if (UNLIKELY(holds_should_fail_copy())) return 0;
    if (UNLIKELY(buffer.epoch != gc_epochs.current || size_bytes > buffer.end - buffer.top)) {
        if (size_bytes > MAX_BUFFERED_OBJECT_BYTES) return heap_try_carve(FOR_COPIES, size_bytes, size_bytes).start;
        if (!try_refill(size_bytes)) return 0;
    }
    buffer.top += size_bytes;
    return buffer.top - size_bytes;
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
    Header header = header_of(object);
    if (header_is_forwarded(header)) return header_forwardee(header);
    if (header.bits & STATUS_STAYS) return object;

    // The size comes from this one reading of the header, which may be forwarded at any moment (hazard 6).
    size_t size_bytes = shaped_size_bytes(object, &gc_shapes[header_class_id(header)]);
    Region *region = region_of(object);
    uintptr_t copy = region_is_pinned(region) ? 0 : try_allocate_copy(size_bytes);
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
        WATCH(watch_copied(object, copy));
        return copy;
    }
    if (buffer.epoch == gc_epochs.current && buffer.top == copy + size_bytes) buffer.top = copy;
    return forwarding_resolve(object);
}
