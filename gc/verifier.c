#include "gc/verifier.h"

#include "gc/area_chunks.h"
#include "gc/heap.h"
#include "gc/host.h"
#include "gc/safeguards.h"
#include "logging/log.h"
#include "support/table.h"
#include "support/text.h"

// Where a reference was found.
typedef struct {
    const char *root_kind; // NULL for a slot of an object.
    uintptr_t holder;
    const void *location;
    GcThread *thread; // Whose root it is, if it is one.
} Edge;

typedef struct {
    RootVisitor visitor;
    VerifyStage stage;
    const char *when;
    HeapBounds bounds;
    uint64_t *visited; // One bit for each word of the heap.
    VECTOR(uintptr_t) objects;
    VECTOR(HandleArea *) areas;
    Table seen_areas;
    size_t object_count;
    GcThread *thread; // Whose roots are being visited.
    Edge edge;
} Verifier;

static void let_host_explain(const Verifier *verifier, const char *invariant, uintptr_t target, bool has_class) {
    gc_breakage.explain(&(HeapFault){
        .when = verifier->when,
        .invariant = invariant,
        .location = verifier->edge.location,
        .holder = ref_from_address(verifier->edge.holder),
        .root_kind = verifier->edge.root_kind,
        .thread = verifier->edge.thread,
        .address = target,
        .original = ref_from_address(has_class ? target : 0),
        .current = ref_from_address(has_class ? forwarding_resolve(target) : 0),
    });
}

_Noreturn static void fail(const Verifier *verifier, const char *invariant, uintptr_t target, bool has_class) {
    if (gc_breakage.explain) let_host_explain(verifier, invariant, target, has_class);
    Edge edge = verifier->edge;
    Text text = {0};
    if (edge.root_kind)
        text_printf(&text, "%s at %p", edge.root_kind, edge.location);
    else
        text_printf(&text, "offset %lu of the %s %#lx", (uintptr_t)edge.location - edge.holder,
                    gc_host_class_name(field_u32(edge.holder, CLASS_ID_OFFSET)), edge.holder);
    const char *name =
        has_class ? gc_host_class_name(field_u32(forwarding_resolve(target), CLASS_ID_OFFSET)) : "address";
    FATAL("heap verification failed %s: %s\n  found in: %s\n  refers to: the %s %#lx", verifier->when, invariant,
          text_chars(&text), name, target);
}

static void check_address(const Verifier *verifier, uintptr_t object) {
    size_t index = object >> REGION_SHIFT;
    if (object % OBJECT_ALIGNMENT || index < verifier->bounds.first || index >= verifier->bounds.used_end)
        fail(verifier, "a reference must point into the heap", object, false);
    const Region *region = region_of(object);
    if (!region_has_objects(region)) fail(verifier, "a reference must not point into a free region", object, false);
    size_t offset = object - region_bottom(region);
    if (region->state == REGION_SMALL ? offset >= region->used_bytes : region->state != REGION_LARGE || offset)
        fail(verifier, "a reference must point to the start of an allocated object", object, false);
}

static void check_class(const Verifier *verifier, uintptr_t object) {
    ClassId id = field_u32(object, CLASS_ID_OFFSET);
    if (id >= MAX_CLASS_IDS || !shaped_size_bytes(object, &gc_shapes[id]))
        fail(verifier, "an object must have the id of a loaded class", object, false);
    const Region *region = region_of(object);
    if (region->state == REGION_SMALL &&
        object + shaped_size_bytes(object, &gc_shapes[id]) > region_bottom(region) + region->used_bytes)
        fail(verifier, "an object must end in its region", object, true);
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
    if (current != object && (verifier->stage != VERIFY_EVACUATED || verifier->edge.root_kind))
        fail(verifier, "the reference must have been updated to the object's copy", object, true);
    if (is_moving && !is_decided)
        fail(verifier, "a live object of the collection set must be forwarded or stay", object, true);
    if (!is_moving && is_decided)
        fail(verifier, "only an object of the collection set may be forwarded or stay", object, true);
    if (verifier->stage == VERIFY_MARKED && !is_live(object, STRENGTH_FINAL))
        fail(verifier, "a reachable object must be marked", object, true);
    return current;
}

