#include "gc/inspection.h"

#include "gc/heap.h"
#include "gc/holds.h"
#include "gc/marks.h"
#include "gc/snapshot.h"
#include "gc/tracing.h"

static MarkState mark_state(uintptr_t object) {
    if (gc_held_at() == HOLD_NOWHERE) return MARK_NO_CYCLE;
    if (region_is_new(region_of(object))) return MARK_NEW;
    if (is_live(object, STRENGTH_STRONG)) return MARK_MARKED;
    return is_live(object, STRENGTH_FINAL) ? MARK_FINALIZABLE : MARK_UNMARKED;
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
        .is_logged = snapshot_has_logged(CONTAINER_OF(current_mutator, GcThread, mutator), object),
        .is_in_collection_set = in_collection_set(object),
        .stays = !is_forwarded && header.bits & STATUS_STAYS,
    };
}

Sighting gc_inspect(Ref object) { return inspect(ref_address(object)); }
Sighting gc_inspect_slot(Slot *slot) { return inspect(slot_read(slot)); }
