#include "gc/evacuate/collection_set.h"

#include "gc/evacuate/selection.h"
#include "gc/heap/tracing.h"
#include "gc/heap/workers.h"
#include "gc/probes.h"

// A young region that stands still costs each cycle only the marking of its objects. So these wait longer: a sparse
// one, which is better copied, and an array of numbers, which may yet die young.
enum { PATIENT_TENURING_AGE = 8 };
static const size_t MOST_MARKED_TWICE_BYTES = 16 * MB; // If more survives a young cycle, full regions do not wait.

CollectionSet collection_set;

static RegionList *const chosen = &collection_set.chosen;
static bool has_old;

void collection_set_clear(void) {
    for (size_t i = 0; i < chosen->count; i++) byte_store(&gc_collection_set_map[region_index(chosen->items[i])], 0);
    chosen->count = collection_set.still_young.count = collection_set.promoted.count = 0;
    has_old = false;
}

void collection_set_add(Region *first, Age age_of_copies) {
    ASSERT(first == run_first(first) && !region_is_large(first), "region %zu cannot be evacuated", region_index(first));
    has_old |= !region_is_young(first);
    for (Region *region = first; region < first + first->start_count; region++) {
        VECTOR_PUSH(chosen, region);
        byte_store(&gc_collection_set_map[region_index(region)], age_of_copies);
    }
}

bool collection_set_has_old(void) { return has_old; }

// Its age counts this cycle already.
static bool is_due_for_promotion(const Region *region, Age tenuring_age) {
    const Region *first = run_first(region);
    bool can_wait =
        region_is_large(first) ? shape_of(region_bottom(first))->kind == SHAPE_DATA_ARRAY : run_is_sparse(first);
    return region->age > (can_wait ? PATIENT_TENURING_AGE : tenuring_age);
}

void collection_set_sort_out_the_rest(Generation generation, Age tenuring_age) {
    if (selection_findings().of_new.live_bytes > MOST_MARKED_TWICE_BYTES) tenuring_age = 0;
    RegionList regions = heap_select(generation, NULL), dead = {0};
    for (size_t i = 0; i < regions.count; i++) {
        Region *region = regions.items[i];
        if (!region_is_traced(region, generation)) continue;
        if (region->age < UINT8_MAX) region->age++;
        if (run_is_dead(region))
            VECTOR_PUSH(&dead, region);
        else if (generation == GENERATION_YOUNG && !in_collection_set(region_bottom(region)))
            VECTOR_PUSH(is_due_for_promotion(region, tenuring_age) ? &collection_set.promoted
                                                                   : &collection_set.still_young,
                        region);
    }
    heap_free(&dead);
    heap_promote(&collection_set.promoted);
    if (collection_set.promoted.count) handshake_all(NULL, NULL);
    VECTOR_FREE(&dead);
    VECTOR_FREE(&regions);
}

static void evacuate_object(uintptr_t object, void *context) { evacuate(object); }
static void evacuate_region(Region *region) { marks_each_object(region, evacuate_object, NULL); }

static void evacuate_every_second(uintptr_t object, void *seen_count) {
    if (++*(size_t *)seen_count % 2) evacuate(object);
}

void collection_set_evacuate_half(void) {
    size_t seen_count = 0;
    for (size_t i = 0; i < chosen->count; i++) marks_each_object(chosen->items[i], evacuate_every_second, &seen_count);
}

void collection_set_evacuate(void) {
    PROBE(point, HOLD_MID_EVACUATION);
    region_job_add(chosen, evacuate_region);
    region_job_run();
}

// The forwarded originals beside it are garbage, which no later walk will read (hazard 13).
static void clear_stays_bit(uintptr_t object, void *context) {
    for (Header header = header_of(object); !header_is_forwarded(header); header = header_of(object))
        if (header_try_replace(object, header, (Header){header.bits & ~(uintptr_t)STATUS_STAYS})) return;
}

// True if nothing stays in the run.
static bool leave_collection_set(Region *first) {
    bool is_emptied = true;
    for (Region *region = first; region < first + first->start_count; region++) {
        byte_store(&gc_collection_set_map[region_index(region)], false);
        if (!byte_load(&region->has_stays)) continue;
        marks_each_object(region, clear_stays_bit, NULL);
        byte_store(&region->has_stays, false);
        is_emptied = false;
    }
    return is_emptied;
}

void collection_set_free(void) {
    PROBE(originals_freed);
    RegionList emptied = {0};
    for (size_t i = 0; i < chosen->count; i += chosen->items[i]->start_count) {
        Region *first = chosen->items[i];
        if (!leave_collection_set(first)) continue;
        for (size_t part = 0; part < first->start_count; part++) VECTOR_PUSH(&emptied, first + part);
    }
    heap_refill_reserve();
    heap_free(&emptied);
    VECTOR_FREE(&emptied);
    collection_set_clear();
}
