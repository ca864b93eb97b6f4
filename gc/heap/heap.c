#include "gc/heap/heap.h"

#include "gc/heap/forwarding.h"
#include "gc/heap/marks.h"
#include "gc/heap/remembered.h"
#include "logging/pools.h"
#include "support/clock.h"
#include "support/leak_checker.h"
#include "support/lock.h"

#include <string.h>
#include <sys/mman.h>

enum { MIN_REGIONS = 8, RESERVE_PERCENT = 3, POISON_BYTE = 0xdb, SAMPLED_REGIONS = 32 };
static const size_t SMALL_PAGES_BYTES = 4 * MB; // A huge page would be most of a small program's footprint.

GcConfig gc_config;
Region gc_regions[MAX_REGIONS];
READ_MOSTLY AtomicByte *gc_region_traits, *gc_collection_set_map;
READ_MOSTLY unsigned gc_slot_shift;
READ_MOSTLY Epochs gc_epochs = {.current = 1};

// The run that is being filled. It is dropped, unseen, when its epoch has passed. Until an object reaches a region that
// is set aside for it, that region is an empty run of its own, so the next cycle frees what was never needed.
typedef struct {
    Region *first;
    size_t used_bytes, size_bytes;
    uint64_t epoch;
    bool is_zeroed;
} Cursor;

static Lock lock = LOCK_INITIALIZER(RANK_HEAP);
static HeapBounds bounds;
static size_t lowest_free; // No region below it is free.
static Cursor small_cursors[AGE_OLD + 1], medium_cursors[AGE_OLD + 1];
static RegionList young_regions; // In the order of handing out.
static struct {
    uint64_t epoch; // That the pause will end.
    bool names_candidates;
} tenure;
static size_t used_bytes;
static AtomicWord copied_count; // Regions that copies have taken in this cycle. They come out of the reserve first.
static AtomicWord free_count, young_count, committed_count, reserve_count, allocated_bytes; // Written under the lock.

// References are zero-based, so the heap must lie low. The first place also suits AddressSanitizer.
static uintptr_t try_map_low(size_t size_bytes) {
    static const uintptr_t starts[] = {256 * MB, 2 * GB, 4 * GB, 8 * GB};
    for (size_t i = 0; i < COUNT_OF(starts) && starts[i] + size_bytes <= (size_t)MAX_REGIONS * REGION_BYTES; i++)
        if (memory_try_reserve_at(starts[i], size_bytes)) return starts[i];
    return 0;
}

