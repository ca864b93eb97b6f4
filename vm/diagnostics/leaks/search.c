#include "vm/diagnostics/leaks/search.h"

#include "classloading/cld_graph.h"
#include "gc/handles.h"
#include "gc/walk.h"
#include "vm/runtime/classes/mirror.h"

#include <string.h>

enum { ENTRIES_KEPT = 64 };

typedef VECTOR(NodeIndex) NodeQueue;

// What is known of a loader: its Suspect, or that it is none.
typedef struct {
    Root loader;
    Suspect *suspect;
} Verdict;

// A soft or final reference, whose referent waits until everything stronger has been reached.
typedef struct {
    NodeIndex reference;
    Suspect *territory;
} Postponed;

typedef struct {
    HeapWalk heap;
    Search *search;
    SuspectTest *is_suspect;
    void *context;
    Table verdicts;
    Arena arena;

    Reachability reachability;
    Suspect *territory; // Whose objects the search has passed through to get here.
    NodeQueue queue;
    VECTOR(Suspect *) waiting; // Those with unscanned objects.
    VECTOR(Postponed) postponed[REACHABILITY_COUNT];
    NodeIndex holder; // Whose edges are being followed; NO_NODE for roots.
    HeapRoot root;
} Walk;

Cld *cld_held_by(Ref object) {
    if (object_is(object, SHAPE_LOADER)) return cld_of_loader(object);
    if (!object_is(object, SHAPE_MIRROR) || !mirror_class(object)) return NULL;
    const Class *class = mirror_class(object);
    return class->cld->kind == CLD_WEAK_HIDDEN && !class_is_array(class) ? class->cld : NULL;
}

static bool is_about(const void *verdict, const void *loader) {
    return ref_same(root_get(((const Verdict *)verdict)->loader), *(const Ref *)loader);
}

static Suspect *suspect_for(Walk *walk, Ref loader) {
    if (ref_is_null(loader)) return NULL;
    uint32_t hash = hash_pointer(ref_data(loader, 0));
    Verdict *verdict = table_find(&walk->verdicts, hash, is_about, &loader);
    if (verdict) return verdict->suspect;
    verdict = ARENA_NEW(&walk->arena, Verdict);
    verdict->loader = root_of(loader);
    table_add(&walk->verdicts, hash, verdict);
    if (!walk->is_suspect(loader, walk->context)) return NULL;
    verdict->suspect = NEW(Suspect);
    *verdict->suspect = (Suspect){.loader = root_of(loader), .reachability = walk->reachability};
    VECTOR_PUSH(&walk->search->suspects, verdict->suspect);
    return verdict->suspect;
}

static Suspect *owner_of(Walk *walk, Ref object) {
    Suspect *itself = object_is(object, SHAPE_LOADER) ? suspect_for(walk, object) : NULL;
    if (itself) return itself;
    const Class *class = object_is(object, SHAPE_MIRROR) ? mirror_class(object) : object_class(object);
    return !class || class->cld->is_permanent ? NULL : suspect_for(walk, cld_loader(class->cld));
}

static uint64_t mix(uint64_t hash, uint64_t value) { return (hash ^ value ^ hash >> 29) * 0x9e3779b97f4a7c15U; }

// A hidden class's name ends in an address, which would tell apart what is alike.
static uint64_t name_hash(const Class *class) { return !class || class->is_hidden ? 0 : class->name->hash; }

static uint64_t signature_of(const Walk *walk, Ref object, NodeIndex parent, uint32_t edge) {
    uint64_t kind = name_hash(object_is(object, SHAPE_MIRROR) ? mirror_class(object) : object_class(object));
    if (parent == NO_NODE) return mix(walk->root.kind + 1, kind);
    const Node *from = &walk->search->nodes.items[parent];
    Ref holder = root_get(from->object);
    bool is_link_of_list = object_class_id(holder) == object_class_id(object) && !object_is(object, SHAPE_MIRROR);
    if (is_link_of_list) return from->signature;
    return mix(mix(from->signature, object_is(holder, SHAPE_REF_ARRAY) ? 0 : edge), kind);
}

static NodeIndex add_node(Walk *walk, Ref object, NodeIndex parent, uint32_t edge) {
    if (parent == NO_NODE) {
        edge = (uint32_t)walk->search->roots.count;
        VECTOR_PUSH(&walk->search->roots, walk->root);
    }
    VECTOR_PUSH(&walk->search->nodes, (Node){root_of(object), parent, edge, signature_of(walk, object, parent, edge)});
    return (NodeIndex)walk->search->nodes.count - 1;
}

