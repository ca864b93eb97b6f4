// One breadth-first search of a heap's graph finds every edge that holds a suspect loader.
//
// A suspect's *own* objects are the loader, its classes and their instances: any of them keeps it alive. So do the
// *wrappers* around those, which cannot be made to let go, such as a record or a Method. The search first covers what
// lies outside all suspects, and notes each edge that enters one: a *cut*. Only then does it go on through each suspect
// in turn. So a path passes through another suspect only if it must, and each object is visited once.
//
// Invariant: with all the cuts made, no suspect is strongly reachable. search_prove() checks that afresh.
#pragma once

#include "vm/diagnostics/leaks/verdicts.h"

typedef enum { HELD_STRONGLY, HELD_SOFTLY, HELD_FOR_FINALIZATION, NOT_REACHED } Reachability;

// An edge is a position among its holder's, or one of these.
enum { EDGE_TO_CLASS = UINT32_MAX, EDGE_TO_DEFINED_CLASS = UINT32_MAX - 1 };

typedef struct {
    Node holder;   // Null for a root;
    uint32_t edge; // this then indexes Search.roots.
    Node target;
} Hop;

typedef struct Suspect {
    Loader *loader;
    Reachability reachability;
    VECTOR(Hop) cuts; // Of that strength, nearest first.
    VECTOR(Node) unscanned;
    struct Suspect *entered_from; // The suspect that its first cut lies behind, if any.
    size_t depth;                 // The length of that chain.
    size_t retained_objects, retained_bytes;
} Suspect;

// What the rules say of a class.
enum {
    CLASS_WRAPS = 1,
    CLASS_MAY_BE_HANDLE = 2, // It wraps a loader, if several objects share it.
    CLASS_IS_COLLECTION = 4, // Or a part of one.
    CLASS_IS_MACHINERY = 8,  // The inside of one of the JDK's registries.
    CLASS_IS_OF_JDK = 16,
};

typedef struct {
    const Graph *graph;
    const Loaders *loaders;
    VECTOR(GraphRoot) roots;
    VECTOR(Suspect) suspects;
    uint8_t *class_traits;    // By a class's index,
    uint32_t *class_suspects; // as is the number of the suspect that defined it.
    // By node.
    uint8_t *states;
    uint32_t *parents;          // Or the index of its root.
    uint32_t *wrapper_suspects; // Of a wrapper, its suspect's number,
    Node *wrapped;              // and the next object on the way in.
    uint32_t *signatures;       // See holders.c.
    Node *queue;
    size_t object_count;
} Search;

enum {
    NODE_VISITED = 1,
    NODE_ROOTED = 2,
    NODE_EXAMINED = 4,
    NODE_IGNORED = 8,
    NODE_VISITED_IN_PROOF = 16,
    NODE_IN_LEVEL = 32
};

// For the loaders that have this verdict. False if there is no memory for it. The caller frees it either way.
MUST_USE bool search_graph(Search *search, const Loaders *loaders, Verdict verdict, const Question *question);
bool search_prove(Search *search);
void search_free(Search *search);

Hop search_hop_to(const Search *search, Node node); // By which it was first reached.
Hop search_hop_between(const Search *search, Node holder, Node target);

// In owners.c.
uint8_t traits_of_class(const GraphClass *class);
Suspect *search_owner_of(Search *search, Node node); // Of an own object or a wrapper; else NULL.
static inline uint8_t search_traits(const Search *search, const GraphClass *class) {
    return class ? search->class_traits[class - search->graph->classes.items] : CLASS_IS_OF_JDK;
}
static inline bool edge_is_strong(const GraphClass *class, uint32_t edge) {
    return edge + class->referent_from_end != class->edge_count &&
           edge + class->discovered_from_end != class->edge_count;
}