const char *heap_reserve(size_t max_bytes) {
    if (max_bytes < (size_t)MIN_REGIONS * REGION_BYTES) return "Too small maximum heap";
    if (max_bytes > MAX_HEAP_BYTES) return "Too large maximum heap: the limit is 31G";
    size_t size_bytes = align_up(max_bytes, REGION_BYTES);
    uintptr_t start = try_map_low(size_bytes);
    gc_slot_shift = start + size_bytes <= 4 * GB ? 0 : MAX_SLOT_SHIFT;
    gc_region_traits = memory_try_reserve_low(MAX_REGIONS);
    gc_collection_set_map = memory_try_reserve_low(MAX_REGIONS);
    if (!start || !gc_region_traits || !gc_collection_set_map || !marks_try_reserve(start + size_bytes) ||
        !remembered_try_reserve(start, start + size_bytes))
        return "Could not reserve enough space for object heap";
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

void heap_refill_reserve(void) { word_store(&copied_count, 0); }

size_t heap_free_bytes(void) { return word_load(&free_count) * REGION_BYTES; }
size_t heap_young_bytes(void) { return word_load(&young_count) * REGION_BYTES; }
size_t heap_committed_bytes(void) { return word_load(&committed_count) * REGION_BYTES; }
size_t heap_occupied_bytes(void) { return (bounds.end - bounds.first) * REGION_BYTES - heap_free_bytes(); }
uint64_t heap_allocated_bytes(void) { return word_load(&allocated_bytes); }

size_t heap_available_bytes(void) {
    size_t free_bytes = heap_free_bytes();
    size_t reserved = word_load(&reserve_count), copied = word_load(&copied_count);
    size_t reserve_bytes = (reserved - MIN(copied, reserved)) * REGION_BYTES;
    return free_bytes - MIN(free_bytes, reserve_bytes);
}

GcUsage heap_usage(void) {
    LOCKED_SCOPE(&lock);
    size_t max_bytes = (bounds.end - bounds.first) * REGION_BYTES;
    size_t initial_bytes = MIN(align_up(gc_config.initial_bytes, REGION_BYTES), max_bytes);
    return (GcUsage){.initial_bytes = initial_bytes,
                     .used_bytes = used_bytes,
                     .committed_bytes = MAX(heap_committed_bytes(), initial_bytes),
                     .max_bytes = max_bytes};
}

static void set_used_locked(Region *region, size_t size_bytes) {
    used_bytes = used_bytes - region->used_bytes + size_bytes;
    pool_set_used(HEAP_POOL, used_bytes);
    region->used_bytes = (uint32_t)size_bytes;
}

static void set_committed_locked(Region *region, bool is_committed) {
    word_store(&committed_count, word_load(&committed_count) - region->is_committed + is_committed);
    pool_set_committed(HEAP_POOL, heap_committed_bytes());
    region->is_committed = is_committed;
}

static void set_state_locked(Region *region, RegionState state) {
    word_store(&free_count, word_load(&free_count) - (region->state == REGION_FREE) + (state == REGION_FREE));
    region->state = state;
    if (state == REGION_FREE) lowest_free = MIN(lowest_free, region_index(region));
    bounds.used_end = MAX(bounds.used_end, region_index(region) + 1);
}

static void set_traits_locked(Region *region, uint8_t traits) {
    word_store(&young_count, word_load(&young_count) - region_is_young(region) + (traits & REGION_YOUNG));
    byte_store(&gc_region_traits[region_index(region)], traits);
}

static void unlist_young_locked(void) {
    size_t count = 0;
    for (size_t i = 0; i < young_regions.count; i++)
        if (region_is_young(young_regions.items[i])) young_regions.items[count++] = young_regions.items[i];
    young_regions.count = count;
}

// A large object never moves.
static uint8_t traits_after_tenure(const Region *region) {
    return tenure.names_candidates && !region_is_large(region) ? REGION_REMEMBERS | REGION_CANDIDATE : REGION_REMEMBERS;
}

static void place_locked(Region *region, Placement placement, Age age) {
    set_state_locked(region, placement.state);
    set_used_locked(region, placement.used_bytes);
    set_committed_locked(region, true);
    region->first_index = placement.first_index;
    region->start_count = (uint8_t)placement.start_count;
    region->is_dirty = true;
    region->age = age;
    word_store(&region->epoch, gc_epochs.current);
    uint8_t traits = age == AGE_OLD ? REGION_REMEMBERS : REGION_YOUNG;
    set_traits_locked(region, tenure.epoch == gc_epochs.current ? traits | traits_after_tenure(region) : traits);
    if (age != AGE_OLD) VECTOR_PUSH(&young_regions, region);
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

static size_t cursor_room_bytes(const Cursor *cursor, Age age) {
    return extent_is_usable(age, cursor->epoch) ? cursor->size_bytes - cursor->used_bytes : 0;
}

// Where room is short or scattered, a shorter run than the best will do.
static bool try_open_run_locked(Cursor *cursor, RegionState state, Age age, size_t object_bytes) {
    size_t least = regions_for(object_bytes);
    size_t room = (age == AGE_NEW ? heap_available_bytes() : heap_free_bytes()) / REGION_BYTES;
    if (room < least) return false;
    size_t length = MIN(run_length_for(object_bytes), MAX(room / 2, least));
    Region *first = find_run_locked(length);
    if (!first && length > least) first = find_run_locked(length = least);
    if (!first) return false;
    if (age != AGE_NEW && byte_load(&gc_barriers) & BARRIER_FORWARDING)
        word_add_acq_rel(&copied_count, (intptr_t)length);
    *cursor = (Cursor){first, .size_bytes = length * REGION_BYTES, .epoch = gc_epochs.current, .is_zeroed = true};
    for (Region *region = first; region < first + length; region++) {
        if (region->is_dirty) cursor->is_zeroed = false;
        place_locked(region, (Placement){state, .first_index = (uint32_t)region_index(region), .start_count = 1}, age);
    }
    return true;
}

static void advance_locked(Cursor *cursor, size_t size_bytes) {
    size_t part = cursor->used_bytes / REGION_BYTES;
    cursor->used_bytes += size_bytes;
    cursor->first->start_count = (uint8_t)regions_for(cursor->used_bytes);
    for (; part < cursor->first->start_count; part++) {
        cursor->first[part].first_index = cursor->first->first_index;
        set_used_locked(&cursor->first[part], MIN(cursor->used_bytes - part * REGION_BYTES, REGION_BYTES));
    }
}

Extent heap_try_carve(Age age, size_t min_bytes, size_t wanted_bytes) {
    ASSERT(min_bytes <= MAX_MEDIUM_OBJECT_BYTES, "an object of %zu bytes is large", min_bytes);
    bool is_small = min_bytes <= MAX_SMALL_OBJECT_BYTES;
    LOCKED_SCOPE(&lock);
    Cursor *cursor = &(is_small ? small_cursors : medium_cursors)[age];
    if (cursor_room_bytes(cursor, age) < min_bytes &&
        !try_open_run_locked(cursor, is_small ? REGION_SMALL : REGION_MEDIUM, age, min_bytes))
        return (Extent){0};
    size_t size_bytes = MIN(MAX(min_bytes, wanted_bytes), cursor_room_bytes(cursor, age));
    Extent extent = {region_bottom(cursor->first) + cursor->used_bytes, size_bytes, cursor->is_zeroed};
    advance_locked(cursor, size_bytes);
    if (age == AGE_NEW) word_store(&allocated_bytes, word_load(&allocated_bytes) + size_bytes);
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
        place_locked(&first[i], run_placement(REGION_LARGE, region_index(first), size_bytes, i), AGE_NEW);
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

RegionList heap_select(Generation generation, bool (*test)(Region *region)) {
    LOCKED_SCOPE(&lock);
    RegionList selected = {0};
    size_t count = generation == GENERATION_YOUNG ? young_regions.count : bounds.used_end - bounds.first;
    for (size_t i = 0; i < count; i++) {
        Region *region = generation == GENERATION_YOUNG ? young_regions.items[i] : &gc_regions[bounds.first + i];
        if (region_has_objects(region) && (!test || test(region))) VECTOR_PUSH(&selected, region);
    }
    return selected;
}

void heap_promote(const RegionList *regions) {
    LOCKED_SCOPE(&lock);
    for (size_t i = 0; i < regions->count; i++) set_traits_locked(regions->items[i], REGION_REMEMBERS);
    unlist_young_locked();
}

void heap_prepare_tenure(bool names_candidates) {
    LOCKED_SCOPE(&lock);
    tenure.epoch = gc_epochs.current;
    tenure.names_candidates = names_candidates;
    for (Region *region = &gc_regions[bounds.first]; region < &gc_regions[bounds.used_end]; region++)
        if (region_has_objects(region))
            set_traits_locked(region, (region_traits(region) & REGION_YOUNG) | traits_after_tenure(region));
}

void heap_finish_tenure(void) {
    LOCKED_SCOPE(&lock);
    size_t newer_count = 0;
    for (size_t i = young_regions.count; i-- > 0;) {
        Region *region = young_regions.items[i];
        if (word_load(&region->epoch) > tenure.epoch) continue;
        set_traits_locked(region, traits_after_tenure(region));
        if (region->age != AGE_NEW || newer_count++ >= SAMPLED_REGIONS) region->age = AGE_OLD;
    }
    unlist_young_locked();
}

// The barrier must never see a kept region lose its trait, so those are flagged while the others lose theirs.
void heap_keep_candidates(const RegionList *kept) {
    LOCKED_SCOPE(&lock);
    bool *is_kept = NEW_ARRAY(bool, bounds.used_end - bounds.first);
    for (size_t i = 0; i < kept->count; i++) is_kept[region_index(kept->items[i]) - bounds.first] = true;
    for (Region *region = &gc_regions[bounds.first]; region < &gc_regions[bounds.used_end]; region++)
        if (region_traits(region) & REGION_CANDIDATE && !is_kept[region_index(region) - bounds.first])
            set_traits_locked(region, REGION_REMEMBERS);
    free(is_kept);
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
    ASSERT(region_has_objects(region) && !region_is_pinned(region), "region %zu is free or pinned",
           region_index(region));
    set_used_locked(region, 0);
    set_state_locked(region, REGION_FREE);
    set_traits_locked(region, 0);
    region->freed_at_seconds = now_seconds;
}

void heap_free(const RegionList *regions) {
    for (size_t i = 0; i < regions->count; i++) {
        poison_if_verifying(regions->items[i]);
        marks_clear(regions->items[i]);
        if (!region_is_young(regions->items[i])) remembered_erase_region(regions->items[i]);
    }
    uint32_t now_seconds = uptime_seconds();
    LOCKED_SCOPE(&lock);
    for (size_t i = 0; i < regions->count; i++) free_locked(regions->items[i], now_seconds);
    unlist_young_locked();
}

void heap_rearrange(const Placement *placements, size_t count) {
    uint32_t now_seconds = uptime_seconds();
    LOCKED_SCOPE(&lock);
    for (size_t index = bounds.first + count; index-- > bounds.first;) { // Downwards, so that the peak stays true.
        Region *region = &gc_regions[index];
        Placement placement = placements[index - bounds.first];
        if (region->state == REGION_CLEARING) continue;
        marks_clear(region);
        remembered_erase_region(region);
        if (placement.state != REGION_FREE) {
            place_locked(region, placement, AGE_OLD);
        } else if (region->state != REGION_FREE) {
            poison_if_verifying(region);
            free_locked(region, now_seconds);
        }
    }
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
Extent heap_commit_next(size_t page_bytes) {
    uint32_t now_seconds = uptime_seconds();
    LOCKED_SCOPE(&lock);
    size_t index = lowest_free;
    while (index < bounds.end && !lacks_memory(&gc_regions[index])) index++;
    Extent extent = {.start = index << REGION_SHIFT};
    size_t end = MIN(align_up(extent.start + 1, page_bytes) >> REGION_SHIFT, bounds.end);
    for (; index < end && lacks_memory(&gc_regions[index]); index++) {
        set_committed_locked(&gc_regions[index], true);
        gc_regions[index].freed_at_seconds = now_seconds;
        bounds.used_end = MAX(bounds.used_end, index + 1);
        extent.size_bytes += REGION_BYTES;
    }
    return extent;
}

static void verify_region_locked(const Region *region) {
    size_t index = region_index(region);
    if (!region_has_objects(region)) {
        CHECK(!region->used_bytes && !region_is_pinned(region), "region %zu is free, but is used or pinned", index);
        CHECK(region->state != REGION_FREE || index >= lowest_free, "the free region %zu would not be found", index);
        return;
    }
    const Region *first = run_first(region);
    CHECK(region->used_bytes <= REGION_BYTES && region->is_committed, "region %zu lacks the memory it uses", index);
    CHECK(first == region ||
              (first < region && run_first(region - 1) == first && region[-1].used_bytes == REGION_BYTES),
          "region %zu does not continue a full run from region %u", index, region->first_index);
    CHECK(region_traits(region) && region_traits(region) == region_traits(first), "region %zu has the wrong traits",
          index);
    CHECK(word_load(&region->epoch) == word_load(&first->epoch), "the run of region %zu is of two epochs", index);
}

void heap_verify(void) {
    LOCKED_SCOPE(&lock);
    size_t free = bounds.end - bounds.used_end, committed = 0, used = 0;
    for (const Region *region = &gc_regions[bounds.first]; region < &gc_regions[bounds.used_end]; region++) {
        verify_region_locked(region);
        free += region->state == REGION_FREE;
        committed += region->is_committed;
        used += region->used_bytes;
    }
    CHECK(young_regions.count == word_load(&young_count), "%zu of %lu young regions are listed", young_regions.count,
          word_load(&young_count));
    CHECK(free == word_load(&free_count) && committed == word_load(&committed_count) && used == used_bytes,
          "the heap has %zu free and %zu committed regions and %zu bytes in use, but counts %lu, %lu and %zu", free,
          committed, used, word_load(&free_count), word_load(&committed_count), used_bytes);
}

static void show_region_to_leak_checker(const Region *region, void *context) {
    if (region->state != REGION_FREE) leak_checker_add_roots((void *)region_bottom(region), region->used_bytes);
}

void gc_show_heap_to_leak_checker(void) {
    if (leak_checker_is_there()) heap_each_region(show_region_to_leak_checker, NULL);
}
