// A set of slots of the heap: a bit for each, with two levels of summary, so that visiting a few costs little. It names
// slots and not objects, since a dead object's class may be gone, and then nothing could find its fields.
//
// Invariant: any thread may add at any time. The set holds a slot for certain once its adder has passed a safepoint.
#pragma once

#include "gc/heap/heap.h"
#include "gc/heap/tracing.h"

enum {
    SLOT_WORD_SHIFT = 8,  // A word of bits covers 256 bytes of heap,
    SLOT_LINE_SHIFT = 11, // and a cache line of them 2 KiB.
};

// Compiled code has its own slot_set_add().
typedef struct {
    AtomicWord *bits;
    AtomicByte *lines, *regions; // Not zero if a bit there may be set.
} SlotSet;

static inline AtomicWord *slot_word(const SlotSet *set, const Slot *slot) {
    return &set->bits[(uintptr_t)slot >> SLOT_WORD_SHIFT];
}
static inline uintptr_t slot_bit(const Slot *slot) { return (uintptr_t)1 << (uintptr_t)slot / SLOT_BYTES % 64; }
static inline bool slot_set_has(const SlotSet *set, const Slot *slot) {
    return word_load(slot_word(set, slot)) & slot_bit(slot);
}

ALWAYS_INLINE void slot_set_add(const SlotSet *set, const Slot *slot) {
    if (slot_set_has(set, slot)) return;
    word_set_bits(slot_word(set, slot), slot_bit(slot));
    byte_store(&set->lines[(uintptr_t)slot >> SLOT_LINE_SHIFT], true);
    byte_store(&set->regions[(uintptr_t)slot >> REGION_SHIFT], true);
}

static inline void slot_set_remove(const SlotSet *set, const Slot *slot) {
    word_clear_bits(slot_word(set, slot), slot_bit(slot));
}

// The slots lie far apart, so each would be a cache miss, and its object another. They are gathered a few dozen at a
// time, and both are fetched ahead.
typedef struct {
    uintptr_t next, end; // What is left of the region.
    size_t count;
    Slot *slots[96];
} SlotGathering;
bool slot_set_try_gather(const SlotSet *set, SlotGathering *gathering);

ALWAYS_INLINE void slot_set_each(const SlotSet *set, const Region *region, SlotVisitor *visit, void *context) {
    SlotGathering gathering;
    gathering.next = region_bottom(region);
    gathering.end = gathering.next + REGION_BYTES;
    while (slot_set_try_gather(set, &gathering))
        for (size_t i = 0; i < gathering.count; i++) visit(gathering.slots[i], context);
}

MUST_USE bool slot_set_try_reserve(SlotSet *set, uintptr_t heap_start, uintptr_t heap_end);
RegionList slot_set_regions(const SlotSet *set); // Those that may have a slot in it.
// While nobody adds there.
void slot_set_erase_region(const SlotSet *set, const Region *region);
void slot_set_erase(const SlotSet *set);
void slot_set_uncommit(const SlotSet *set, const Region *first, size_t count); // They are free.
