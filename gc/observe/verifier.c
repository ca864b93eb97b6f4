#include "gc/observe/verifier.h"

#include "gc/heap/area_chunks.h"
#include "gc/heap/heap.h"
#include "gc/heap/remembered.h"
#include "gc/host.h"
#include "gc/safeguards.h"
#include "gc/walk.h"
#include "logging/log.h"
#include "support/table.h"
#include "support/text.h"
#include "support/work.h"

typedef struct {
    HeapWalk walk;
    VerifyStage stage;
    const char *when;
    HeapBounds bounds;
    VECTOR(uintptr_t) objects;
    VECTOR(HandleArea *) areas;
    Table seen_areas;
    const HeapEdge *edge; // That is being followed.
} Verifier;

// NULL for an edge from an object.
static const char *root_kind(const HeapEdge *edge) {
    static const char *const names[] = {
        [EDGE_HANDLE] = "a handle",
        [EDGE_WEAK_HANDLE] = "a weak handle",
        [EDGE_EMBEDDED_OOP] = "an embedded oop",
        [EDGE_THREAD_ROOT] = "a thread's root",
        [EDGE_AREA_OF_FRAME] = "a frame's handles area",
        [EDGE_AREA_ROOT] = "the list of root areas",
    };
    return names[edge->kind];
}

_Noreturn static void fail(const Verifier *verifier, const char *invariant, uintptr_t target, bool has_class) {
    const HeapEdge *edge = verifier->edge;
    uintptr_t holder = ref_address(edge->holder), current = has_class ? forwarding_resolve(target) : 0;
    const void *location = edge->location;
    if (edge->kind == EDGE_AREA_OF_CLASS || edge->kind == EDGE_AREA_NAMED)
        location = ref_data(edge->holder, edge->kind == EDGE_AREA_NAMED ? AREA_OFFSET : CLASS_ID_OFFSET);
    if (gc_breakage.explain)
        gc_breakage.explain(&(HeapFault){verifier->when, invariant, location, edge->holder, root_kind(edge),
                                         edge->thread, target, ref_from_address(has_class ? target : 0),
                                         ref_from_address(current)});
    Text text = {0};
    if (root_kind(edge))
        text_printf(&text, "%s at %p", root_kind(edge), location);
    else
        text_printf(&text, "offset %lu of the %s %#lx", (uintptr_t)location - holder,
                    gc_host_class_name(field_u32(holder, CLASS_ID_OFFSET)), holder);
    FATAL("heap verification failed %s: %s\n  found in: %s\n  refers to: the %s %#lx", verifier->when, invariant,
          text_chars(&text), has_class ? gc_host_class_name(field_u32(current, CLASS_ID_OFFSET)) : "address", target);
}

static void check_address(const Verifier *verifier, uintptr_t object) {
    size_t index = object >> REGION_SHIFT;
    if (object % OBJECT_ALIGNMENT || index < verifier->bounds.first || index >= verifier->bounds.used_end)
        fail(verifier, "a reference must point into the heap", object, false);
    const Region *region = region_of(object);
    if (!region_has_objects(region)) fail(verifier, "a reference must not point into a free region", object, false);
    size_t offset = object - region_bottom(region);
    if (region_is_large(region) ? region->state != REGION_LARGE || offset : offset >= region->used_bytes)
        fail(verifier, "a reference must point to the start of an allocated object", object, false);
}

static void check_class(const Verifier *verifier, uintptr_t object) {
    ClassId id = field_u32(object, CLASS_ID_OFFSET);
    if (id >= MAX_CLASS_IDS || !shaped_size_bytes(object, &gc_shapes[id]))
        fail(verifier, "an object must have the id of a loaded class", object, false);
    const Region *region = region_of(object);
    if (!region_is_large(region) && object + shaped_size_bytes(object, &gc_shapes[id]) > run_top(region))
        fail(verifier, "an object must end in its run of regions", object, true);
}

// Returns the to-space object.
static uintptr_t check_object(const Verifier *verifier, uintptr_t object) {
    check_address(verifier, object);
    Header header = header_of(object);
    uintptr_t current = forwarding_resolve(object);
    if (current != object) check_address(verifier, current);
    check_class(verifier, current);

    bool is_moving = verifier->stage >= VERIFY_EVACUATED && in_collection_set(object);
    bool is_decided = header_is_forwarded(header) || header.bits & STATUS_STAYS;
    if (current != object && (verifier->stage != VERIFY_EVACUATED || root_kind(verifier->edge)))
        fail(verifier, "the reference must have been updated to the object's copy", object, true);
    if (is_moving && !is_decided)
        fail(verifier, "a live object of the collection set must be forwarded or stay", object, true);
    if (!is_moving && is_decided)
        fail(verifier, "only an object of the collection set may be forwarded or stay", object, true);
    if (verifier->stage == VERIFY_MARKED && !is_live(object, STRENGTH_FINAL))
        fail(verifier, "a reachable object must be marked", object, true);
    return current;
}

