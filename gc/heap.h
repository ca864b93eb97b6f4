// Handing out and taking back regions.
//
// Invariant: the lowest free region goes first, so a small program touches a small, dense part of the heap. The last
// few free regions are kept for copies. No function here waits for memory or reaches a safepoint.
#pragma once

#include "gc/gc.h"
#include "gc/regions.h"
#include "support/vector.h"

EXTERN GcConfig gc_config;

// The heap is gc_regions[first, end). None from `used_end` on has ever been handed out.
typedef struct {
    size_t first, used_end, end;
} HeapBounds;

MUST_USE const char *heap_reserve(size_t max_bytes); // NULL, or why it cannot.
HeapBounds heap_bounds(void);

typedef enum { FOR_PROGRAM, FOR_COPIES } Purpose;
typedef struct {
    uintptr_t start; // 0 if there is no room.
    size_t size_bytes;
    bool is_zeroed;
} Extent;

// A piece of a new region, of at most MAX_SMALL_OBJECT_BYTES.
Extent heap_try_carve(Purpose purpose, size_t min_bytes, size_t wanted_bytes);
// A run of regions, which the collector ignores until it is published. Publishing makes it new.
Region *heap_try_take_run(size_t size_bytes);
void heap_publish_run(Region *first, size_t size_bytes);

typedef VECTOR(Region *) RegionList;
// The regions with objects in them that pass the test, in address order. The test runs under the heap's lock.
RegionList heap_select(bool (*test)(Region *region));
// Each region that has ever been handed out, likewise.
void heap_each_region(void (*visit)(const Region *region, void *context), void *context);
void heap_free(const RegionList *regions);

// What a compaction has left in one region.
typedef struct {
    RegionState state;
    uint32_t used_bytes, first_index;
} Placement;
static inline Placement large_placement(size_t first_index, size_t size_bytes, size_t part) {
    size_t used_bytes = MIN(size_bytes - part * REGION_BYTES, REGION_BYTES);
    return (Placement){part ? REGION_LARGE_REST : REGION_LARGE, (uint32_t)used_bytes, (uint32_t)first_index};
}
// Takes one for each of the lowest `count` regions. The program goes on allocating in `last_filled`, if not NULL.
void heap_rearrange(const Placement *placements, size_t count, Region *last_filled);

// Takes the committed regions that have been free for so long out of use, in address order. True if others are younger.
bool heap_take_idle(uint32_t idle_seconds, RegionList *idle);
void heap_return_idle(Region *first, size_t count, bool is_uncommitted);
// Counts the lowest free regions that have no memory as committed. They stay free. Returns the first such run.
Extent heap_commit_next(size_t max_bytes);

// After an OutOfMemoryError the program may use half of the regions kept for copies, so that its handler can run.
void heap_lend_reserve(bool is_lent);

// These count whole regions, and take no lock.
size_t heap_occupied_bytes(void);
size_t heap_available_bytes(void); // To the program.
size_t heap_committed_bytes(void);
size_t heap_free_bytes(void); // With those kept for copies.

uint64_t heap_allocated_bytes(void); // By the program, ever.
size_t heap_largest_request_bytes(void);
GcUsage heap_usage(void); // The sizes alone.
