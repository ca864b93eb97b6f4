// Walking the graph of objects with the world stopped: for the verifier, the leak report and whatever else looks at the
// whole heap. The walker knows where the edges are. Its user decides which to follow, in what order, and how to load
// them.
//
// Invariant: it reads no slot itself and shares no state with marking, so it changes nothing and hides no fault.
#pragma once

#include "gc/handle_area.h"
#include "gc/thread.h"

typedef enum {
    // These are Slots.
    EDGE_FIELD, // Or a static, or an element.
    EDGE_REFERENT,
    EDGE_HANDLE,
    EDGE_WEAK_HANDLE,
    EDGE_EMBEDDED_OOP,
    // This is a Root.
    EDGE_THREAD_ROOT,
    // These are HandleAreas.
    EDGE_AREA_OF_CLASS, // From an object whose class can unload.
    EDGE_AREA_NAMED,    // From a loader or a mirror.
    EDGE_AREA_OF_FRAME,
    EDGE_AREA_ROOT,
} EdgeKind;

typedef struct {
    EdgeKind kind;
    void *location;
    Ref holder;       // Or null.
    GcThread *thread; // Or NULL.
} HeapEdge;

typedef struct HeapWalk {
    void (*follow)(struct HeapWalk *walk, const HeapEdge *edge);
    uint64_t *visited; // A bit for each word that a slot can name.
    size_t visited_count;
} HeapWalk;

MUST_USE bool walk_try_begin(HeapWalk *walk); // False if there is no address space for it.
void walk_end(HeapWalk *walk);
bool walk_try_visit(HeapWalk *walk, Ref object); // True the first time.

// Each calls `follow` for some edges.
void walk_object(HeapWalk *walk, Ref object);
void walk_area(HeapWalk *walk, HandleArea *area);
void walk_thread(HeapWalk *walk, GcThread *thread);
void walk_roots(HeapWalk *walk); // Those of all threads, the root areas, and what is weak and outside the heap.
