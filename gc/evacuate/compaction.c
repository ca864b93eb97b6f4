#include "gc/evacuate/compaction.h"

#include "gc/heap/area_chunks.h"
#include "gc/heap/workers.h"
#include "gc/host.h"
#include "gc/probes.h"

#include <string.h>

enum { BLOCK_BYTES = 1 << MARK_WORD_SHIFT };

// The objects that start in one block move together, so one address and a count of bits place them all.
typedef struct {
    uintptr_t destination;
    uint64_t live_words; // The words of the block that those objects cover.
} Block;

static HeapBounds bounds;
static Block *blocks;
static Placement *placements;
static size_t next_index; // The lowest region that has no plan yet. Never above the one being planned.

// The runs into which objects are going.
typedef struct {
    size_t first_index, used_bytes, size_bytes;
} Filling;
static Filling small_filling, medium_filling;

static Block *block_of(uintptr_t address) {
    return &blocks[(address - (bounds.first << REGION_SHIFT)) >> MARK_WORD_SHIFT];
}

static Placement *placement_of(size_t index) { return &placements[index - bounds.first]; }

static bool is_fixed(const Region *region) {
    return region->state == REGION_CLEARING || (region_has_objects(region) && run_is_pinned(region));
}

static uintptr_t new_address(uintptr_t object) {
    const Block *block = object ? block_of(object) : NULL;
    if (!block || !block->destination) return object;
    return block->destination +
           (size_t)__builtin_popcountl(block->live_words & (mark_bit(object) - 1)) * OBJECT_ALIGNMENT;
}

static size_t take_run(size_t count) {
    for (size_t length = 0; length < count; next_index++) length = is_fixed(&gc_regions[next_index]) ? 0 : length + 1;
    return next_index - count;
}

static void place_run(RegionState state, size_t first_index, size_t size_bytes) {
    for (size_t part = 0; part < regions_for(size_bytes); part++)
        *placement_of(first_index + part) = run_placement(state, first_index, size_bytes, part);
}

// A run as long as the source holds all that is left of that, so no object moves upwards. It is made longer if that
// suits these objects and the regions up to the source's end allow it.
static Filling open_run(const Region *source, size_t object_bytes) {
    size_t first_index = take_run(source->start_count);
    size_t best_end = first_index + (source->state == REGION_MEDIUM ? run_length_for(object_bytes) : 1);
    size_t source_end = region_index(source) + source->start_count;
    while (next_index < MIN(best_end, source_end) && !is_fixed(&gc_regions[next_index])) next_index++;
    return (Filling){first_index, .size_bytes = (next_index - first_index) * REGION_BYTES};
}

static void plan_block(uintptr_t start) {
    Block *block = block_of(start);
    size_t total_bytes = 0;
    for (uintptr_t bits = marks_at(start); bits; bits &= bits - 1) {
        unsigned word = (unsigned)__builtin_ctzl(bits);
        uintptr_t object = start + (size_t)word * OBJECT_ALIGNMENT;
        size_t size_bytes = shaped_size_bytes(object, shape_of(object));
        block->live_words |= (size_bytes < BLOCK_BYTES ? mark_bit(size_bytes) - 1 : UINT64_MAX) << word;
        total_bytes += size_bytes;
    }
    if (!total_bytes) return;
    const Region *source = run_first(region_of(start));
    Filling *filling = source->state == REGION_SMALL ? &small_filling : &medium_filling;
    if (filling->used_bytes + total_bytes > filling->size_bytes) *filling = open_run(source, total_bytes);
    block->destination = region_bottom(&gc_regions[filling->first_index]) + filling->used_bytes;
    filling->used_bytes += total_bytes;
    place_run(source->state, filling->first_index, filling->used_bytes);
}

static void plan_large(uintptr_t object) {
    size_t size_bytes = shaped_size_bytes(object, shape_of(object));
    size_t first_index = take_run(regions_for(size_bytes));
    place_run(REGION_LARGE, first_index, size_bytes);
    block_of(object)->destination = region_bottom(&gc_regions[first_index]);
}

