#include "gc/marking.h"

#include "gc/area_chunks.h"
#include "gc/mark_pool.h"
#include "gc/references.h"
#include "gc/tracing.h"
#include "gc/watch.h"
#include "gc/workers.h"

#include <string.h>

enum {
    STACK_TASKS = 1024,
    PREFETCH_DEPTH = 8, // Tasks wait in a queue this long while their object arrives (Cher, Hosking and Vijaykumar).
    BATCH_TASKS = 256,  // Between looks at whether others need work.
    SLICE_SLOTS = 256,
    LIVE_CACHE_ENTRIES = 1024,
};

// Live bytes that have yet to be added to a region, which takes an atomic operation.
typedef struct {
    uint32_t region_index, size_bytes;
} LiveEntry;

typedef struct {
    size_t depth;
    size_t spent; // Tasks, and the slots of slices and chunks.
    MarkTask stack[STACK_TASKS];
    LiveEntry live_cache[LIVE_CACHE_ENTRIES];
    size_t unreported_bytes;
} Marker;

static AtomicWord live_bytes;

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
    entry->size_bytes += (uint32_t)MIN(size_bytes, REGION_BYTES);
    marker->unreported_bytes += size_bytes;
}

// The oldest tasks go: in a depth-first walk, they lead to the most work.
NOINLINE static void share_half(Marker *marker) {
    size_t count = marker->depth / 2;
    mark_pool_add(marker->stack, count);
    marker->depth -= count;
    memmove(marker->stack, marker->stack + count, marker->depth * sizeof(MarkTask));
}

ALWAYS_INLINE void push(Marker *marker, MarkTask task) {
    if (UNLIKELY(marker->depth == STACK_TASKS)) share_half(marker);
    marker->stack[marker->depth++] = task;
}

ALWAYS_INLINE void mark_slot(Marker *marker, Slot *slot, Strength strength) {
    uintptr_t object = slot_read(slot);
    if (object && marks_try_set(object, strength)) push(marker, task_for_object(object, strength));
}

ALWAYS_INLINE void mark_slot_strongly(Slot *slot, void *marker) { mark_slot(marker, slot, STRENGTH_STRONG); }

ALWAYS_INLINE void claim_area(Marker *marker, HandleArea *area, Strength strength) {
    if (!area || !area_try_claim(area, strength)) return;
    AreaChunk *chunk = area_first_chunk(area);
    if (chunk) push(marker, task_for_handles(chunk, strength));
}

static void scan_run(Marker *marker, Slot *first, size_t count, Strength strength) {
    for (size_t i = 0; i < count; i++) mark_slot(marker, slot_plus(first, i), strength);
    marker->spent += count / 4;
}

static void scan_slice(Marker *marker, uintptr_t array, size_t slice, Strength strength) {
    size_t start = slice * SLICE_SLOTS;
    size_t left = field_u32(array, ARRAY_LENGTH_OFFSET) - start;
    if (left > SLICE_SLOTS) push(marker, task_for_slice(array, slice + 1, strength));
    scan_run(marker, slot_plus(slot_at(array, ARRAY_DATA_OFFSET), start), MIN(left, SLICE_SLOTS), strength);
}

static void scan_handles(Marker *marker, AreaChunk *chunk, Strength strength) {
    if (chunk->next) push(marker, task_for_handles(chunk->next, strength));
    scan_run(marker, chunk_slot(chunk, 0), u32_load_acquire(&chunk->count), strength);
}

typedef struct {
    Marker *marker;
    Strength strength;
    const Slot *referent; // To be passed over.
} UnusualScan;

static void mark_unless_referent(Slot *slot, void *context) {
    const UnusualScan *scan = context;
    if (slot != scan->referent) mark_slot(scan->marker, slot, scan->strength);
}

