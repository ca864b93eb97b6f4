#include "gc/observe/recording.h"

#include "gc/heap/forwarding.h"
#include "gc/heap/heap.h"
#include "gc/heap/remembered.h"
#include "gc/observe/watch.h"
#include "gc/probes.h"

#include <string.h>

enum { SHARE_STEPS = 15 };

// Regions of an earlier epoch have had their live bytes counted, or are having them counted. Zero if none has.
static AtomicWord counted_before_epoch;

// A run of regions that look alike: a letter for the state, a digit each for the used and the live share, and a count.
typedef struct {
    Text text;
    char look[4];
    size_t run_length;
} Map;

static char share_digit(size_t size_bytes) {
    return "0123456789abcdef"[(MIN(size_bytes, REGION_BYTES) * SHARE_STEPS + REGION_BYTES - 1) / REGION_BYTES];
}

static void end_run(Map *map) {
    if (map->run_length) text_append(&map->text, map->look, strlen(map->look));
    if (map->run_length > 1) text_printf(&map->text, "%zu", map->run_length);
    map->run_length = 0;
}

static void add_look(Map *map, const char look[4]) {
    if (memcmp(look, map->look, sizeof map->look) != 0) end_run(map);
    memcpy(map->look, look, sizeof map->look);
    map->run_length++;
}

static char generation_letter(const Region *region) {
    if (!region_has_objects(region)) return 'F';
    return region_is_young(region)                                                    ? 'Y'
           : byte_load(&gc_remembered.regions[region_bottom(region) >> REGION_SHIFT]) ? 'R'
                                                                                      : 'O';
}

static char state_letter(const Region *region, bool is_counted) {
    if (!region_has_objects(region)) return 'F';
    if (region_is_large(region)) return is_counted ? 'M' : 'L';
    if (!is_counted) return 'N';
    return in_collection_set(region_bottom(region)) ? 'C' : 'O';
}

// A run's live bytes are spread evenly over it.
static size_t live_bytes_of(const Region *region) {
    size_t live_bytes = run_live_bytes(region);
    if (!live_bytes || !region->used_bytes) return 0;
    if (region_is_large(region)) return region->used_bytes;
    size_t run_bytes = run_top(region) - region_bottom(run_first(region));
    return MIN(live_bytes, run_bytes) * region->used_bytes / run_bytes;
}

static void add_region(const Region *region, void *context) {
    Map *maps = context;
    bool is_counted = region_has_objects(region) && word_load(&region->epoch) < word_load(&counted_before_epoch);
    add_look(&maps[0], (char[4]){state_letter(region, is_counted), share_digit(region->used_bytes),
                                 share_digit(is_counted ? live_bytes_of(region) : 0)});
    add_look(&maps[1], (char[4]){generation_letter(region)});
}

static GcUsage record_use(RecordKind kind, int64_t sample_number) {
    GcUsage usage = heap_usage();
    RECORD(kind, .values = {sample_number, (int64_t)usage.used_bytes, (int64_t)usage.committed_bytes});
    return usage;
}

static void record_heap(RecordKind use_kind, RecordKind map_kind, int64_t sample_number) {
    GcUsage usage = record_use(use_kind, sample_number);
    Map maps[2] = {0}; // Of states, and of generations.
    heap_each_region(add_region, maps);
    for (size_t i = 0; i < COUNT_OF(maps); i++) end_run(&maps[i]);
    RECORD(map_kind, .texts = {text_chars(&maps[0].text), text_chars(&maps[1].text)},
           .values = {sample_number, (int64_t)regions_for(usage.max_bytes), REGION_BYTES});
    for (size_t i = 0; i < COUNT_OF(maps); i++) text_free(&maps[i].text);
}

void probe_barriers_changed(void) {
    uint8_t on = byte_load(&gc_barriers);
    RECORD(RECORD_BARRIERS, .values = {!!(on & BARRIER_MARKING), !!(on & BARRIER_FORWARDING), !!(on & BARRIER_WEAK)});
}

void gc_record_sample(int64_t number) { record_heap(RECORD_SAMPLED_HEAP, RECORD_SAMPLED_REGIONS, number); }

void recording_begin_cycle(uint64_t number, const char *cause, bool is_young) {
    if (!recorder_is_on()) return;
    if (number == 0) recorder_name_thread("GC Driver", false);
    RECORD(RECORD_CYCLE_START, .texts = {cause}, .values = {(int64_t)number, is_young});
    probe_barriers_changed();
    word_store(&counted_before_epoch, gc_epochs.is_marking[GENERATION_OLD] ? gc_epochs.marking[GENERATION_OLD] : 0);
    record_heap(RECORD_HEAP, RECORD_REGIONS, 0);
}

void recording_end_step(Phase phase) {
    if (!recorder_is_on()) return;
    watch_look();
    if (phase == PHASE_INIT_MARK_GROSS) word_store(&counted_before_epoch, gc_epochs.current);
    // Cleanup comes next, and a chart should show that it is what frees the memory.
    if (phase == PHASE_CLASS_UNLOADING || phase == PHASE_UPDATE_REFERENCES) record_use(RECORD_HEAP, 0);
    if (phase == PHASE_MARK || phase == PHASE_CLEANUP || phase == PHASE_EVACUATION || phase == PHASE_FULL_GROSS)
        record_heap(RECORD_HEAP, RECORD_REGIONS, 0);
}
