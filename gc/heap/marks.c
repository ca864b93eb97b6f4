#include "gc/heap/marks.h"

#include "support/memory.h"

#include <string.h>
#include <sys/mman.h>

enum { BITMAP_BYTES_PER_REGION = MARK_WORDS_PER_REGION * sizeof(AtomicWord) };

READ_MOSTLY AtomicWord *gc_mark_bitmaps[2];

bool marks_try_reserve(uintptr_t heap_end) {
    for (size_t i = 0; i < COUNT_OF(gc_mark_bitmaps); i++) {
        gc_mark_bitmaps[i] = memory_try_reserve(regions_for(heap_end) * BITMAP_BYTES_PER_REGION);
        if (!gc_mark_bitmaps[i]) return false;
    }
    return true;
}

static void *bitmap_of(const Region *region, Strength strength) { return mark_word(region_bottom(region), strength); }

void marks_clear(Region *region) {
    if (!u32_load(&region->live_bytes)) return;
    memset(bitmap_of(region, STRENGTH_STRONG), 0, BITMAP_BYTES_PER_REGION);
    if (byte_load(&region->has_final_marks)) memset(bitmap_of(region, STRENGTH_FINAL), 0, BITMAP_BYTES_PER_REGION);
    byte_store(&region->has_final_marks, false);
    u32_store(&region->live_bytes, 0);
}

void marks_uncommit(const Region *first, size_t count) {
    madvise(bitmap_of(first, STRENGTH_STRONG), count * BITMAP_BYTES_PER_REGION, MADV_DONTNEED);
    madvise(bitmap_of(first, STRENGTH_FINAL), count * BITMAP_BYTES_PER_REGION, MADV_DONTNEED);
}
