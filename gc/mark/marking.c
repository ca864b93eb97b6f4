#include "gc/mark/marking.h"

#include "gc/heap/area_chunks.h"
#include "gc/heap/remembered.h"
#include "gc/heap/tracing.h"
#include "gc/heap/workers.h"
#include "gc/host.h"
#include "gc/mark/mark_pool.h"
#include "gc/mark/references.h"
#include "gc/probes.h"
#include "support/work.h"

#include <string.h>

enum {
    STACK_TASKS = 1024,
    PREFETCH_DEPTH = 8, // Tasks wait in a queue this long while their object arrives (Cher, Hosking and Vijaykumar).
    BATCH_TASKS = 256,  // Between looks at whether others need work.
    SLICE_SLOTS = 256,
    SLICES_PER_GROUP = 16,
    LIVE_CACHE_ENTRIES = 1024,
    TASKS_BEFORE_YIELDING = 32 * 1024, // So that old marking advances even between young cycles that come back to back.
};

// Live bytes that have yet to be added to a region, which takes an atomic operation.
typedef struct {
    uint32_t region_index, size_bytes;
} LiveEntry;

typedef struct {
    Generation generation;
    size_t depth;
    size_t spent; // Tasks, and the slots of slices and chunks.
    MarkTask stack[STACK_TASKS];
    LiveEntry live_cache[LIVE_CACHE_ENTRIES];
    size_t unreported_bytes;
} Marker;

static AtomicWord live_bytes[GENERATION_COUNT];
static AtomicByte is_asked_to_yield;

static void flush_live_entry(LiveEntry *entry) {
    if (entry->size_bytes) u32_add_acq_rel(&gc_regions[entry->region_index].live_bytes, entry->size_bytes);
    entry->size_bytes = 0;
}

ALWAYS_INLINE void count_live(Marker *marker, uintptr_t object, size_t size_bytes) {
    uint32_t index = (uint32_t)(object >> REGION_SHIFT);
    LiveEntry *entry = &marker->live_cache[index % LIVE_CACHE_ENTRIES];
    if (UNLIKELY(entry->region_index != index)) {
        flush_live_entry(entry);
        entry->region_index = index;
    }
    entry->size_bytes += (uint32_t)MIN(size_bytes, MAX_MEDIUM_OBJECT_BYTES);
    marker->unreported_bytes += size_bytes;
}

// The oldest tasks go: in a depth-first walk, they lead to the most work.
NOINLINE static void share_half(Marker *marker) {
    size_t count = marker->depth / 2;
    mark_pool_add(marker->generation, marker->stack, count);
    marker->depth -= count;
    memmove(marker->stack, marker->stack + count, marker->depth * sizeof(MarkTask));
}

ALWAYS_INLINE void push(Marker *marker, MarkTask task) {
    if (UNLIKELY(marker->depth == STACK_TASKS)) share_half(marker);
    marker->stack[marker->depth++] = task;
}

// From here on `generation` is the marker's. It is passed on so that inlining makes one loop for each.

ALWAYS_INLINE void mark_object(Marker *marker, Generation generation, uintptr_t object, Strength strength) {
    if (object && marks_try_set(generation, object, strength)) push(marker, task_for_object(object, strength));
}

// Old marking notes the slots that would need updating, so that no second walk has to find them.
ALWAYS_INLINE void mark_slot(Marker *marker, Generation generation, Slot *slot, Strength strength) {
    uintptr_t object = slot_read(slot);
    if (generation == GENERATION_OLD && object) remember_crossing(slot, object);
    mark_object(marker, generation, object, strength);
}

ALWAYS_INLINE void mark_for_old(Slot *slot, void *marker) { mark_slot(marker, GENERATION_OLD, slot, STRENGTH_STRONG); }
ALWAYS_INLINE void mark_for_young(Slot *slot, void *marker) {
    mark_slot(marker, GENERATION_YOUNG, slot, STRENGTH_STRONG);
}

ALWAYS_INLINE void claim_area(Marker *marker, Generation generation, HandleArea *area, Strength strength) {
    if (generation == GENERATION_YOUNG || !area || !area_try_claim(area, strength)) return;
    AreaChunk *chunk = area_first_chunk(area);
    if (chunk) push(marker, task_for_handles(chunk, strength));
}

