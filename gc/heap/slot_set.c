#include "gc/heap/slot_set.h"

#include <string.h>
#include <sys/mman.h>

enum { LINE_BYTES = 64, BIT_BYTES_PER_REGION = REGION_BYTES / SLOT_BYTES / 8 };

// Few flags are set, so they are read eight at a time. `first` is a multiple of that.
#define EACH_FLAG(index, flags, first, end)                                        \
    for (size_t eight = (first); eight < (end); eight += 8)                        \
        for (uintptr_t set_ones = word_load((AtomicWord *)&(flags)[eight]), index; \
             set_ones && (index = eight + (size_t)__builtin_ctzl(set_ones) / 8, true); set_ones &= set_ones - 1)

// The tables are indexed by address. The bits below the heap are never touched, and so need no memory behind them.
bool slot_set_try_reserve(SlotSet *set, uintptr_t heap_start, uintptr_t heap_end) {
    void *bits = memory_try_reserve(regions_for(heap_end - heap_start) * BIT_BYTES_PER_REGION);
    set->lines = memory_try_reserve((heap_end >> SLOT_LINE_SHIFT) + MAX_REGIONS);
    if (!bits || !set->lines) return false;
    set->bits = (AtomicWord *)((uintptr_t)bits - regions_for(heap_start) * BIT_BYTES_PER_REGION);
    set->regions = set->lines + (heap_end >> SLOT_LINE_SHIFT);
    return true;
}

RegionList slot_set_regions(const SlotSet *set) {
    HeapBounds bounds = heap_bounds();
    RegionList regions = {0};
    EACH_FLAG(index, set->regions, align_down(bounds.first, 8), bounds.used_end) {
        VECTOR_PUSH(&regions, &gc_regions[index]);
    }
    return regions;
}

// The first address from `start` on at which a slot may be in the set.
static uintptr_t skip_empty_lines(const SlotSet *set, uintptr_t start, uintptr_t end) {
    EACH_FLAG(index, set->lines, align_down(start >> SLOT_LINE_SHIFT, 8), end >> SLOT_LINE_SHIFT) {
        if (index >= start >> SLOT_LINE_SHIFT) return MAX(start, index << SLOT_LINE_SHIFT);
    }
    return end;
}

bool slot_set_try_gather(const SlotSet *set, SlotGathering *gathering) {
    size_t count = 0;
    uintptr_t start = gathering->next;
    for (; count + 64 <= COUNT_OF(gathering->slots); start += 1 << SLOT_WORD_SHIFT) {
        if (start % (1 << SLOT_LINE_SHIFT) == 0) start = skip_empty_lines(set, start, gathering->end);
        if (start == gathering->end) break;
        for (uintptr_t bits = word_load(slot_word(set, (Slot *)start)); bits; bits &= bits - 1) {
            gathering->slots[count] = slot_plus((Slot *)start, (size_t)__builtin_ctzl(bits));
            __builtin_prefetch(gathering->slots[count++]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        uintptr_t object = slot_read(gathering->slots[i]);
        if (region_traits_at(object) & REGION_MAY_MOVE) __builtin_prefetch((void *)object);
    }
    gathering->next = start;
    return (gathering->count = count);
}

void slot_set_erase_region(const SlotSet *set, const Region *region) {
    if (!byte_load(&set->regions[region_index(region)])) return;
    byte_store(&set->regions[region_index(region)], false);
    uintptr_t bottom = region_bottom(region);
    EACH_FLAG(index, set->lines, bottom >> SLOT_LINE_SHIFT, (bottom + REGION_BYTES) >> SLOT_LINE_SHIFT) {
        byte_store(&set->lines[index], false);
        memset(slot_word(set, (Slot *)(index << SLOT_LINE_SHIFT)), 0, LINE_BYTES);
    }
}

void slot_set_erase(const SlotSet *set) {
    RegionList regions = slot_set_regions(set);
    for (size_t i = 0; i < regions.count; i++) slot_set_erase_region(set, regions.items[i]);
    VECTOR_FREE(&regions);
}

void slot_set_uncommit(const SlotSet *set, const Region *first, size_t count) {
    madvise(slot_word(set, (Slot *)region_bottom(first)), count * BIT_BYTES_PER_REGION, MADV_DONTNEED);
}
