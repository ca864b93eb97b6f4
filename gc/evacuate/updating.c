#include "gc/evacuate/updating.h"

#include "gc/evacuate/collection_set.h"
#include "gc/heap/marks.h"
#include "gc/heap/remembered.h"
#include "gc/heap/workers.h"

// Returns where the slot's object is now. If the program has stored another meanwhile, its barrier has seen to that.
ALWAYS_INLINE uintptr_t update(Slot *slot) {
    uintptr_t object = slot_read(slot);
    if (!in_collection_set(object)) return object;
    ASSERT(header_is_forwarded(header_of(object)) || header_of(object).bits & STATUS_STAYS,
           "the slot %p names %#lx, which evacuation has missed", (void *)slot, object);
    uintptr_t moved = forwarding_resolve(object);
    slot_cas(slot, object, moved); // No retry (hazard 7).
    return moved;
}

ALWAYS_INLINE void update_slot(Slot *slot, void *context) { update(slot); }

ALWAYS_INLINE void update_and_remember(Slot *slot, void *context) {
    uintptr_t object = update(slot);
    if (region_traits_at(object) & REGION_YOUNG)
        slot_set_add(&gc_remembered, slot);
    else
        remember_crossing(slot, object);
}

// Each CAS waits for the header that was read before it. So stale slots wait here while their headers are fetched.
typedef struct {
    size_t count;
    Slot *slots[48];
} Backlog;

NOINLINE static void clear_backlog(Backlog *backlog) {
    for (Slot **slot = backlog->slots; slot < backlog->slots + backlog->count; slot++)
        region_traits_at((uintptr_t)*slot) & REGION_YOUNG ? update_slot(*slot, NULL) : update_and_remember(*slot, NULL);
    backlog->count = 0;
}

ALWAYS_INLINE void put_off(Backlog *backlog, Slot *slot, uintptr_t object) {
    __builtin_prefetch((void *)object);
    backlog->slots[backlog->count++] = slot;
    if (backlog->count == COUNT_OF(backlog->slots)) clear_backlog(backlog);
}

ALWAYS_INLINE void visit_young_slot(Slot *slot, void *backlog) {
    uintptr_t object = slot_read(slot);
    if (in_collection_set(object)) put_off(backlog, slot, object);
}

ALWAYS_INLINE void visit_old_slot(Slot *slot, void *backlog) {
    uintptr_t object = slot_read(slot);
    in_collection_set(object) ? put_off(backlog, slot, object) : update_and_remember(slot, NULL);
}

ALWAYS_INLINE void update_object(uintptr_t object, void *backlog) {
    if (region_traits_at(object) & REGION_YOUNG)
        each_slot(object, shape_of(object), visit_young_slot, backlog);
    else
        each_slot(object, shape_of(object), visit_old_slot, backlog);
}

ALWAYS_INLINE void update_copy(uintptr_t original, void *backlog) {
    update_object(forwarding_resolve(original), backlog);
}

// Each region of an array is a job of its own.
static void update_large_part(const Region *region, Backlog *backlog) {
    uintptr_t object = region_bottom(run_first(region));
    if (shape_of(object)->kind == SHAPE_REF_ARRAY) {
        uintptr_t start = MAX(region_bottom(region), object + ARRAY_DATA_OFFSET);
        size_t count = (region_bottom(region) + region->used_bytes - start) / SLOT_BYTES; // Padding is null.
        each_slot_of_run((Slot *)start, count, region_is_young(region) ? visit_young_slot : visit_old_slot, backlog);
    } else if (region->state == REGION_LARGE) {
        update_object(object, backlog);
    }
}

// These objects have no marks, but all are live, and what their buffers left unused is zero.
static void update_made_during_marking(Region *region, Backlog *backlog) {
    if (region != run_first(region)) return; // Only from the bottom of a run can they be told apart.
    for (uintptr_t object = region_bottom(region), top = run_top(region); object < top;) {
        if (field_u32(object, CLASS_ID_OFFSET) == NO_CLASS_ID) {
            object += OBJECT_ALIGNMENT;
            continue;
        }
        update_object(object, backlog);
        object += shaped_size_bytes(object, shape_of(object));
    }
}

static bool was_made_during_marking(Region *region) {
    return word_load(&region->epoch) == gc_epochs.marking[gc_epochs.generation];
}

void region_update_references(Region *region) {
    Backlog backlog;
    backlog.count = 0;
    if (region_is_large(region))
        update_large_part(region, &backlog);
    else if (in_collection_set(region_bottom(region)))
        marks_each_object(region, update_copy, &backlog);
    else if (was_made_during_marking(region))
        update_made_during_marking(region, &backlog);
    else
        marks_each_object(region, update_object, &backlog);
    clear_backlog(&backlog);
}

ALWAYS_INLINE void update_crossing(Slot *slot, void *context) {
    if (!(region_traits_at(update(slot)) & REGION_CANDIDATE)) slot_set_remove(&gc_crossings, slot);
}

static void update_remembered_before(Region *region) {
    slot_set_each(&gc_remembered_before, region, update_and_remember, NULL);
    slot_set_erase_region(&gc_remembered_before, region);
}

static void update_remembered(Region *region) { slot_set_each(&gc_remembered, region, update_slot, NULL); }
static void update_crossings(Region *region) { slot_set_each(&gc_crossings, region, update_crossing, NULL); }

static void add_to_job(RegionList regions, RegionAction *action) {
    region_job_add(&regions, action);
    VECTOR_FREE(&regions);
}

// Slots that were remembered in an original are updated in its copy. The original may be stale in ways that the copy is
// not, such as a referent that has been cleared.
static void forget_slots_of_originals(void) {
    for (size_t i = 0; i < collection_set.chosen.count; i++) {
        slot_set_erase_region(&gc_remembered_before, collection_set.chosen.items[i]);
        slot_set_erase_region(&gc_crossings, collection_set.chosen.items[i]);
    }
}

void update_references(void) {
    if (collection_set_has_old()) forget_slots_of_originals();
    if (!collection_set_is_empty()) {
        region_job_add(&collection_set.chosen, region_update_references);
        region_job_add(&collection_set.still_young, region_update_references);
        add_to_job(heap_select(GENERATION_YOUNG, was_made_during_marking), region_update_references);
        add_to_job(slot_set_regions(&gc_remembered), update_remembered);
    }
    if (collection_set_has_old()) add_to_job(slot_set_regions(&gc_crossings), update_crossings);
    region_job_add(&collection_set.promoted, region_update_references);
    add_to_job(slot_set_regions(&gc_remembered_before), update_remembered_before);
    region_job_run();
}
