#include "gc/observe/inspection.h"

#include "gc/heap/heap.h"
#include "gc/heap/marks.h"
#include "gc/heap/remembered.h"
#include "gc/heap/tracing.h"
#include "gc/mark/snapshot.h"
#include "gc/observe/stepping.h"
#include "gc/safeguards.h"

static MarkState mark_state(uintptr_t object) {
    if (gc_held_at() == HOLD_NOWHERE) return MARK_NO_CYCLE;
    Generation generation = stepping_generation();
    if (generation == GENERATION_YOUNG && !region_is_young(region_of(object))) return MARK_OLD;
    if (!address_is_traced(object, generation)) return MARK_NEW;
    if (is_live_for(generation, object, STRENGTH_STRONG)) return MARK_MARKED;
    return is_live_for(generation, object, STRENGTH_FINAL) ? MARK_FINALIZABLE : MARK_UNMARKED;
}

static bool is_logged(const GcThread *thread, uintptr_t object) {
    if (!thread->marking_bottom || safeguard_is_off(SAFEGUARD_MARKING_BARRIER)) return false;
    for (const uint32_t *entry = thread->marking_top; entry < thread->marking_bottom + SNAPSHOT_BUFFER_ENTRIES; entry++)
        if (address_expand(*entry) == object) return true;
    return false;
}

static Sighting inspect(uintptr_t object) {
    if (!object) return (Sighting){0};
    Header header = header_of(object);
    bool is_forwarded = header_is_forwarded(header);
    uintptr_t current = is_forwarded ? header_forwardee(header) : object;
    // From the one reading of the header, as the object may be forwarded at any moment (hazard 6).
    const Shape *shape = is_forwarded ? shape_of(current) : &gc_shapes[header_class_id(header)];
    return (Sighting){
        .address = object,
        .copy_address = is_forwarded ? current : 0,
        .current = ref_from_address(current),
        .class_id = (ClassId)(shape - gc_shapes),
        .size_bytes = shaped_size_bytes(current, shape),
        .region = region_index(region_of(object)) - heap_bounds().first,
        .region_live_bytes = u32_load(&region_of(object)->live_bytes),
        .mark = mark_state(object),
        .is_logged = is_logged(CONTAINER_OF(current_mutator, GcThread, mutator), object),
        .is_in_collection_set = in_collection_set(object),
        .is_young = region_is_young(region_of(current)),
        .stays = !is_forwarded && header.bits & STATUS_STAYS,
    };
}

Sighting gc_inspect(Ref object) { return inspect(ref_address(object)); }

Sighting gc_inspect_slot(Slot *slot) {
    Sighting sighting = inspect(slot_read(slot));
    bool is_in_heap = (uintptr_t)slot >> REGION_SHIFT < MAX_REGIONS && region_traits_at((uintptr_t)slot);
    sighting.is_remembered =
        is_in_heap && (slot_set_has(&gc_remembered, slot) || slot_set_has(&gc_remembered_before, slot));
    return sighting;
}