static bool lies_behind(const Suspect *territory, const Suspect *suspect) {
    while (territory && territory->depth > suspect->depth) territory = territory->entered_from;
    return territory == suspect;
}

static void note_entry(Walk *walk, Suspect *owner, Ref object, NodeIndex parent, uint32_t edge) {
    if (owner->entry_count == 0) {
        owner->entered_from = walk->territory;
        owner->depth = walk->territory ? walk->territory->depth + 1 : 0;
    } else if (owner->reachability != walk->reachability || lies_behind(walk->territory, owner)) {
        return;
    }
    if (owner->entry_count++ < ENTRIES_KEPT) VECTOR_PUSH(&owner->entries, add_node(walk, object, parent, edge));
}

static void reach(Walk *walk, Ref object, NodeIndex parent, uint32_t edge) {
    if (ref_is_null(object)) return;
    Suspect *owner = owner_of(walk, object);
    bool enters = owner && owner != walk->territory;
    if (enters) note_entry(walk, owner, object, parent, edge);
    if (!walk_try_visit(&walk->heap, object)) return;
    if (enters && owner->unscanned.count == 0) VECTOR_PUSH(&walk->waiting, owner);
    if (enters)
        VECTOR_PUSH(&owner->unscanned, add_node(walk, object, parent, edge));
    else
        VECTOR_PUSH(&walk->queue, add_node(walk, object, parent, edge));
}

static void postpone(Walk *walk, Reachability reachability, NodeIndex reference) {
    VECTOR_PUSH(&walk->postponed[MAX(reachability, walk->reachability)], (Postponed){reference, walk->territory});
}

static void scan(Walk *walk, NodeIndex index) {
    Ref object = root_get(walk->search->nodes.items[index].object);
    if (walk->territory) {
        walk->territory->retained_objects++;
        walk->territory->retained_bytes += object_size_bytes(object);
    }
    walk->holder = index;
    walk_object(&walk->heap, object);
}

static void drain_queue(Walk *walk) {
    for (size_t next = 0; next < walk->queue.count; next++) scan(walk, walk->queue.items[next]);
    walk->queue.count = 0;
}

static void pass_through_suspects(Walk *walk) {
    for (size_t next = 0; next < walk->waiting.count; next++) {
        Suspect *suspect = walk->territory = walk->waiting.items[next];
        for (size_t i = 0; i < suspect->unscanned.count; i++) VECTOR_PUSH(&walk->queue, suspect->unscanned.items[i]);
        VECTOR_FREE(&suspect->unscanned);
        drain_queue(walk);
    }
    walk->waiting.count = 0;
}

// More may be postponed meanwhile: what a soft reference holds can have soft references of its own.
static void follow_postponed(Walk *walk) {
    for (size_t next = 0; next < walk->postponed[walk->reachability].count;) {
        while (next < walk->postponed[walk->reachability].count) {
            Postponed postponed = walk->postponed[walk->reachability].items[next++];
            Slot *referent = ref_slot(root_get(walk->search->nodes.items[postponed.reference].object), REFERENT_OFFSET);
            walk->territory = postponed.territory;
            reach(walk, gc_load_weak(referent, WEAK_PHANTOM_PEEK), postponed.reference, REFERENT_OFFSET / SLOT_BYTES);
            drain_queue(walk);
        }
        pass_through_suspects(walk);
    }
}

static void reach_root(Walk *walk, Ref object, RootKind kind, const void *where) {
    walk->root.kind = kind;
    walk->root.where = where;
    reach(walk, object, NO_NODE, 0);
}

static void reach_permanent_handles(Cld *cld, void *context) {
    Walk *walk = context;
    walk->root = (HeapRoot){ROOT_CLD_HANDLE, .where = cld};
    walk->holder = NO_NODE;
    if (cld->is_permanent) walk_area(&walk->heap, &cld->handles);
}

static void reach_class_of_frame(Walk *walk, Cld *cld) {
    if (cld->is_permanent) return;
    Ref holder =
        cld->kind == CLD_WEAK_HIDDEN ? class_mirror(class_element(pointer_load(&cld->classes))) : cld_loader(cld);
    reach_root(walk, holder, ROOT_METHOD, cld);
}

