// The mark bitmaps: one bit for each 8 bytes of heap, set at the start of a live object.
//
// Invariant: from a Final Mark until its generation's next reset, an object is live if that marking did not trace its
// region, or if either bitmap has its bit. A free region has no marks.
// Ask with the address that the slot holds, before following any forwarding.
#pragma once

#include "gc/heap/regions.h"
#include "gc/object.h"

typedef enum {
    STRENGTH_FINAL, // Reached only through an object that awaits finalization.
    STRENGTH_STRONG,
} Strength;

enum {
    MARK_WORD_SHIFT = 9, // A word of a bitmap covers 512 bytes, and a page of it one region.
    MARK_WORDS_PER_REGION = REGION_BYTES >> MARK_WORD_SHIFT,
};

EXTERN AtomicWord *gc_mark_bitmaps[2]; // By Strength.

static inline AtomicWord *mark_word(uintptr_t address, Strength strength) {
    return &gc_mark_bitmaps[strength][address >> MARK_WORD_SHIFT];
}
static inline uintptr_t mark_bit(uintptr_t address) { return (uintptr_t)1 << (address / OBJECT_ALIGNMENT & 63); }
static inline bool mark_is_set(uintptr_t address, Strength strength) {
    return word_load(mark_word(address, strength)) & mark_bit(address);
}

// Whether that generation's marking has reached the object with at least this strength, or need not.
ALWAYS_INLINE bool is_live_for(Generation generation, uintptr_t address, Strength strength) {
    const Region *region = region_of(address);
    if (!address_is_traced(address, generation) || mark_is_set(address, STRENGTH_STRONG)) return true;
    return strength == STRENGTH_FINAL && byte_load(&region->has_final_marks) && mark_is_set(address, STRENGTH_FINAL);
}

// The verdict of the marking that has just ended.
ALWAYS_INLINE bool is_live(uintptr_t address, Strength strength) {
    return is_live_for(gc_epochs.generation, address, strength);
}

// True for the one caller that must now scan the object. A strong mark on top of a final one counts again.
ALWAYS_INLINE bool marks_try_set(Generation generation, uintptr_t address, Strength strength) {
    if (is_live_for(generation, address, strength)) return false;
    if (strength == STRENGTH_FINAL) byte_store(&region_of(address)->has_final_marks, true);
    AtomicWord *word = mark_word(address, strength);
    uintptr_t bit = mark_bit(address);
    for (uintptr_t seen = word_load(word); !(seen & bit); seen = word_load(word))
        if (word_try_cas_acq_rel(word, seen, seen | bit)) return true;
    return false;
}

// The marks of either strength in the 512 bytes at `address`.
static inline uintptr_t marks_at(uintptr_t address) {
    uintptr_t bits = word_load(mark_word(address, STRENGTH_STRONG));
    if (byte_load(&region_of(address)->has_final_marks)) bits |= word_load(mark_word(address, STRENGTH_FINAL));
    return bits;
}

typedef void ObjectVisitor(uintptr_t object, void *context);

// In address order. Dead objects are never read: their class may be gone. The living may lie far apart, so they are
// fetched a few at a time.
ALWAYS_INLINE void marks_each_object(const Region *region, ObjectVisitor *visit, void *context) {
    enum { FETCHED_AHEAD = 16 };
    uintptr_t found[FETCHED_AHEAD + 64];
    for (uintptr_t block = region_bottom(region), end = block + REGION_BYTES; block < end;) {
        size_t count = 0;
        for (; block < end && count < FETCHED_AHEAD; block += 1 << MARK_WORD_SHIFT)
            for (uintptr_t bits = marks_at(block); bits; bits &= bits - 1)
                __builtin_prefetch(
                    (void *)(found[count++] = block + (uintptr_t)__builtin_ctzl(bits) * OBJECT_ALIGNMENT));
        for (size_t i = 0; i < count; i++) visit(found[i], context);
    }
}

MUST_USE bool marks_try_reserve(uintptr_t heap_end);
void marks_clear(Region *region); // With its count of live bytes.
void marks_uncommit(const Region *first, size_t count);
