#include "gc/heap.h"

#include "gc/marks.h"
#include "support/clock.h"
#include "support/leak_checker.h"
#include "support/lock.h"

#include <string.h>
#include <sys/mman.h>

enum { MIN_REGIONS = 8, RESERVE_PERCENT = 3, POISON_BYTE = 0xdb };
static const size_t SMALL_PAGES_BYTES = 4 * MB; // A huge page would be most of a small program's footprint.

GcConfig gc_config;
Region gc_regions[MAX_REGIONS];
READ_MOSTLY Epochs gc_epochs = {.current = 1};

// The region that buffers are carved from. It is dropped, unseen, when the epoch advances.
typedef struct {
    Region *region;
    uint64_t epoch;
    bool is_zeroed;
} Cursor;

static Lock lock = LOCK_INITIALIZER(RANK_HEAP);
static HeapBounds bounds;
static size_t lowest_free; // No region below it is free.
static Cursor cursors[2];  // By Purpose.
static size_t used_bytes, peak_used_bytes;
static AtomicWord free_count, committed_count, reserve_count, allocated_bytes; // Written under the lock.

// References are zero-based, so the heap must lie low. The first place also suits AddressSanitizer.
static uintptr_t try_map_low(size_t size_bytes) {
    static const uintptr_t starts[] = {256 * MB, 2 * GB, 4 * GB, 8 * GB};
    for (size_t i = 0; i < COUNT_OF(starts) && starts[i] + size_bytes <= (size_t)MAX_REGIONS * REGION_BYTES; i++) {
        int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
        void *start = mmap((void *)starts[i], size_bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
        if ((uintptr_t)start == starts[i]) return starts[i];
        if (start != MAP_FAILED) munmap(start, size_bytes); // An old kernel took the address as a hint.
    }
    return 0;
}

const char *heap_reserve(size_t max_bytes) {
    if (max_bytes < (size_t)MIN_REGIONS * REGION_BYTES) return "Too small maximum heap";
    if (max_bytes > 31 * GB) return "Too large maximum heap: the limit is 31G";
    size_t size_bytes = align_up(max_bytes, REGION_BYTES);
    uintptr_t start = try_map_low(size_bytes);
    if (!start || !marks_try_reserve(start + size_bytes)) return "Could not reserve enough space for object heap";
    if (size_bytes > SMALL_PAGES_BYTES)
        madvise((void *)(start + SMALL_PAGES_BYTES), size_bytes - SMALL_PAGES_BYTES, MADV_HUGEPAGE);

    lowest_free = start >> REGION_SHIFT;
    bounds = (HeapBounds){lowest_free, lowest_free, lowest_free + regions_for(size_bytes)};
    word_store(&free_count, regions_for(size_bytes));
    heap_lend_reserve(false);
    return NULL;
}

HeapBounds heap_bounds(void) {
    LOCKED_SCOPE(&lock);
    return bounds;
}

void heap_lend_reserve(bool is_lent) {
    LOCKED_SCOPE(&lock);
    size_t count = MAX((bounds.end - bounds.first) * RESERVE_PERCENT / 100, 2);
    word_store(&reserve_count, is_lent ? count / 2 : count);
}

size_t heap_free_bytes(void) { return word_load(&free_count) * REGION_BYTES; }
size_t heap_committed_bytes(void) { return word_load(&committed_count) * REGION_BYTES; }
size_t heap_occupied_bytes(void) { return (bounds.end - bounds.first) * REGION_BYTES - heap_free_bytes(); }
uint64_t heap_allocated_bytes(void) { return word_load(&allocated_bytes); }

size_t heap_available_bytes(void) {
    size_t free_bytes = heap_free_bytes();
    size_t reserve_bytes = word_load(&reserve_count) * REGION_BYTES;
    return free_bytes - MIN(free_bytes, reserve_bytes);
}

GcUsage heap_usage(void) {
    LOCKED_SCOPE(&lock);
    size_t max_bytes = (bounds.end - bounds.first) * REGION_BYTES;
    size_t initial_bytes = MIN(align_up(gc_config.initial_bytes, REGION_BYTES), max_bytes);
    return (GcUsage){.initial_bytes = initial_bytes,
                     .used_bytes = used_bytes,
                     .committed_bytes = MAX(heap_committed_bytes(), initial_bytes),
                     .max_bytes = max_bytes,
                     .peak_used_bytes = peak_used_bytes};
}

static void set_used_locked(Region *region, size_t size_bytes) {
    used_bytes = used_bytes - region->used_bytes + size_bytes;
    peak_used_bytes = MAX(peak_used_bytes, used_bytes);
    region->used_bytes = (uint32_t)size_bytes;
}

static void set_committed_locked(Region *region, bool is_committed) {
    word_store(&committed_count, word_load(&committed_count) - region->is_committed + is_committed);
    region->is_committed = is_committed;
}

static void set_state_locked(Region *region, RegionState state) {
    word_store(&free_count, word_load(&free_count) - (region->state == REGION_FREE) + (state == REGION_FREE));
    region->state = state;
    if (state == REGION_FREE) lowest_free = MIN(lowest_free, region_index(region));
    bounds.used_end = MAX(bounds.used_end, region_index(region) + 1);
}

static void place_locked(Region *region, Placement placement) {
    set_state_locked(region, placement.state);
    set_used_locked(region, placement.used_bytes);
    set_committed_locked(region, true);
    region->first_index = placement.first_index;
    region->is_dirty = true;
    region->age = 0;
    word_store(&region->epoch, gc_epochs.current);
}

static Region *find_run_locked(size_t count) {
    while (lowest_free < bounds.end && gc_regions[lowest_free].state != REGION_FREE) lowest_free++;
    size_t length = 0;
    for (size_t index = lowest_free; index < bounds.end; index++) {
        length = gc_regions[index].state == REGION_FREE ? length + 1 : 0;
        if (length == count) return &gc_regions[index + 1 - count];
    }
    return NULL;
}

static size_t cursor_room_bytes(const Cursor *cursor) {
    return cursor->epoch == gc_epochs.current ? REGION_BYTES - cursor->region->used_bytes : 0;
}

Extent heap_try_carve(Purpose purpose, size_t min_bytes, size_t wanted_bytes) {
    LOCKED_SCOPE(&lock);
    Cursor *cursor = &cursors[purpose];
    if (cursor_room_bytes(cursor) < min_bytes) {
        if (!(purpose == FOR_PROGRAM ? heap_available_bytes() : heap_free_bytes())) return (Extent){0};
        Region *region = find_run_locked(1);
        *cursor = (Cursor){region, gc_epochs.current, .is_zeroed = !region->is_dirty};
        place_locked(region, (Placement){REGION_SMALL, .first_index = (uint32_t)region_index(region)});
    }
    Region *region = cursor->region;
    size_t size_bytes = MIN(MAX(min_bytes, wanted_bytes), cursor_room_bytes(cursor));
    Extent extent = {region_bottom(region) + region->used_bytes, size_bytes, cursor->is_zeroed};
    set_used_locked(region, region->used_bytes + size_bytes);
    if (purpose == FOR_PROGRAM) word_store(&allocated_bytes, word_load(&allocated_bytes) + size_bytes);
    return extent;
}

Region *heap_try_take_run(size_t size_bytes) {
    LOCKED_SCOPE(&lock);
    Region *first = size_bytes <= heap_available_bytes() ? find_run_locked(regions_for(size_bytes)) : NULL;
    for (size_t i = 0; first && i < regions_for(size_bytes); i++) set_state_locked(&first[i], REGION_CLEARING);
    return first;
}

void heap_publish_run(Region *first, size_t size_bytes) {
    LOCKED_SCOPE(&lock);
    for (size_t i = 0; i < regions_for(size_bytes); i++)
        place_locked(&first[i], large_placement(region_index(first), size_bytes, i));
    word_store(&allocated_bytes, word_load(&allocated_bytes) + align_up(size_bytes, REGION_BYTES));
}

size_t heap_largest_request_bytes(void) {
    LOCKED_SCOPE(&lock);
    size_t longest = 0;
    for (size_t index = lowest_free, length = 0; index < bounds.end; index++) {
        length = gc_regions[index].state == REGION_FREE ? length + 1 : 0;
        longest = MAX(longest, length);
    }
    return MIN(longest * REGION_BYTES, heap_available_bytes());
}

RegionList heap_select(bool (*test)(Region *region)) {
    LOCKED_SCOPE(&lock);
    RegionList selected = {0};
    for (Region *region = &gc_regions[bounds.first]; region < &gc_regions[bounds.used_end]; region++)
        if (region_has_objects(region) && test(region)) VECTOR_PUSH(&selected, region);
    return selected;
}

void heap_each_region(void (*visit)(const Region *region, void *context), void *context) {
    LOCKED_SCOPE(&lock);
    for (size_t index = bounds.first; index < bounds.used_end; index++) visit(&gc_regions[index], context);
}

static uint32_t uptime_seconds(void) { return (uint32_t)(clock_uptime_ns() / NS_PER_SECOND); }

static void poison_if_verifying(const Region *region) {
    if (gc_config.verify) memset((void *)region_bottom(region), POISON_BYTE, region->used_bytes);
}

static void free_locked(Region *region, uint32_t now_seconds) {
    set_used_locked(region, 0);
    set_state_locked(region, REGION_FREE);
    region->freed_at_seconds = now_seconds;
}

void heap_free(const RegionList *regions) {
    for (size_t i = 0; i < regions->count; i++) poison_if_verifying(regions->items[i]);
    uint32_t now_seconds = uptime_seconds();
    LOCKED_SCOPE(&lock);
    for (size_t i = 0; i < regions->count; i++) free_locked(regions->items[i], now_seconds);
}

void heap_rearrange(const Placement *placements, size_t count, Region *last_filled) {
    uint32_t now_seconds = uptime_seconds();
    LOCKED_SCOPE(&lock);
    for (size_t index = bounds.first + count; index-- > bounds.first;) { // Downwards, so that the peak stays true.
        Region *region = &gc_regions[index];
        Placement placement = placements[index - bounds.first];
        if (region->state == REGION_CLEARING) continue;
        if (placement.state != REGION_FREE) {
            place_locked(region, placement);
        } else if (region->state != REGION_FREE) {
            poison_if_verifying(region);
            free_locked(region, now_seconds);
        }
    }
    if (last_filled) cursors[FOR_PROGRAM] = (Cursor){last_filled, gc_epochs.current, .is_zeroed = false};
}

bool heap_take_idle(uint32_t idle_seconds, RegionList *idle) {
    uint32_t now_seconds = uptime_seconds();
    bool has_younger = false;
    LOCKED_SCOPE(&lock);
    for (size_t index = bounds.first + regions_for(gc_config.initial_bytes); index < bounds.used_end; index++) {
        Region *region = &gc_regions[index];
        if (region->state != REGION_FREE || !region->is_committed) continue;
        if (now_seconds - region->freed_at_seconds < idle_seconds) {
            has_younger = true;
            continue;
        }
        set_state_locked(region, REGION_CLEARING);
        VECTOR_PUSH(idle, region);
    }
    return has_younger;
}

void heap_return_idle(Region *first, size_t count, bool is_uncommitted) {
    LOCKED_SCOPE(&lock);
    for (Region *region = first; region < first + count; region++) {
        if (is_uncommitted) region->is_dirty = false;
        set_committed_locked(region, !is_uncommitted);
        set_state_locked(region, REGION_FREE);
    }
}

static bool lacks_memory(const Region *region) { return region->state == REGION_FREE && !region->is_committed; }

// A pause does not stop the caller, and reads the states of regions without the lock. So this writes none.
Extent heap_commit_next(size_t max_bytes) {
    uint32_t now_seconds = uptime_seconds();
    LOCKED_SCOPE(&lock);
    size_t index = lowest_free;
    while (index < bounds.end && !lacks_memory(&gc_regions[index])) index++;
    Extent extent = {.start = index << REGION_SHIFT};
    for (; index < bounds.end && lacks_memory(&gc_regions[index]) && extent.size_bytes < max_bytes; index++) {
        set_committed_locked(&gc_regions[index], true);
        gc_regions[index].freed_at_seconds = now_seconds;
        bounds.used_end = MAX(bounds.used_end, index + 1);
        extent.size_bytes += REGION_BYTES;
    }
    return extent;
}

static void show_region_to_leak_checker(const Region *region, void *context) {
    if (region->state != REGION_FREE) leak_checker_add_roots((void *)region_bottom(region), region->used_bytes);
}

void gc_show_heap_to_leak_checker(void) {
    if (leak_checker_is_there()) heap_each_region(show_region_to_leak_checker, NULL);
}
