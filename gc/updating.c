#include "gc/updating.h"

#include "gc/marks.h"
#include "gc/tracing.h"

ALWAYS_INLINE void update_slot(Slot *slot, void *context) {
    uintptr_t object = slot_read(slot);
    if (in_collection_set(object)) slot_cas(slot, object, forwarding_resolve(object)); // No retry (hazard 7).
}

ALWAYS_INLINE void update_object(uintptr_t object, void *context) {
    each_slot(object, shape_of(object), update_slot, NULL);
}

ALWAYS_INLINE void update_copy(uintptr_t original, void *context) { update_object(forwarding_resolve(original), NULL); }

// These objects have no marks, but all are live, and what their buffers left unused is zero.
static void update_made_during_marking(const Region *region) {
    uintptr_t top = region_bottom(region) + region->used_bytes;
    for (uintptr_t object = region_bottom(region); object < top;) {
        if (field_u32(object, CLASS_ID_OFFSET) == NO_CLASS_ID) {
            object += OBJECT_ALIGNMENT;
            continue;
        }
        update_object(object, NULL);
        object += shaped_size_bytes(object, shape_of(object));
    }
}

// Each region of an array is a job of its own.
static void update_large_part(const Region *region) {
    uintptr_t object = region_bottom(region_first(region));
    if (shape_of(object)->kind == SHAPE_REF_ARRAY) {
        uintptr_t start = MAX(region_bottom(region), object + ARRAY_DATA_OFFSET);
        size_t count = (region_bottom(region) + region->used_bytes - start) / SLOT_BYTES; // Padding is null.
        each_slot_of_run((Slot *)start, count, update_slot, NULL);
    } else if (region->state == REGION_LARGE) {
        update_object(object, NULL);
    }
}

bool region_needs_updating(Region *region) {
    if (region_is_new(region)) return word_load(&region->epoch) == gc_epochs.marking;
    return u32_load(&region_first(region)->live_bytes);
}

void region_update_references(Region *region) {
    if (region->state != REGION_SMALL)
        update_large_part(region);
    else if (region_is_new(region))
        update_made_during_marking(region);
    else if (in_collection_set(region_bottom(region)))
        marks_each_object(region, update_copy, NULL);
    else
        marks_each_object(region, update_object, NULL);
}