// Loaders, mirrors and References, and whatever only a finalizer reaches.
NOINLINE static void scan_unusual(Marker *marker, uintptr_t object, const Shape *shape, Strength strength) {
    UnusualScan scan = {marker, strength, NULL};
    claim_area(marker, area_named_by(object, shape), strength);
    // A Reference that only a finalizer reaches is not discovered: it would have to be kept in order to be queued.
    if (shape_is_reference(shape) && strength == STRENGTH_STRONG && references_try_discover(object, shape)) {
        Slot *referent = slot_at(object, REFERENT_OFFSET);
        if (shape->kind == SHAPE_FINAL_REFERENCE) mark_slot(marker, referent, STRENGTH_FINAL);
        scan.referent = referent;
    }
    each_slot(object, shape, mark_unless_referent, &scan);
}

ALWAYS_INLINE void scan_object(Marker *marker, uintptr_t object, Strength strength) {
    const Shape *shape = shape_of(object);
    claim_area(marker, shape->area, strength);
    if (LIKELY(shape->kind == SHAPE_PLAIN && strength == STRENGTH_STRONG)) {
        count_live(marker, object, shape->size_bytes);
        each_field(object, shape, mark_slot_strongly, marker);
        return;
    }
    count_live(marker, object, shaped_size_bytes(object, shape));
    if (shape->kind == SHAPE_REF_ARRAY)
        scan_slice(marker, object, 0, strength);
    else if (shape->kind != SHAPE_DATA_ARRAY)
        scan_unusual(marker, object, shape, strength);
}

ALWAYS_INLINE void run_task(Marker *marker, MarkTask task) {
    uintptr_t address = task_address(task);
    if (LIKELY(task_kind(task) == TASK_OBJECT))
        scan_object(marker, address, task_strength(task));
    else if (task_kind(task) == TASK_HANDLES)
        scan_handles(marker, (AreaChunk *)address, task_strength(task));
    else
        scan_slice(marker, address & (((uintptr_t)1 << TASK_SLICE_SHIFT) - 1), address >> TASK_SLICE_SHIFT,
                   task_strength(task));
}

static void run_batch(Marker *marker) {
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
        run_task(marker, queue[left++ % PREFETCH_DEPTH]);
    }
    while (entered != left) push(marker, queue[--entered % PREFETCH_DEPTH]);
}

// Slowly, so that a recording sees each object change its colour.
NOINLINE static void run_one_watched(Marker *marker) {
    MarkTask task = marker->stack[--marker->depth];
    run_task(marker, task);
    marker->spent++;
    watch_scanned(task_kind(task) == TASK_OBJECT ? task_address(task) : 0);
}

static bool try_work(size_t budget, bool may_wait) {
    Marker marker;
    marker.depth = mark_pool_begin_work(marker.stack, STACK_TASKS / 4, may_wait);
    if (!marker.depth) return false;
    marker.spent = marker.unreported_bytes = 0;
    memset(marker.live_cache, 0, sizeof marker.live_cache);
    while (marker.depth && marker.spent < budget) {
        watch_is_on() ? run_one_watched(&marker) : run_batch(&marker);
        word_add_acq_rel(&live_bytes, (intptr_t)marker.unreported_bytes);
        marker.unreported_bytes = 0;
        if (mark_pool_is_wanted()) share_half(&marker);
    }
    for (size_t i = 0; i < LIVE_CACHE_ENTRIES; i++) flush_live_entry(&marker.live_cache[i]);
    mark_pool_add(marker.stack, marker.depth);
    mark_pool_end_work();
    return true;
}

static void drain_on_worker(unsigned worker_index, void *context) {
    while (try_work(SIZE_MAX, true)) continue;
}

void marking_begin(void) { word_store(&live_bytes, 0); }
void marking_drain(void) { gc_run_on_workers(drain_on_worker, NULL); }
bool marking_try_slice(size_t budget) { return try_work(budget, false); }
size_t marking_live_bytes(void) { return word_load(&live_bytes); }