// The chain of References that the collector has cleared holds nothing for long.
static void reach_field(Walk *walk, Ref holder, Slot *slot) {
    size_t offset = (size_t)((char *)slot - (char *)ref_data(holder, 0));
    if (offset != REFERENCE_DISCOVERED_OFFSET || gc_shapes[object_class_id(holder)].kind < SHAPE_SOFT_REFERENCE)
        reach(walk, gc_load(slot), walk->holder, (uint32_t)(offset / SLOT_BYTES));
}

static void follow(HeapWalk *heap, const HeapEdge *edge) {
    Walk *walk = CONTAINER_OF(heap, Walk, heap);
    switch (edge->kind) {
    case EDGE_FIELD: reach_field(walk, edge->holder, edge->location); break;
    case EDGE_REFERENT:
        if (object_is(edge->holder, SHAPE_SOFT_REFERENCE)) postpone(walk, HELD_SOFTLY, walk->holder);
        if (object_is(edge->holder, SHAPE_FINAL_REFERENCE)) postpone(walk, HELD_FOR_FINALIZATION, walk->holder);
        break;
    case EDGE_HANDLE: reach(walk, gc_load(edge->location), walk->holder, EDGE_CLD_HANDLE); break;
    case EDGE_THREAD_ROOT:
        reach_root(walk, root_get(*(Root *)edge->location),
                   edge->location == &walk->root.thread->object ? ROOT_THREAD : ROOT_OF_THREAD, edge->location);
        break;
    case EDGE_AREA_OF_CLASS:
        if (!object_class(edge->holder)->cld->is_permanent)
            reach(walk, class_mirror(object_class(edge->holder)), walk->holder, EDGE_TO_CLASS);
        break;
    case EDGE_AREA_NAMED:
        if (cld_held_by(edge->holder)) walk_area(heap, edge->location);
        break;
    case EDGE_AREA_OF_FRAME: reach_class_of_frame(walk, CONTAINER_OF(edge->location, Cld, handles)); break;
    case EDGE_WEAK_HANDLE:
    case EDGE_EMBEDDED_OOP:
    case EDGE_AREA_ROOT: break; // These come only from walk_roots(), and the search orders its own.
    }
}

// What the compiler's thread holds it holds only for the moment, and is no leak.
static void reach_thread(Mutator *mutator, void *context) {
    Walk *walk = context;
    JavaThread *thread = walk->root.thread = (JavaThread *)mutator;
    gc_thread_process_roots(&thread->gc);
    if (thread->shared_object) walk_thread(&walk->heap, &thread->gc);
}

// The handle in which the VM keeps a running thread's Thread would only repeat ROOT_THREAD.
static void reach_global_handle(Slot *slot, void *context) {
    Ref object = gc_load(slot);
    bool is_thread = !ref_is_null(object) && class_is_subtype(object_class(object), known.Thread);
    const JavaThread *thread = is_thread ? *(JavaThread **)ref_data(object, known.Thread_eetop) : NULL;
    if (!thread || thread->shared_object != slot || ref_is_null(thread_object(thread)))
        reach_root(context, object, ROOT_GLOBAL_HANDLE, NULL);
}

bool search_heap(Search *search, SuspectTest *is_suspect, void *context) {
    Walk walk = {.heap.follow = follow, .search = search, .is_suspect = is_suspect, .context = context};
    if (!walk_try_begin(&walk.heap)) return false;
    cld_graph_each(reach_permanent_handles, &walk);
    handshake_all(reach_thread, &walk);
    strong_handles_each(reach_global_handle, &walk);
    drain_queue(&walk);
    pass_through_suspects(&walk);
    for (walk.reachability = HELD_SOFTLY; walk.reachability < REACHABILITY_COUNT; walk.reachability++) {
        follow_postponed(&walk);
        VECTOR_FREE(&walk.postponed[walk.reachability]);
    }
    VECTOR_FREE(&walk.queue);
    VECTOR_FREE(&walk.waiting);
    table_free(&walk.verdicts);
    arena_free(&walk.arena);
    search->object_count = walk.heap.visited_count;
    walk_end(&walk.heap);
    return true;
}

void search_free(Search *search) {
    for (size_t i = 0; i < search->suspects.count; i++) {
        VECTOR_FREE(&search->suspects.items[i]->entries);
        free(search->suspects.items[i]);
    }
    VECTOR_FREE(&search->suspects);
    VECTOR_FREE(&search->roots);
    VECTOR_FREE(&search->nodes);
}
