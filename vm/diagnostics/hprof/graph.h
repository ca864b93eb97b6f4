// A heap dump as a graph, whichever VM wrote it. It needs no VM to run.
//
// Invariant: a graph that has been read is sound, whatever the file had: each node has a whole entry and a class, and
// each edge leads to a node or is null. Only the edges are kept in memory; all else is read from the dump when asked
// for.
#pragma once

#include "support/arena.h"
#include "support/text.h"
#include "support/vector.h"

typedef uint32_t Node; // From 1. Zero is null.

typedef struct GraphClass GraphClass;

typedef struct {
    const char *name;
    const GraphClass *declarer;
    uint64_t offset; // Of its value: among its class's own, or for a static in the dump.
    uint8_t type;
} GraphField;

typedef enum { NO_REFERENCE, SOFT_REFERENCE, FINAL_REFERENCE, WEAK_REFERENCE } ReferenceStrength;

struct GraphClass {
    const char *name; // As in Java source.
    Node node, loader;
    uint32_t serial; // Both VMs give the classes of newer loaders lower ones.
    const GraphClass *super, *next_with_fields;
    GraphField *fields, *statics;
    uint32_t field_count, static_count;
    uint64_t own_bytes, values_bytes, edge_count, size_bytes; // The last three count its superclasses' fields too.
    uint64_t referent_from_end, discovered_from_end;          // Those two edges of a Reference; else 0.
    uint8_t strength;
    bool is_loader, is_hidden, is_array;
};

// A class's first edges. Those of its static references follow.
enum { EDGE_TO_LOADER, EDGE_TO_SUPERCLASS, EDGE_TO_SIGNERS, EDGE_TO_DOMAIN, FIRST_STATIC_EDGE };

typedef struct {
    const GraphClass *class; // May be NULL.
    const char *method, *file;
    int32_t line;
} GraphFrame;

typedef struct {
    Node node, thread;
    uint8_t tag;             // HPROF_ROOT_...
    bool is_running_method;  // The node is the class of the frame's method.
    const GraphFrame *frame; // Or NULL.
} GraphRoot;

typedef enum { NODE_INSTANCE = 1, NODE_OBJECT_ARRAY, NODE_PRIMITIVE_ARRAY, NODE_CLASS } NodeKind;

typedef struct {
    uint64_t offset : 39, kind : 3, class_index : 22; // The offset is that of its entry's id.
} Place;

typedef struct {
    uint64_t key;
    uint32_t index;
    const char *text;
} GraphNote;

typedef struct IdIndex IdIndex;

typedef struct {
    const uint8_t *bytes;
    size_t size_bytes;
    bool is_mapped; // From a file, so that pages which have been read can be let go.
    bool is_from_rapidan;
    unsigned id_bytes;
    uint32_t node_limit;
    IdIndex *ids;
    Place *places;
    uint32_t *first_edges;
    uint8_t *holder_counts; // They stop at 2.
    Node *edges;            // Those of an array or a class follow their count.
    size_t edge_limit;
    VECTOR(GraphClass) classes;
    VECTOR(GraphRoot) roots;
    VECTOR(GraphNote) notes;
    VECTOR(Node) loaders; // Rising.
    Arena arena;
} Graph;

typedef void Progress(const char *work, double share);
// `bytes`, `size_bytes` and `is_mapped` are set, and the rest is zero. `progress` may be NULL. Free it either way.
MUST_USE bool heap_graph_read(Graph *graph, Progress *progress, Text *why_not);
void heap_graph_free(Graph *graph);

Node graph_node_of(const Graph *graph, uint64_t id);
static inline NodeKind node_kind(const Graph *graph, Node node) { return graph->places[node].kind; }
// For a class, that class itself. NULL for null and for a primitive array.
static inline const GraphClass *node_class(const Graph *graph, Node node) {
    Place place = graph->places[node];
    return place.kind && place.kind != NODE_PRIMITIVE_ARRAY ? &graph->classes.items[place.class_index] : NULL;
}

// An instance has one for each reference field, null or not. An array has only those that are not null.
typedef struct {
    const Node *targets;
    uint32_t count;
} Edges;

static inline Edges node_edges(const Graph *graph, Node node) {
    const Node *first = &graph->edges[graph->first_edges[node]];
    if (node_kind(graph, node) == NODE_INSTANCE) return (Edges){first, (uint32_t)node_class(graph, node)->edge_count};
    return node_kind(graph, node) == NODE_PRIMITIVE_ARRAY ? (Edges){0} : (Edges){first + 1, *first};
}

// Each of what follows takes null, and any kind of node, and gives zero for what is not there.

bool class_extends(const GraphClass *class, const char *name);
bool node_is_a(const Graph *graph, Node node, const char *class_name);        // An instance of it, or of a subclass.
const GraphField *edge_field(const Graph *graph, Node holder, uint32_t edge); // Of an instance or a class.
uint32_t edge_array_index(const Graph *graph, Node array, uint32_t edge);
const char *edge_note(const Graph *graph, Node array, uint32_t index);
// `path` is names of fields with dots between them. The first may be a static of a class.
Node node_follow(const Graph *graph, Node node, const char *path);
int64_t node_number(const Graph *graph, Node node, const char *field);
size_t node_size_bytes(const Graph *graph, Node node); // For a dump of HotSpot's, an estimate.
void node_print_type(Text *text, const Graph *graph, Node node);
// Appends a String as modified UTF-8. False, with nothing appended, if it is none or is longer than that.
bool node_print_string(Text *text, const Graph *graph, Node node, size_t max_length);
