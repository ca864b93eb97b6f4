#include "tests/gc/host.h"

#include "gc/host.h"
#include "support/memory.h"
#include "tests/support/recorded.h"

#include <stdlib.h>
#include <string.h>

HostClasses classes;
__thread HostThread *self;
uint32_t code_slots[CODE_SLOT_COUNT];
AtomicU32 full_collection_count;
void (*unloading_hook)(void);

void gc_host_visit_thread(GcThread *thread, RootVisitor *visitor) {
    HostThread *host = CONTAINER_OF(thread, HostThread, gc);
    u32_add_acq_rel(&host->visit_count, 1);
    for (size_t i = 0; i < ROOT_COUNT; i++) visitor->visit_root(visitor, &host->roots[i]);
    if (host->frame_area) visitor->visit_area(visitor, host->frame_area);
}

void gc_host_pause(const char *name, void (*operation)(void *context), void *context) {
    if (!strcmp(name, "ShenandoahFullGC")) u32_add_acq_rel(&full_collection_count, 1);
    world_stop();
    operation(context);
    world_resume();
}

void gc_host_cycle_starting(void) {}
void gc_host_arm_code(CodeScope scope) {}
void gc_host_clean_weak_tables(void) {}
void gc_host_cycle_ended(int64_t soft_clock_ms) {}
void gc_host_print_thread_name(Text *text, GcThread *thread) { text_printf(text, "main"); }
const char *gc_host_class_name(ClassId id) { return id == classes.node ? "Node" : "Other"; }

void gc_host_heal_code(void) {
    for (size_t i = 0; i < CODE_SLOT_COUNT; i++) {
        if (code_root_is_dead(code_slot(i)))
            code_root_store(code_slot(i), NULL_REF);
        else
            code_root_evacuate_and_update(code_slot(i));
    }
}

void gc_host_unload_classes(void) {
    gc_host_heal_code();
    if (unloading_hook) unloading_hook();
}

void gc_host_visit_code_slots(void (*visit)(Slot *slot, void *context), void *context) {
    for (size_t i = 0; i < CODE_SLOT_COUNT; i++) visit(code_slot(i), context);
}

void gc_host_visit_young_code_slots(void (*visit)(Slot *slot, void *context), void *context) {
    gc_host_visit_code_slots(visit, context);
}

ClassId register_node_class(HandleArea *area) {
    static const SlotRun fields = {LEFT, 2};
    return shape_register(
        (Shape){SHAPE_PLAIN, .run_count = 1, .size_bytes = NODE_BYTES, .runs = &fields, .area = area});
}

static ClassId register_reference_class(ShapeKind kind) {
    static const SlotRun fields = {REFERENT_OFFSET, 4};
    return shape_register((Shape){kind, .run_count = 1, .size_bytes = REFERENCE_BYTES, .runs = &fields});
}

void host_attach(void) {
    self = NEW(HostThread);
    gc_thread_attach(&self->gc);
}

void host_detach(void) {
    gc_thread_detach(&self->gc);
    free(self);
}

void host_start(GcConfig config) {
    if (!config.max_bytes) config.max_bytes = 64 * MB;
    config.soft_ms_per_free_mb = 1000;
    const char *error = gc_initialize(&config);
    CHECK(!error, "%s", error);
    record_test_if_asked();
    classes = (HostClasses){
        .node = register_node_class(NULL),
        .refs = shape_register((Shape){SHAPE_REF_ARRAY, .element_shift = 2}),
        .bytes = shape_register((Shape){.kind = SHAPE_DATA_ARRAY}),
        .loader = shape_register((Shape){SHAPE_LOADER, .size_bytes = LOADER_BYTES}),
        .mirror = shape_register((Shape){SHAPE_MIRROR, .size_bytes = MIRROR_BYTES}),
        .soft = register_reference_class(SHAPE_SOFT_REFERENCE),
        .weak = register_reference_class(SHAPE_WEAK_REFERENCE),
        .final = register_reference_class(SHAPE_FINAL_REFERENCE),
        .phantom = register_reference_class(SHAPE_PHANTOM_REFERENCE),
    };
    host_attach();
    gc_start();
}

void host_start_verified(void) { host_start((GcConfig){.initial_bytes = 32 * MB, .worker_count = 2, .verify = true}); }

Ref new_node(uintptr_t value) {
    Ref node = gc_allocate(&self->gc, classes.node, NODE_BYTES);
    if (!ref_is_null(node)) *(uintptr_t *)ref_data(node, NODE_VALUE) = value;
    return node;
}

Ref new_refs(int32_t length) { return gc_allocate_array(&self->gc, classes.refs, length); }
Ref new_bytes(int32_t length) { return gc_allocate_array(&self->gc, classes.bytes, length); }

Ref new_reference(ClassId kind, int referent_root) {
    Ref reference = gc_allocate(&self->gc, kind, REFERENCE_BYTES);
    if (!ref_is_null(reference)) put(reference, REFERENT_OFFSET, root(referent_root));
    return reference;
}

void push_nodes(int list_root, size_t count) {
    for (size_t value = 1; value <= count; value++) {
        Ref node = new_node(value);
        CHECK(!ref_is_null(node), "no room for node %zu", value);
        put(node, LEFT, root(list_root));
        set_root(list_root, node);
    }
}

size_t list_length(Ref head) {
    size_t length = 0;
    for (; !ref_is_null(head); head = get(head, LEFT)) length++;
    return length;
}

size_t take_pending_count(void) {
    size_t count = 0;
    for (Ref reference = gc_take_pending_references(), next; !ref_is_null(reference); reference = next, count++)
        next = gc_exchange(ref_slot(reference, REFERENCE_DISCOVERED_OFFSET), NULL_REF);
    return count;
}