ALWAYS_INLINE void scan_slice(Marker *marker, Generation generation, uintptr_t array, size_t slice, Strength strength) {
    size_t start = slice * SLICE_SLOTS, length = field_u32(array, ARRAY_LENGTH_OFFSET);
    size_t end = MIN(start + SLICE_SLOTS, length);
    // Each slice leads to the next. The first of a group leads to the next group too, so that markers can share an
    // array.
    if (slice % SLICES_PER_GROUP == 0 && (slice + SLICES_PER_GROUP) * SLICE_SLOTS < length)
        push(marker, task_for_slice(array, slice + SLICES_PER_GROUP, strength));
    if (end < length && (slice + 1) % SLICES_PER_GROUP) push(marker, task_for_slice(array, slice + 1, strength));
    for (size_t i = start; i < end; i++)
        mark_slot(marker, generation, slot_at(array, ARRAY_DATA_OFFSET + i * SLOT_BYTES), strength);
    marker->spent += (end - start) / 4;
}

static void scan_handles(Marker *marker, AreaChunk *chunk, Strength strength) {
    if (chunk->next) push(marker, task_for_handles(chunk->next, strength));
    size_t count = u32_load_acquire(&chunk->count);
    for (size_t i = 0; i < count; i++) mark_object(marker, GENERATION_OLD, slot_read(chunk_slot(chunk, i)), strength);
    marker->spent += count / 4;
}

ALWAYS_INLINE void mark_remembered(Slot *slot, void *marker) {
    mark_for_young(slot, marker);
    ((Marker *)marker)->spent++;
}

NOINLINE static void scan_remembered(Marker *marker, const Region *region) {
    slot_set_each(&gc_remembered_before, region, mark_remembered, marker);
}

typedef struct {
    Marker *marker;
    Strength strength;
    const Slot *referent; // To be passed over.
} UnusualScan;

static void mark_unless_referent(Slot *slot, void *context) {
    const UnusualScan *scan = context;
    if (slot != scan->referent)
        mark_slot(scan->marker, scan->marker->generation, slot, scan->strength);
    else if (scan->marker->generation == GENERATION_OLD)
        remember_crossing(slot, slot_read(slot));
}

// Loaders, mirrors and References, and whatever only a finalizer reaches.
NOINLINE static void scan_unusual(Marker *marker, uintptr_t object, const Shape *shape, Strength strength) {
    Generation generation = marker->generation;
    UnusualScan scan = {marker, strength, NULL};
    claim_area(marker, generation, area_named_by(object, shape), strength);
    // A Reference that only a finalizer reaches is not discovered: it would have to be kept in order to be queued.
    if (shape_is_reference(shape) && strength == STRENGTH_STRONG &&
        references_try_discover(generation, object, shape)) {
        Slot *referent = slot_at(object, REFERENT_OFFSET);
        if (shape->kind == SHAPE_FINAL_REFERENCE) mark_slot(marker, generation, referent, STRENGTH_FINAL);
        scan.referent = referent;
    }
    each_slot(object, shape, mark_unless_referent, &scan);
}

ALWAYS_INLINE void scan_object(Marker *marker, Generation generation, uintptr_t object, Strength strength) {
    ASSERT(!header_is_forwarded(header_of(object)), "%#lx is forwarded during marking", object);
    const Shape *shape = shape_of(object);
    claim_area(marker, generation, shape->area, strength);
    if (LIKELY(shape->kind == SHAPE_PLAIN && strength == STRENGTH_STRONG)) {
        count_live(marker, object, shape->size_bytes);
        if (generation == GENERATION_OLD)
            each_field(object, shape, mark_for_old, marker);
        else
            each_field(object, shape, mark_for_young, marker);
        return;
    }
    count_live(marker, object, shaped_size_bytes(object, shape));
    if (shape->kind == SHAPE_REF_ARRAY)
        scan_slice(marker, generation, object, 0, strength);
    else if (shape->kind != SHAPE_DATA_ARRAY)
        scan_unusual(marker, object, shape, strength);
}

ALWAYS_INLINE void run_task(Marker *marker, Generation generation, MarkTask task) {
    uintptr_t address = task_address(task);
    if (LIKELY(task_kind(task) == TASK_OBJECT))
        scan_object(marker, generation, address, task_strength(task));
    else if (task_kind(task) == TASK_HANDLES)
        scan_handles(marker, (AreaChunk *)address, task_strength(task));
    else if (task_kind(task) == TASK_REMEMBERED)
        scan_remembered(marker, region_of(address));
    else
        scan_slice(marker, generation, address & (((uintptr_t)1 << TASK_SLICE_SHIFT) - 1), address >> TASK_SLICE_SHIFT,
                   task_strength(task));
}

