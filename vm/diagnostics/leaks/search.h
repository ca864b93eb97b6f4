// One breadth-first search of the heap finds what holds each suspect loader.
//
// A suspect's own objects are the loader, its classes and their instances: any of them keeps it alive. The search first
// covers what lies outside all suspects, and notes each edge that enters one. Only then does it go on through each
// suspect in turn. So every noted edge holds its suspect without that suspect's help, a path passes through other
// suspects only if it must, and each object is visited once however many suspects there are.
//
// Invariant: the world is stopped for as long as a Search exists, so its objects stay where they are.
#pragma once

#include "classloading/cld.h"
#include "support/vector.h"
#include "vm/runtime/threads/thread.h"

typedef enum { HELD_STRONGLY, HELD_SOFTLY, HELD_FOR_FINALIZATION, REACHABILITY_COUNT } Reachability;

typedef enum {
    ROOT_CLD_HANDLE, // Of a loader that never unloads.
    ROOT_THREAD,     // A Thread that is running.
    ROOT_OF_THREAD,  // In a frame or a local handle.
    ROOT_METHOD,     // The class of a method that has a frame.
    ROOT_GLOBAL_HANDLE,
} RootKind;

typedef struct {
    RootKind kind;
    JavaThread *thread;
    const void *where; // The Root of ROOT_OF_THREAD; the Cld of ROOT_CLD_HANDLE and ROOT_METHOD.
} HeapRoot;

typedef uint32_t NodeIndex;
#define NO_NODE UINT32_MAX
// An edge is the number of a slot in its holder (the offset over SLOT_BYTES), or one that only the VM has.
#define EDGE_TO_CLASS UINT32_MAX
#define EDGE_CLD_HANDLE (UINT32_MAX - 1)

// An object, with the edge by which it was reached.
typedef struct {
    Root object;
    NodeIndex parent; // NO_NODE if a root holds it: `edge` then indexes Search.roots.
    uint32_t edge;
    uint64_t signature; // Equal for paths that differ only in indexes and in the length of lists.
} Node;

typedef struct Suspect {
    Root loader;
    Reachability reachability;
    VECTOR(NodeIndex) entries; // Edges of that strength into its own objects, nearest first. A few are kept.
    size_t entry_count;
    VECTOR(NodeIndex) unscanned;
    struct Suspect *entered_from; // The suspect that its first entry lies behind, if any.
    size_t depth;                 // The length of that chain.
    size_t retained_objects, retained_bytes;
} Suspect;

typedef bool SuspectTest(Ref loader, void *context);

typedef struct {
    VECTOR(Node) nodes;
    VECTOR(HeapRoot) roots;
    VECTOR(Suspect *) suspects; // Those that were reached.
    size_t object_count;
} Search;

// False if there is no memory for it. The caller frees it either way.
MUST_USE bool search_heap(Search *search, SuspectTest *is_suspect, void *context);
void search_free(Search *search);

// The CLD whose handles this object stands for: a loader's own, or a weak hidden class's. Otherwise NULL.
Cld *cld_held_by(Ref object);
static inline bool object_is(Ref object, ShapeKind kind) { return gc_shapes[object_class_id(object)].kind == kind; }