static void reach(Verifier *verifier, uintptr_t object) {
    if (!object) return;
    object = check_object(verifier, object);
    uint64_t *word = &verifier->visited[(object - (verifier->bounds.first << REGION_SHIFT)) >> MARK_WORD_SHIFT];
    if (*word & mark_bit(object)) return;
    *word |= mark_bit(object);
    VECTOR_PUSH(&verifier->objects, object);
}

static void reach_slot(Slot *slot, void *context) {
    Verifier *verifier = context;
    verifier->edge.location = slot;
    reach(verifier, slot_read(slot));
}

static void reach_weak_slot(Slot *slot, void *context) {
    const Verifier *verifier = context;
    uintptr_t object = slot_read(slot);
    if (verifier->stage != VERIFY_MARKED || (object && is_live(object, STRENGTH_FINAL))) reach_slot(slot, context);
}

static void reach_field_of_reference(Slot *slot, void *context) {
    const Verifier *verifier = context;
    (slot == slot_at(verifier->edge.holder, REFERENT_OFFSET) ? reach_weak_slot : reach_slot)(slot, context);
}

static void reach_area(HandleArea *area, void *context) {
    Verifier *verifier = context;
    if (!area || table_has_pointer(&verifier->seen_areas, area)) return;
    if (handle_area_is_dead(area))
        fail(verifier, "the handles area of a class in use must be alive", (uintptr_t)area, false);
    table_add(&verifier->seen_areas, hash_pointer(area), area);
    VECTOR_PUSH(&verifier->areas, area);
}

static void visit_root(RootVisitor *self, Root *root) {
    Verifier *verifier = CONTAINER_OF(self, Verifier, visitor);
    verifier->edge = (Edge){"a thread's root", .location = root, .thread = verifier->thread};
    reach(verifier, root->raw_address);
}

static void visit_area(RootVisitor *self, HandleArea *area) {
    Verifier *verifier = CONTAINER_OF(self, Verifier, visitor);
    verifier->edge = (Edge){"a frame's handles area", .location = area};
    reach_area(area, verifier);
}

static void visit_thread(Mutator *mutator, void *context) {
    Verifier *verifier = context;
    verifier->thread = CONTAINER_OF(mutator, GcThread, mutator);
    gc_host_visit_thread(verifier->thread, &verifier->visitor);
}

static void scan_object(Verifier *verifier, uintptr_t object) {
    const Shape *shape = shape_of(object);
    verifier->object_count++;
    verifier->edge = (Edge){.holder = object, .location = (void *)(object + CLASS_ID_OFFSET)};
    reach_area(shape->area, verifier);
    verifier->edge.location = (void *)(object + AREA_OFFSET);
    reach_area(area_named_by(object, shape), verifier);
    each_slot(object, shape, shape_is_reference(shape) ? reach_field_of_reference : reach_slot, verifier);
}

static void walk(Verifier *verifier) {
    handshake_all(visit_thread, verifier);
    areas_each_root(reach_area, verifier);
    verifier->edge = (Edge){.root_kind = "a weak handle"};
    weak_handles_each(reach_weak_slot, verifier);
    verifier->edge = (Edge){.root_kind = "an embedded oop"};
    gc_host_visit_code_slots(reach_weak_slot, verifier);
    while (verifier->areas.count) {
        verifier->edge = (Edge){.root_kind = "a handle"};
        handle_area_each(VECTOR_POP(&verifier->areas), reach_slot, verifier);
        while (verifier->objects.count) scan_object(verifier, VECTOR_POP(&verifier->objects));
    }
}

void verify(VerifyStage stage, const char *when) {
    if (!gc_config.verify) return;
    world_stop();
    Verifier verifier = {.visitor = {visit_root, visit_area}, .stage = stage, .when = when, .bounds = heap_bounds()};
    verifier.visited =
        NEW_ARRAY(uint64_t, (verifier.bounds.used_end - verifier.bounds.first + 1) * MARK_WORDS_PER_REGION);
    walk(&verifier);
    world_resume();
    LOG_INFO(TAGS_GC_VERIFY, "Verified %zu objects %s", verifier.object_count, when);
    free(verifier.visited);
    table_free(&verifier.seen_areas);
    VECTOR_FREE(&verifier.objects);
    VECTOR_FREE(&verifier.areas);
}
