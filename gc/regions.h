// The heap as a table of equal regions.
//
// Invariant: a region is handed out in one epoch and filled in no other, so its top-at-mark-start is either its top or
// its bottom: a region is old, and has its live objects marked, or is new, and all live. The epoch advances at Init
// Mark and at Final Mark, which is why no pause touches a region.
#pragma once

#include "gc/access.h"

enum {
    REGION_SHIFT = 18,
    REGION_BYTES = 1 << REGION_SHIFT,
    MAX_REGIONS = 1 << (32 + SLOT_SHIFT - REGION_SHIFT), // Side tables cover all that a slot can name.
    MAX_SMALL_OBJECT_BYTES = REGION_BYTES / 2,
};

typedef enum {
    REGION_FREE,
    REGION_SMALL,      // Holds small objects.
    REGION_LARGE,      // A large object starts here.
    REGION_LARGE_REST, // A large object goes on here.
    REGION_CLEARING,   // Is being zeroed or given back to the system, outside the heap's lock.
} RegionState;

// The heap's lock guards what is not atomic. An old region changes only by the thread that drives the cycle.
typedef struct {
    AtomicWord epoch;     // When it was handed out.
    AtomicU32 live_bytes; // Counted by marking; a large object counts in its first region. May be too high.
    AtomicU32 pin_count;
    uint32_t used_bytes;
    uint32_t first_index; // Where the object that covers its bottom starts: in itself, but for REGION_LARGE_REST.
    uint32_t freed_at_seconds;
    uint8_t state;              // A RegionState.
    uint8_t age;                // The cycles it has survived, up to 255.
    bool is_dirty;              // If not, it reads as zeroes.
    bool is_committed;          // If not, it costs no memory.
    AtomicByte has_final_marks; // Guards the finalizer's bitmap, which most programs never touch.
    AtomicByte has_stays;       // Some object in it could not be copied.
} Region;

// Keeps what every barrier reads off the cache lines that markers and allocators write.
#define READ_MOSTLY __attribute__((section("gc_read_mostly"), aligned(64)))

// Written only in pauses.
typedef struct {
    uint64_t current;
    uint64_t marking; // Of the last Init Mark.
    uint64_t marked;  // What `marking` was at the last Final Mark.
} Epochs;

EXTERN Region gc_regions[MAX_REGIONS];
EXTERN Epochs gc_epochs;

static inline Region *region_of(uintptr_t address) { return &gc_regions[address >> REGION_SHIFT]; }
static inline size_t region_index(const Region *region) { return (size_t)(region - gc_regions); }
static inline uintptr_t region_bottom(const Region *region) { return region_index(region) << REGION_SHIFT; }
static inline bool region_is_new(const Region *region) { return word_load(&region->epoch) >= gc_epochs.marking; }
static inline bool region_is_pinned(const Region *region) { return u32_load_acquire(&region->pin_count) != 0; }
static inline bool region_has_objects(const Region *region) {
    return region->state != REGION_FREE && region->state != REGION_CLEARING;
}
// The region that keeps the marks and the pins of what is in this one.
static inline Region *region_first(const Region *region) { return &gc_regions[region->first_index]; }
static inline size_t regions_for(size_t size_bytes) { return (size_bytes + REGION_BYTES - 1) >> REGION_SHIFT; }
