#include "gc/evacuate/selection.h"

#include "gc/evacuate/collection_set.h"
#include "gc/heap/remembered.h"
#include "logging/log.h"

#include <stdlib.h>
#include <string.h>

// A run is worth copying if at least this part of it is garbage.
enum { YOUNG_GARBAGE_FRACTION = 8, OLD_GARBAGE_FRACTION = 4, SCARCE_GARBAGE_FRACTION = 32 };
enum {
    PAYBACK_FRACTION = 4, // Updating costs more as more is live, so evacuation must win at least this part of that.
    PORTION_COUNT = 8,    // Each portion costs a visit of all crossings, so there are few.
};
static const size_t MIN_PORTION_BYTES = 4 * MB;

// Marking goes on meanwhile, so each run's count is read once.
typedef struct {
    Region *first;
    size_t live_bytes, size_bytes;
} Run;
typedef VECTOR(Run) Runs;

typedef struct {
    Runs movable; // The emptiest first.
    size_t live_bytes, dead_region_bytes;
} Survey;

static Runs candidates;    // The emptiest first.
static size_t taken_count; // So many of them are in the collection set.
static size_t portion_bytes;
static AtomicWord garbage_bytes;
static bool has_candidate_traits;
static Findings findings;

static bool has_garbage(Run run, size_t fraction) {
    return gc_config.stress || gc_config.evacuates_all || run.live_bytes + run.size_bytes / fraction <= run.size_bytes;
}

static bool pays(bool is_wanted, size_t gain_bytes, const Survey *survey, size_t dead_bytes) {
    return is_wanted || gc_config.stress || gc_config.evacuates_all ||
           gain_bytes * PAYBACK_FRACTION >= MAX(survey->live_bytes, dead_bytes);
}

static Run measure(const Region *first) {
    size_t size_bytes = (size_t)first->start_count * REGION_BYTES, live_bytes = run_live_bytes(first);
    return (Run){(Region *)first, MIN(live_bytes, size_bytes), size_bytes};
}

bool run_is_sparse(const Region *first) {
    Run run = measure(first);
    return run.live_bytes + run.size_bytes / YOUNG_GARBAGE_FRACTION <= run.size_bytes;
}

static int live_bytes_per_region(const Run *run) { return (int)(run->live_bytes / regions_for(run->size_bytes)); }
static int compare_live_bytes(const void *left, const void *right) {
    return live_bytes_per_region(left) - live_bytes_per_region(right);
}

static void survey_region(Survey *survey, Region *region) {
    Survival *survival = region->age == AGE_NEW ? &findings.of_new : &findings.of_aged;
    survival->used_bytes += region->used_bytes;
    if (run_is_dead(region)) {
        survey->dead_region_bytes += REGION_BYTES;
        return;
    }
    size_t live_bytes = region_is_large(region) ? region->used_bytes : u32_load(&region->live_bytes);
    survival->live_bytes += live_bytes;
    survey->live_bytes += live_bytes;
    if (region == run_first(region) && !region_is_large(region) && !run_is_pinned(region))
        VECTOR_PUSH(&survey->movable, measure(region));
}

static Survey begin_choice(Generation generation) {
    collection_set_clear();
    taken_count = 0;
    findings.of_new = findings.of_aged = (Survival){0};
    Survey survey = {0};
    RegionList regions = heap_select(generation, NULL);
    for (size_t i = 0; i < regions.count; i++)
        if (region_is_traced(regions.items[i], generation)) survey_region(&survey, regions.items[i]);
    VECTOR_FREE(&regions);
    if (survey.movable.items) qsort(survey.movable.items, survey.movable.count, sizeof(Run), compare_live_bytes);
    return survey;
}

static void end_choice(Survey *survey, size_t copied_bytes) {
    LOG_INFO(TAGS_GC_ERGO, "Live: %zuK, in dead regions: %zuK, collection set: %zu regions with %zuK live",
             survey->live_bytes / KB, survey->dead_region_bytes / KB, collection_set.chosen.count, copied_bytes / KB);
    if (candidates.count)
        LOG_INFO(TAGS_GC_ERGO, "Old candidates: %zu of %zu runs taken", taken_count, candidates.count);
    VECTOR_FREE(&survey->movable);
}

// The program allocates meanwhile, so the copies count on half of what it may use.
static size_t room_for_copies(const Survey *survey) {
    size_t shared_bytes = heap_available_bytes() + survey->dead_region_bytes, free_bytes = heap_free_bytes();
    return (free_bytes + survey->dead_region_bytes - MIN(shared_bytes / 2, free_bytes)) * 7 / 8;
}

