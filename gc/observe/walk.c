#include "gc/walk.h"

#include "gc/heap/area_chunks.h"
#include "gc/heap/heap.h"
#include "gc/host.h"

typedef struct {
    HeapWalk *walk;
    HeapEdge edge;
    RootVisitor visitor;
} Source;

static size_t visited_bytes(void) { return heap_bounds().end * MARK_WORDS_PER_REGION * sizeof(uint64_t); }

bool walk_try_begin(HeapWalk *walk) {
    ASSERT(world_is_stopped_by_me(), "objects would move under the walk");
    walk->visited = memory_try_reserve(visited_bytes());
    return walk->visited;
}

void walk_end(HeapWalk *walk) { memory_unreserve(walk->visited, visited_bytes()); }

bool walk_try_visit(HeapWalk *walk, Ref object) {
    uint64_t *word = &walk->visited[ref_address(object) >> MARK_WORD_SHIFT], bit = mark_bit(ref_address(object));
    if (*word & bit) return false;
    *word |= bit;
    walk->visited_count++;
    return true;
}

static void follow(Source *source, EdgeKind kind, void *location) {
    source->edge.kind = kind;
    source->edge.location = location;
    if (location) source->walk->follow(source->walk, &source->edge);
}

static void follow_field(Slot *slot, void *source) { follow(source, EDGE_FIELD, slot); }
static void follow_handle(Slot *slot, void *source) { follow(source, EDGE_HANDLE, slot); }
static void follow_weak_handle(Slot *slot, void *source) { follow(source, EDGE_WEAK_HANDLE, slot); }
static void follow_embedded_oop(Slot *slot, void *source) { follow(source, EDGE_EMBEDDED_OOP, slot); }
static void follow_root_area(HandleArea *area, void *source) { follow(source, EDGE_AREA_ROOT, area); }

static void follow_field_of_reference(Slot *slot, void *context) {
    Source *source = context;
    follow(source, slot == ref_slot(source->edge.holder, REFERENT_OFFSET) ? EDGE_REFERENT : EDGE_FIELD, slot);
}

void walk_object(HeapWalk *walk, Ref object) {
    Source source = {walk, .edge.holder = object};
    uintptr_t address = ref_address(object);
    const Shape *shape = shape_of(address);
    follow(&source, EDGE_AREA_OF_CLASS, shape->area);
    each_slot(address, shape, shape_is_reference(shape) ? follow_field_of_reference : follow_field, &source);
    follow(&source, EDGE_AREA_NAMED, area_named_by(address, shape));
}

void walk_area(HeapWalk *walk, HandleArea *area) { handle_area_each(area, follow_handle, &(Source){.walk = walk}); }

static void follow_thread_root(RootVisitor *self, Root *root) {
    follow(CONTAINER_OF(self, Source, visitor), EDGE_THREAD_ROOT, root);
}

static void follow_frame_area(RootVisitor *self, HandleArea *area) {
    follow(CONTAINER_OF(self, Source, visitor), EDGE_AREA_OF_FRAME, area);
}

void walk_thread(HeapWalk *walk, GcThread *thread) {
    Source source = {walk, {.thread = thread}, {follow_thread_root, follow_frame_area}};
    gc_host_visit_thread(thread, &source.visitor);
}

static void walk_mutator(Mutator *mutator, void *walk) { walk_thread(walk, CONTAINER_OF(mutator, GcThread, mutator)); }

void walk_roots(HeapWalk *walk) {
    Source source = {.walk = walk};
    handshake_all(walk_mutator, walk);
    areas_each_root(follow_root_area, &source);
    weak_handles_each(follow_weak_handle, &source);
    gc_host_visit_code_slots(follow_embedded_oop, &source);
}
