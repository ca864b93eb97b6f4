#include "gc/collection_set.h"

#include "gc/holds.h"
#include "gc/updating.h"
#include "gc/watch.h"
#include "gc/workers.h"
#include "logging/log.h"

enum {
    MIN_GARBAGE_BYTES = REGION_BYTES / 4, // In a region that is worth copying.
    PAYBACK_FRACTION = 4,                 // Updating walks all that is live, so it must win at least this part of it.
};

AtomicByte gc_collection_set_map[MAX_REGIONS];

static RegionList chosen;

static bool is_old(Region *region) { return !region_is_new(region); }

static bool is_dead(const Region *region) {
    const Region *first = region_first(region);
    return !region_is_new(region) && !u32_load(&first->live_bytes) && !region_is_pinned(first);
}

// Marking goes on meanwhile, so each region's count is read once.
typedef struct {
    Region *region;
    size_t live_bytes;
} Candidate;

typedef struct {
    VECTOR(Candidate) candidates;
    size_t live_bytes, dead_region_bytes;
} Survey;

static bool takes_every_region(void) { return gc_config.stress || gc_config.evacuates_all; }

static Survey survey_old_regions(void) {
    Survey survey = {0};
    RegionList old = heap_select(is_old);
    for (size_t i = 0; i < old.count; i++) {
        Region *region = old.items[i];
        size_t live_bytes = u32_load(&region->live_bytes);
        survey.live_bytes += live_bytes;
        if (is_dead(region))
            survey.dead_region_bytes += REGION_BYTES;
        else if (region->state == REGION_SMALL && !region_is_pinned(region) &&
                 (takes_every_region() || live_bytes + MIN_GARBAGE_BYTES <= REGION_BYTES))
            VECTOR_PUSH(&survey.candidates, (Candidate){region, MIN(live_bytes, REGION_BYTES)});
    }
    VECTOR_FREE(&old);
    return survey;
}

static int compare_live_bytes(const void *left, const void *right) {
    return (int)((const Candidate *)left)->live_bytes - (int)((const Candidate *)right)->live_bytes;
}

void collection_set_choose(bool is_wanted) {
    for (size_t i = 0; i < chosen.count; i++) byte_store(&gc_collection_set_map[region_index(chosen.items[i])], false);
    chosen.count = 0;
    Survey survey = survey_old_regions();
    Candidate *candidates = survey.candidates.items;
    if (candidates) qsort(candidates, survey.candidates.count, sizeof(Candidate), compare_live_bytes);

    // The program allocates meanwhile, so the copies count on half of what it may use.
    size_t shared_bytes = heap_available_bytes() + survey.dead_region_bytes;
    size_t room_bytes = heap_free_bytes() + survey.dead_region_bytes - MIN(shared_bytes / 2, heap_free_bytes());
    size_t count = 0;
    size_t copied_bytes = 0;
    while (count < survey.candidates.count && copied_bytes + candidates[count].live_bytes <= room_bytes * 7 / 8)
        copied_bytes += candidates[count++].live_bytes;

    size_t gain_bytes = count * REGION_BYTES - copied_bytes;
    bool pays = gain_bytes * PAYBACK_FRACTION >= MAX(survey.live_bytes, survey.dead_region_bytes);
    if (!is_wanted && !pays && !takes_every_region()) count = 0;
    for (size_t i = 0; i < count; i++) {
        VECTOR_PUSH(&chosen, candidates[i].region);
        byte_store(&gc_collection_set_map[region_index(candidates[i].region)], true);
    }
    LOG_INFO(TAGS_GC_ERGO, "Live: %zuK, in dead regions: %zuK, collection set: %zu regions with %zuK live",
             survey.live_bytes / KB, survey.dead_region_bytes / KB, count, count ? copied_bytes / KB : 0);
    VECTOR_FREE(&survey.candidates);
}

bool collection_set_is_empty(void) { return !chosen.count; }

static void evacuate_object(uintptr_t object, void *context) { evacuate(object); }
static void evacuate_region(Region *region) { marks_each_object(region, evacuate_object, NULL); }

static void evacuate_every_second(uintptr_t object, void *seen_count) {
    if (++*(size_t *)seen_count % 2) evacuate(object);
}

void collection_set_evacuate(void) {
    size_t seen_count = 0;
    if (holds_is_wanted(HOLD_MID_EVACUATION))
        for (size_t i = 0; i < chosen.count; i++)
            marks_each_object(chosen.items[i], evacuate_every_second, &seen_count);
    holds_pass(HOLD_MID_EVACUATION);
    region_job_run(&chosen, evacuate_region);
}

void collection_set_update_references(void) {
    RegionList regions = heap_select(region_needs_updating);
    region_job_run(&regions, region_update_references);
    VECTOR_FREE(&regions);
}

// The forwarded originals beside it are garbage, which no later walk will read (hazard 13).
static void clear_stays_bit(uintptr_t object, void *context) {
    for (Header header = header_of(object); !header_is_forwarded(header); header = header_of(object))
        if (header_try_replace(object, header, (Header){header.bits & ~(uintptr_t)STATUS_STAYS})) return;
}

void collection_set_free(void) {
    WATCH(watch_forget_originals());
    RegionList emptied = {0};
    for (size_t i = 0; i < chosen.count; i++) {
        Region *region = chosen.items[i];
        byte_store(&gc_collection_set_map[region_index(region)], false);
        if (byte_load(&region->has_stays))
            marks_each_object(region, clear_stays_bit, NULL);
        else
            VECTOR_PUSH(&emptied, region);
        byte_store(&region->has_stays, false);
    }
    heap_free(&emptied);
    VECTOR_FREE(&emptied);
    chosen.count = 0;
}

static bool is_dead_or_else_age(Region *region) {
    if (is_old(region) && region->age < UINT8_MAX) region->age++;
    return is_dead(region);
}

void free_dead_regions(void) {
    RegionList dead = heap_select(is_dead_or_else_age);
    heap_free(&dead);
    VECTOR_FREE(&dead);
}
