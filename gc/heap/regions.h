// The heap as a table of equal regions.
//
// Invariant: a region is handed out in one epoch, and the program fills it in no other. So a marking either traces a
// region, and marks its live objects, or takes it to be wholly live. The epoch advances at Init Mark and at Final Mark,
// which is why no pause touches a region.
//
// Old marking traces the regions that were handed out before its Init Mark, which makes them all old. So the young ones
// are newer than that, and the two markings never meet in one region, though they may be under way at once.
#pragma once

#include "gc/gc.h"

enum { REGION_BYTES = 1 << REGION_SHIFT };

// The three sizes are chosen so that objects of any one size waste at most an eighth of the regions that they take.
enum {
    WASTE_FRACTION = 8,
    MAX_SMALL_OBJECT_BYTES = REGION_BYTES / WASTE_FRACTION,        // Small objects share a region,
    MAX_MEDIUM_OBJECT_BYTES = REGION_BYTES * (WASTE_FRACTION - 1), // and medium ones a run. A large one has its own.
};

typedef enum {
    REGION_FREE,
    REGION_SMALL,      // Holds small objects.
    REGION_MEDIUM,     // Is part of a run of medium objects, which lie across its borders. A run is freed whole.
    REGION_LARGE,      // A large object starts here.
    REGION_LARGE_REST, // A large object goes on here.
    REGION_CLEARING,   // Is being zeroed or given back to the system, outside the heap's lock.
} RegionState;

// The heap's lock guards what is not atomic. A traced region changes only by the thread that drives the cycle.
typedef struct {
    AtomicWord epoch;     // When it was handed out.
    AtomicU32 live_bytes; // Counted by marking, in the region where each object starts. May be too high.
    AtomicU32 pin_count;
    uint32_t used_bytes;
    uint32_t first_index; // Where its run starts. A region of small objects is a run by itself.
    uint32_t freed_at_seconds;
    uint8_t state;              // A RegionState.
    uint8_t start_count;        // In a run's first region: in how many of its regions objects may start.
    uint8_t age;                // The cycles that its objects have survived, up to 255.
    bool is_dirty;              // If not, it reads as zeroes.
    bool is_committed;          // If not, it costs no memory.
    AtomicByte has_final_marks; // Guards the finalizer's bitmap, which most programs never touch.
    AtomicByte has_stays;       // Some object in it could not be copied.
} Region;

// Keeps what every barrier reads off the cache lines that markers and allocators write.
#define READ_MOSTLY __attribute__((section("gc_read_mostly"), aligned(64)))

typedef enum { ROOTS_REST, ROOTS_MARK, ROOTS_EVACUATE } RootWork;

// Written only in pauses.
typedef struct {
    uint64_t current;
    uint64_t marking[GENERATION_COUNT]; // Of its last Init Mark.
    uint64_t marked;                    // What that was for the old generation, at its last Final Mark.
    bool is_marking[GENERATION_COUNT];
    Generation generation; // Whose cycle took the last pause.
    RootWork root_work;    // What each stack needs in this epoch.
    bool concerns_old;     // If not, a stack needs that only if it has young roots.
} Epochs;

EXTERN Region gc_regions[MAX_REGIONS];
EXTERN Epochs gc_epochs;

static inline Region *region_of(uintptr_t address) { return &gc_regions[address >> REGION_SHIFT]; }
static inline size_t region_index(const Region *region) { return (size_t)(region - gc_regions); }
static inline uintptr_t region_bottom(const Region *region) { return region_index(region) << REGION_SHIFT; }
static inline uint8_t region_traits(const Region *region) { return region_traits_at(region_bottom(region)); }
static inline bool region_is_young(const Region *region) { return region_traits(region) & REGION_YOUNG; }
ALWAYS_INLINE bool address_is_traced(uintptr_t address, Generation generation) {
    if (generation == GENERATION_YOUNG && !(region_traits_at(address) & REGION_YOUNG)) return false;
    return word_load(&region_of(address)->epoch) < gc_epochs.marking[generation];
}
static inline bool region_is_traced(const Region *region, Generation generation) {
    return address_is_traced(region_bottom(region), generation);
}
static inline bool region_is_pinned(const Region *region) { return u32_load_acquire(&region->pin_count) != 0; }
static inline bool region_has_objects(const Region *region) {
    return region->state != REGION_FREE && region->state != REGION_CLEARING;
}
static inline bool region_is_large(const Region *region) {
    return region->state == REGION_LARGE || region->state == REGION_LARGE_REST;
}
static inline size_t regions_for(size_t size_bytes) { return (size_bytes + REGION_BYTES - 1) >> REGION_SHIFT; }

// These take any region of a run.
static inline Region *run_first(const Region *region) { return &gc_regions[region->first_index]; }

static inline size_t run_live_bytes(const Region *region) {
    const Region *first = run_first(region);
    size_t live_bytes = 0;
    for (size_t i = 0; i < first->start_count; i++) live_bytes += u32_load(&first[i].live_bytes);
    return live_bytes;
}

static inline bool run_is_pinned(const Region *region) {
    const Region *first = run_first(region);
    for (size_t i = 0; i < first->start_count; i++)
        if (region_is_pinned(&first[i])) return true;
    return false;
}

// Of a traced run, once marking has ended.
static inline bool run_is_dead(const Region *region) { return !run_live_bytes(region) && !run_is_pinned(region); }

// Not for a large object's run.
static inline uintptr_t run_top(const Region *region) {
    const Region *last = run_first(region) + run_first(region)->start_count - 1;
    return region_bottom(last) + last->used_bytes;
}

// The shortest run that objects of this size fill well.
static inline size_t run_length_for(size_t object_bytes) {
    size_t length = regions_for(object_bytes);
    while (length * REGION_BYTES % object_bytes > length * REGION_BYTES / WASTE_FRACTION) length++;
    return length;
}