// Returns their live bytes.
static size_t take_candidates(size_t max_bytes) {
    size_t copied_bytes = 0;
    for (; taken_count < candidates.count; taken_count++) {
        Run run = candidates.items[taken_count];
        if (copied_bytes + run.live_bytes > max_bytes) break;
        copied_bytes += run.live_bytes;
        collection_set_add(run.first, AGE_OLD);
    }
    return copied_bytes;
}

// In a heap that is nearly all live, no region may ever be a quarter garbage. So fuller ones are listed too, for as
// long as less than half of what is not live would be free.
static size_t count_worth_moving(const Survey *survey, size_t *gain_bytes, bool *is_scarce) {
    size_t free_bytes = heap_available_bytes() + heap_young_bytes() + survey->dead_region_bytes, count = 0;
    size_t capacity_bytes = heap_occupied_bytes() + heap_available_bytes();
    size_t wanted_bytes = (capacity_bytes - MIN(survey->live_bytes, capacity_bytes)) / 2;
    *is_scarce = free_bytes < wanted_bytes;
    for (; count < survey->movable.count; count++) {
        Run run = survey->movable.items[count];
        if (!has_garbage(run, free_bytes + *gain_bytes < wanted_bytes ? SCARCE_GARBAGE_FRACTION : OLD_GARBAGE_FRACTION))
            break;
        *gain_bytes += run.size_bytes - run.live_bytes;
    }
    return count;
}

void selection_choose_old(bool is_wanted, Portion portion) {
    Survey survey = begin_choice(GENERATION_OLD);
    size_t gain_bytes = 0, live_bytes = 0;
    bool is_scarce = false;
    size_t count = count_worth_moving(&survey, &gain_bytes, &is_scarce);
    findings.found_old_garbage = pays(is_scarce, gain_bytes, &survey, survey.dead_region_bytes);
    candidates.count = 0;
    has_candidate_traits = true;
    for (size_t i = 0; (is_wanted || findings.found_old_garbage) && i < count; i++) {
        if (!(region_traits(survey.movable.items[i].first) & REGION_CANDIDATE)) continue;
        VECTOR_PUSH(&candidates, survey.movable.items[i]);
        live_bytes += survey.movable.items[i].live_bytes;
    }
    portion_bytes = MAX(live_bytes / PORTION_COUNT, MIN_PORTION_BYTES);
    size_t max_bytes = MIN(room_for_copies(&survey), portion == PORTION_ALL ? SIZE_MAX : portion_bytes);
    end_choice(&survey, portion == PORTION_NONE ? 0 : take_candidates(max_bytes));
}

void selection_choose_young(bool is_wanted, Age tenuring_age) {
    Survey survey = begin_choice(GENERATION_YOUNG);
    size_t room_bytes = room_for_copies(&survey), count = 0, copied_bytes = 0, gain_bytes = 0;
    for (; count < survey.movable.count; count++) {
        Run run = survey.movable.items[count];
        if (!has_garbage(run, YOUNG_GARBAGE_FRACTION) || copied_bytes + run.live_bytes > room_bytes) break;
        copied_bytes += run.live_bytes;
        gain_bytes += run.size_bytes - run.live_bytes;
    }
    bool takes_old = candidates.count && !gc_epochs.is_marking[GENERATION_OLD];
    if (!pays(is_wanted || takes_old, gain_bytes, &survey, 0)) count = copied_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        Region *first = survey.movable.items[i].first;
        collection_set_add(first, first->age < tenuring_age ? first->age + 1 : AGE_OLD);
    }
    if (takes_old) copied_bytes += take_candidates(MIN(room_bytes - copied_bytes, portion_bytes));
    end_choice(&survey, copied_bytes);
}

Findings selection_findings(void) { return findings; }

void candidates_settle(void) {
    RegionList kept = {0};
    size_t sum_bytes = 0;
    for (const Run *run = candidates.items; run != candidates.items + candidates.count; run++) {
        for (size_t part = 0; part < run->first->start_count; part++) VECTOR_PUSH(&kept, run->first + part);
        sum_bytes += run->size_bytes - run->live_bytes + 1;
    }
    heap_keep_candidates(&kept);
    VECTOR_FREE(&kept);
    word_store(&garbage_bytes, sum_bytes);
    has_candidate_traits = candidates.count;
    if (!candidates.count) slot_set_erase(&gc_crossings);
}

void candidates_drop_evacuated(void) {
    if (!taken_count) return;
    candidates.count -= taken_count;
    memmove(candidates.items, candidates.items + taken_count, candidates.count * sizeof(Run));
    taken_count = 0;
    candidates_settle();
}

void candidates_forget(void) {
    candidates.count = taken_count = 0;
    if (has_candidate_traits) candidates_settle();
}

size_t candidates_garbage_bytes(void) { return word_load(&garbage_bytes); }