ALWAYS_INLINE void run_batch(Marker *marker, Generation generation) {
    MarkTask queue[PREFETCH_DEPTH];
    size_t entered = 0;
    size_t left = 0;
    for (size_t limit = marker->spent + BATCH_TASKS; marker->spent < limit; marker->spent++) {
        while (marker->depth && entered - left < PREFETCH_DEPTH) {
            MarkTask task = marker->stack[--marker->depth];
            __builtin_prefetch((void *)task.bits);
            queue[entered++ % PREFETCH_DEPTH] = task;
        }
        if (entered == left) return;
        run_task(marker, generation, queue[left++ % PREFETCH_DEPTH]);
    }
    while (entered != left) push(marker, queue[--entered % PREFETCH_DEPTH]);
}

NOINLINE static void run_old_batch(Marker *marker) { run_batch(marker, GENERATION_OLD); }
NOINLINE static void run_young_batch(Marker *marker) { run_batch(marker, GENERATION_YOUNG); }

// Slowly, so that a recording sees each object change its colour.
NOINLINE static void run_one_watched(Marker *marker) {
    MarkTask task = marker->stack[--marker->depth];
    run_task(marker, marker->generation, task);
    marker->spent++;
    probe_scanned(task_kind(task) == TASK_OBJECT ? task_address(task) : 0);
}

typedef struct {
    Generation generation;
    size_t budget;
    bool may_wait, may_yield;
    size_t spent;
} Stint;

static bool is_over(const Stint *stint, size_t spent) {
    return spent >= stint->budget ||
           (stint->may_yield && spent >= TASKS_BEFORE_YIELDING && byte_load(&is_asked_to_yield));
}

static bool try_work(Stint *stint) {
    Marker marker;
    Generation generation = marker.generation = stint->generation;
    marker.depth = mark_pool_begin_work(generation, marker.stack, STACK_TASKS / 4, stint->may_wait);
    if (!marker.depth) return false;
    marker.spent = stint->spent;
    marker.unreported_bytes = 0;
    memset(marker.live_cache, 0, sizeof marker.live_cache);
    while (marker.depth && !is_over(stint, marker.spent)) {
        (probes_follow_objects()        ? run_one_watched
         : generation == GENERATION_OLD ? run_old_batch
                                        : run_young_batch)(&marker);
        word_add_acq_rel(&live_bytes[generation], (intptr_t)marker.unreported_bytes);
        marker.unreported_bytes = 0;
        if (mark_pool_is_wanted(generation)) share_half(&marker);
    }
    for (size_t i = 0; i < LIVE_CACHE_ENTRIES; i++) flush_live_entry(&marker.live_cache[i]);
    mark_pool_add(generation, marker.stack, marker.depth);
    mark_pool_end_work(generation);
    work_count(marker.spent - stint->spent);
    stint->spent = marker.spent;
    return true;
}

static void drain_on_worker(unsigned worker_index, void *context) {
    Stint stint = *(const Stint *)context;
    while (!is_over(&stint, stint.spent) && try_work(&stint)) continue;
}

bool marking_try_drain(Generation generation, bool may_yield) {
    gc_run_on_workers(drain_on_worker, &(Stint){generation, SIZE_MAX, .may_wait = true, .may_yield = may_yield});
    return !may_yield || !byte_load(&is_asked_to_yield) || mark_pool_is_empty(generation);
}

void marking_begin(Generation generation) {
    RegionList regions = heap_select(generation, NULL);
    for (size_t i = 0; i < regions.count; i++) marks_clear(regions.items[i]);
    VECTOR_FREE(&regions);
    word_store(&live_bytes[generation], 0);
}

static void mark_root_slot(Slot *slot, void *batch) { mark_batch_add(batch, slot_read(slot)); }

void marking_add_remembered_roots(void) {
    RegionList regions = slot_set_regions(&gc_remembered_before);
    MarkTask *tasks = NEW_ARRAY(MarkTask, regions.count);
    for (size_t i = 0; i < regions.count; i++) tasks[i] = (MarkTask){region_bottom(regions.items[i]) | TASK_REMEMBERED};
    mark_pool_add(GENERATION_YOUNG, tasks, regions.count);
    free(tasks);
    VECTOR_FREE(&regions);

    MarkBatch batch = {.generation = GENERATION_YOUNG};
    remembered_handles_each(HANDLE_STRONG, mark_root_slot, &batch);
    gc_host_visit_young_code_slots(mark_root_slot, &batch);
    mark_batch_flush(&batch);
}

void marking_ask_to_yield(bool is_asked) { byte_store(&is_asked_to_yield, is_asked); }
bool marking_try_slice(Generation generation, size_t budget) {
    return try_work(&(Stint){generation, .budget = budget});
}
size_t marking_live_bytes(Generation generation) { return word_load(&live_bytes[generation]); }