// Between evacuation and updating, objects that have just become old have yet to be scanned for such slots.
static void check_remembered(const Verifier *verifier, Slot *slot) {
    uintptr_t object = slot_read(slot);
    if (verifier->stage == VERIFY_EVACUATED || region_traits_at((uintptr_t)slot) & REGION_YOUNG) return;
    if (slot_set_has(&gc_remembered, slot) || slot_set_has(&gc_remembered_before, slot)) return;
    if (region_traits_at(object) & REGION_YOUNG)
        fail(verifier, "an old object's slot that names a young one must be remembered", object, true);
    bool is_crossing = region_traits_at(object) & REGION_CANDIDATE && region_of(object) != region_of((uintptr_t)slot);
    if (is_crossing && !gc_epochs.is_marking[GENERATION_OLD] && !slot_set_has(&gc_crossings, slot) &&
        !(verifier->stage == VERIFY_UPDATED && in_collection_set(object)))
        fail(verifier, "an old object's slot that names a candidate in another region must be remembered", object,
             true);
}

static void reach(Verifier *verifier, uintptr_t object) {
    if (!object) return;
    object = check_object(verifier, object);
    if (walk_try_visit(&verifier->walk, ref_from_address(object))) VECTOR_PUSH(&verifier->objects, object);
}

// Until they are cleared, weak slots may name what marking has found dead.
static void reach_weakly(Verifier *verifier, uintptr_t object) {
    if (verifier->stage != VERIFY_MARKED || (object && is_live(object, STRENGTH_FINAL))) reach(verifier, object);
}

static void reach_area(Verifier *verifier, HandleArea *area) {
    if (table_has_pointer(&verifier->seen_areas, area)) return;
    if (handle_area_is_dead(area))
        fail(verifier, "the handles area of a class in use must be alive", (uintptr_t)area, false);
    table_add(&verifier->seen_areas, hash_pointer(area), area);
    VECTOR_PUSH(&verifier->areas, area);
}

static void follow(HeapWalk *walk, const HeapEdge *edge) {
    Verifier *verifier = CONTAINER_OF(walk, Verifier, walk);
    verifier->edge = edge;
    if (edge->kind == EDGE_FIELD || edge->kind == EDGE_REFERENT) check_remembered(verifier, edge->location);
    switch (edge->kind) {
    case EDGE_FIELD:
    case EDGE_HANDLE: reach(verifier, slot_read(edge->location)); break;
    case EDGE_REFERENT:
    case EDGE_WEAK_HANDLE: reach_weakly(verifier, slot_read(edge->location)); break;
    case EDGE_EMBEDDED_OOP:
        (gc_epochs.generation == GENERATION_YOUNG ? reach : reach_weakly)(verifier, slot_read(edge->location));
        break;
    case EDGE_THREAD_ROOT: reach(verifier, ((Root *)edge->location)->raw_address); break;
    case EDGE_AREA_OF_CLASS ... EDGE_AREA_ROOT: reach_area(verifier, edge->location); break;
    }
}

void verify(VerifyStage stage, const char *when) {
    if (!gc_config.verify) return;
    world_stop();
    work_lift_pause_limit();
    Verifier verifier = {.walk.follow = follow, .stage = stage, .when = when, .bounds = heap_bounds()};
    CHECK(walk_try_begin(&verifier.walk), "there is no address space to verify the heap");
    heap_verify();
    walk_roots(&verifier.walk);
    while (verifier.areas.count) {
        walk_area(&verifier.walk, VECTOR_POP(&verifier.areas));
        while (verifier.objects.count) walk_object(&verifier.walk, ref_from_address(VECTOR_POP(&verifier.objects)));
    }
    world_resume();
    LOG_INFO(TAGS_GC_VERIFY, "Verified %zu objects %s", verifier.walk.visited_count, when);
    walk_end(&verifier.walk);
    table_free(&verifier.seen_areas);
    VECTOR_FREE(&verifier.objects);
    VECTOR_FREE(&verifier.areas);
}
