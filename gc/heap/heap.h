// Handing out and taking back regions.
//
// Invariant: the lowest free region goes first, so a small program touches a small, dense part of the heap. The last
// few free regions are kept for copies. No function here waits for memory or reaches a safepoint.
#pragma once

#include "gc/gc.h"
#include "gc/heap/regions.h"
#include "support/vector.h"

EXTERN GcConfig gc_config;

// The heap is gc_regions[first, end). None from `used_end` on has ever been handed out.
typedef struct {
    size_t first, used_end, end;
} HeapBounds;

MUST_USE const char *heap_reserve(size_t max_bytes); // NULL, or why it cannot.
HeapBounds heap_bounds(void);
void heap_verify(void); // That the regions and their counts agree.

// What the program allocates is new. A copy is one older than its original, or old.
typedef enum { AGE_NEW, MAX_YOUNG_AGE = 3, AGE_OLD } Age;
typedef struct {
    uintptr_t start; // 0 if there is no room.
    size_t size_bytes;
    bool is_zeroed;
} Extent;

// Whether what was carved in that epoch may still be filled. Young cycles promote only a little each, so they share
// regions, until an old marking begins and would trace them.
static inline bool extent_is_usable(Age age, uint64_t epoch) {
    return age == AGE_OLD ? epoch >= gc_epochs.marking[GENERATION_OLD] : epoch == gc_epochs.current;
}
// A piece of a run that no marking traces yet. `min_bytes` is the size of a small or a medium object.
Extent heap_try_carve(Age age, size_t min_bytes, size_t wanted_bytes);
// A run of regions, which the collector ignores until it is published. Publishing makes it new.
Region *heap_try_take_run(size_t size_bytes);
void heap_publish_run(Region *first, size_t size_bytes);

typedef VECTOR(Region *) RegionList;
// Of the regions with objects in them, all, in address order, or the young ones, oldest first. The test, if there is
// one, runs under the heap's lock.
RegionList heap_select(Generation generation, bool (*test)(Region *region));
// Each region that has ever been handed out, likewise.
void heap_each_region(void (*visit)(const Region *region, void *context), void *context);
void heap_free(const RegionList *regions);

// Promotes regions where they stand. A rendezvous must follow before their objects are scanned for young references:
// until then, a thread may store one without the barrier's notice (hazard 49).
void heap_promote(const RegionList *regions);
// Promoting all at once, at a pause. Before it, every region begins to remember, and becomes a candidate if that is
// asked for. After it, those that were young become old. The newest few keep the age 0, as a sample of the nursery.
void heap_prepare_tenure(bool names_candidates);
void heap_finish_tenure(void);
void heap_keep_candidates(const RegionList *kept); // All others stop being candidates.

// What one region holds.
typedef struct {
    RegionState state;
    uint32_t used_bytes, first_index, start_count;
} Placement;
// For one part of a run that is filled from its bottom with so many bytes.
static inline Placement run_placement(RegionState state, size_t first_index, size_t size_bytes, size_t part) {
    return (Placement){.state = state == REGION_LARGE && part ? REGION_LARGE_REST : state,
                       .used_bytes = (uint32_t)MIN(size_bytes - part * REGION_BYTES, REGION_BYTES),
                       .first_index = (uint32_t)first_index,
                       .start_count = state == REGION_LARGE ? 1 : (uint32_t)regions_for(size_bytes)};
}
// Takes one for each of the lowest `count` regions, which are all old.
void heap_rearrange(const Placement *placements, size_t count);

// Takes the committed regions that have been free for so long out of use, in address order. True if others are younger.
bool heap_take_idle(uint32_t idle_seconds, RegionList *idle);
void heap_return_idle(Region *first, size_t count, bool is_uncommitted);
// Counts the lowest free regions that have no memory as committed, as far as they lie in one page. They stay free.
Extent heap_commit_next(size_t page_bytes);

// After an OutOfMemoryError the program may use half of the regions kept for copies, so that its handler can run.
void heap_lend_reserve(bool is_lent);
void heap_refill_reserve(void); // As the collection set is freed.

// These count whole regions, and take no lock.
size_t heap_occupied_bytes(void);
size_t heap_available_bytes(void); // To the program.
size_t heap_young_bytes(void);
size_t heap_committed_bytes(void);
size_t heap_free_bytes(void); // With those kept for copies.

uint64_t heap_allocated_bytes(void); // By the program, ever.
size_t heap_largest_request_bytes(void);
GcUsage heap_usage(void); // The sizes alone.