static void plan_region(const Region *region) {
    uintptr_t bottom = region_bottom(region);
    if (is_fixed(region))
        *placement_of(region_index(region)) =
            (Placement){region->state, region->used_bytes, region->first_index, region->start_count};
    else if (region->state == REGION_LARGE)
        plan_large(bottom);
    else if (region->state == REGION_SMALL || region->state == REGION_MEDIUM)
        for (uintptr_t start = bottom; start < bottom + region->used_bytes; start += BLOCK_BYTES) plan_block(start);
}

static void adjust_slot(Slot *slot, void *context) { slot_write(slot, new_address(slot_read(slot))); }
static void adjust_object(uintptr_t object, void *context) { each_slot(object, shape_of(object), adjust_slot, NULL); }
static void adjust_region(Region *region) { marks_each_object(region, adjust_object, NULL); }

// The host's roots are all read before any is written: it may show one twice, or need one to find the next.
typedef struct {
    RootVisitor visitor;
    VECTOR(struct RootChange {
        Root *root;
        Slot *slot;
        uintptr_t address;
    })
    changes;
} RootPlan;

static void plan_root(RootVisitor *self, Root *root) {
    VECTOR_PUSH(&CONTAINER_OF(self, RootPlan, visitor)->changes,
                (struct RootChange){.root = root, .address = new_address(root->raw_address)});
}

static void plan_code_slot(Slot *slot, void *plan) {
    VECTOR_PUSH(&((RootPlan *)plan)->changes,
                (struct RootChange){.slot = slot, .address = new_address(slot_read(slot))});
}

static void ignore_area(RootVisitor *self, HandleArea *area) {}

static void plan_thread(Mutator *mutator, void *plan) {
    gc_host_visit_thread(CONTAINER_OF(mutator, GcThread, mutator), &((RootPlan *)plan)->visitor);
}

static void adjust_roots(void) {
    RootPlan plan = {.visitor = {plan_root, ignore_area}};
    handshake_all(plan_thread, &plan);
    gc_host_visit_code_slots(plan_code_slot, &plan);
    for (size_t i = 0; i < plan.changes.count; i++) {
        struct RootChange change = plan.changes.items[i];
        if (change.root)
            change.root->raw_address = change.address;
        else
            slot_write(change.slot, change.address);
    }
    VECTOR_FREE(&plan.changes);
    areas_each_live_slot(adjust_slot);
    weak_handles_each(adjust_slot, NULL);
    PROBE(compacted, new_address);
}

static void move_object(uintptr_t object, void *context) {
    uintptr_t destination = new_address(object);
    if (destination != object)
        memmove((void *)destination, (void *)object, shaped_size_bytes(object, shape_of(object)));
}

static bool starts_objects(Region *region) { return region->state != REGION_LARGE_REST; }

void compact_heap(void) {
    bounds = heap_bounds();
    size_t region_count = bounds.used_end - bounds.first;
    size_t table_bytes = region_count * MARK_WORDS_PER_REGION * sizeof(Block);
    blocks = memory_try_reserve(table_bytes);
    if (!blocks) return; // The dead regions have been freed; more cannot be done.
    placements = NEW_ARRAY(Placement, region_count);
    next_index = bounds.first;
    small_filling = medium_filling = (Filling){0};

    for (size_t index = bounds.first; index < bounds.used_end; index++) plan_region(&gc_regions[index]);
    adjust_roots();
    RegionList regions = heap_select(GENERATION_OLD, starts_objects);
    region_job_add(&regions, adjust_region);
    region_job_run();
    for (size_t i = 0; i < regions.count; i++) marks_each_object(regions.items[i], move_object, NULL);
    heap_rearrange(placements, region_count);

    VECTOR_FREE(&regions);
    free(placements);
    memory_unreserve(blocks, table_bytes);
}
