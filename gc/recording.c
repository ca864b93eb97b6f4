#include "gc/recording.h"

#include "gc/forwarding.h"
#include "gc/heap.h"
#include "gc/watch.h"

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
    if (map->run_length) text_append(&map->text, map->look, 3);
    if (map->run_length > 1) text_printf(&map->text, "%zu", map->run_length);
    map->run_length = 0;
}

static char state_letter(const Region *region, bool is_counted) {
    if (!region_has_objects(region)) return 'F';
    if (region->state != REGION_SMALL) return is_counted ? 'M' : 'L';
    if (!is_counted) return 'N';
    return in_collection_set(region_bottom(region)) ? 'C' : 'O';
}

static size_t live_bytes_of(const Region *region) {
    size_t live_bytes = u32_load(&region_first(region)->live_bytes);
    return region->state != REGION_SMALL && live_bytes ? region->used_bytes : MIN(live_bytes, region->used_bytes);
}

static void add_region(const Region *region, void *context) {
    Map *map = context;
    bool is_counted = region_has_objects(region) && word_load(&region->epoch) < word_load(&counted_before_epoch);
    char look[4] = {state_letter(region, is_counted), share_digit(region->used_bytes),
                    share_digit(is_counted ? live_bytes_of(region) : 0)};
    if (memcmp(look, map->look, sizeof look) != 0) end_run(map);
    memcpy(map->look, look, sizeof look);
    map->run_length++;
}

static GcUsage record_use(RecordKind kind, int64_t sample_number) {
    GcUsage usage = heap_usage();
    RECORD(kind, .values = {sample_number, (int64_t)usage.used_bytes, (int64_t)usage.committed_bytes});
    return usage;
}

static void record_heap(RecordKind use_kind, RecordKind map_kind, int64_t sample_number) {
    GcUsage usage = record_use(use_kind, sample_number);
    Map map = {0};
    heap_each_region(add_region, &map);
    end_run(&map);
    RECORD(map_kind, .texts = {text_chars(&map.text)},
           .values = {sample_number, (int64_t)regions_for(usage.max_bytes), REGION_BYTES});
    text_free(&map.text);
}

void gc_record_sample(int64_t number) { record_heap(RECORD_SAMPLED_HEAP, RECORD_SAMPLED_REGIONS, number); }

void recording_begin_cycle(uint64_t number, const char *cause) {
    if (!recorder_is_on()) return;
    if (number == 0) recorder_name_thread("GC Driver", false);
    RECORD(RECORD_CYCLE_START, .texts = {cause}, .values = {(int64_t)number});
    word_store(&counted_before_epoch, 0);
    record_heap(RECORD_HEAP, RECORD_REGIONS, 0);
}

void recording_end_step(Phase phase) {
    if (!recorder_is_on()) return;
    WATCH(watch_look());
    if (phase == PHASE_INIT_MARK_GROSS) word_store(&counted_before_epoch, gc_epochs.marking);
    // Cleanup comes next, and a chart should show that it is what frees the memory.
    if (phase == PHASE_CLASS_UNLOADING || phase == PHASE_UPDATE_REFERENCES) record_use(RECORD_HEAP, 0);
    if (phase == PHASE_MARK || phase == PHASE_CLEANUP || phase == PHASE_EVACUATION || phase == PHASE_FULL_GROSS)
        record_heap(RECORD_HEAP, RECORD_REGIONS, 0);
}
