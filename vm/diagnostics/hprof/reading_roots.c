// The roots of a dump that is being read, with their threads and frames; and its notes.
#include "vm/diagnostics/hprof/reader.h"

static uint64_t key_at(const void *item) { return *(const uint64_t *)item; }
static int compare_keys(const void *one, const void *other) {
    return (key_at(one) > key_at(other)) - (key_at(one) < key_at(other));
}

void keyed_sort(void *items, size_t count, size_t item_bytes) {
    if (count) qsort(items, count, item_bytes, compare_keys);
}

const void *keyed_find(const void *items, size_t count, size_t item_bytes, uint64_t key) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (key_at((const char *)items + middle * item_bytes) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && key_at((const char *)items + low * item_bytes) == key ? (const char *)items + low * item_bytes
                                                                                : NULL;
}

typedef struct {
    uint64_t serial;
    const GraphClass *class;
} Numbered;

typedef struct {
    uint64_t serial;
    Node node;
    GraphFrame *frames;
    size_t frame_count;
} Stack;

typedef struct {
    Reader *reader;
    VECTOR(Numbered) classes;
    VECTOR(Stack) stacks;
} Rooting;

static GraphFrame read_frame(Rooting *rooting, uint64_t id) {
    Reader *reader = rooting->reader;
    unsigned id_bytes = reader->graph->id_bytes;
    const Keyed *record = KEYED_FIND(&reader->frames, id);
    if (!record) return (GraphFrame){NULL, "?", "?", 0};
    Cursor body = record->body;
    GraphFrame frame = {.method = reader_text(reader, take(&body, id_bytes))};
    take(&body, id_bytes); // Its descriptor.
    frame.file = reader_text(reader, take(&body, id_bytes));
    const Numbered *class = KEYED_FIND(&rooting->classes, take(&body, 4));
    frame.class = class ? class->class : NULL;
    frame.line = (int32_t)take(&body, 4);
    return frame;
}

// HotSpot's dumps do not say that a frame keeps its class, so that is added. A trace is used up by its first thread.
static void read_stack(Rooting *rooting, const RawRoot *root) {
    Graph *graph = rooting->reader->graph;
    Stack stack = {root->thread_serial, graph_node_of(graph, root->id), .frame_count = 0};
    Keyed *trace = KEYED_FIND(&rooting->reader->traces, root->last_number);
    if (trace && take_bytes(&trace->body, 8))
        stack.frame_count = (size_t)(trace->body.end - trace->body.at) / graph->id_bytes;
    stack.frames = ARENA_NEW_ARRAY(&graph->arena, GraphFrame, stack.frame_count + 1);
    for (GraphFrame *frame = stack.frames; frame < stack.frames + stack.frame_count; frame++) {
        *frame = read_frame(rooting, take(&trace->body, graph->id_bytes));
        if (frame->class && frame->class->loader && !graph->is_from_rapidan)
            VECTOR_PUSH(&graph->roots, (GraphRoot){frame->class->node, stack.node, HPROF_ROOT_FRAME, true, frame});
    }
    VECTOR_PUSH(&rooting->stacks, stack);
}

static void add_root(Rooting *rooting, const RawRoot *raw) {
    Graph *graph = rooting->reader->graph;
    const Stack *stack = raw->thread_serial ? KEYED_FIND(&rooting->stacks, raw->thread_serial) : NULL;
    GraphRoot root = {graph_node_of(graph, raw->id), stack ? stack->node : 0, raw->tag, false, NULL};
    bool has_depth = raw->tag == HPROF_ROOT_FRAME || raw->tag == HPROF_ROOT_JNI_LOCAL;
    if (has_depth && stack && raw->last_number < stack->frame_count) root.frame = &stack->frames[raw->last_number];
    root.is_running_method = root.frame && root.frame->class && root.frame->class->node == root.node;
    if (root.node) VECTOR_PUSH(&graph->roots, root);
}

void reader_make_roots(Reader *reader) {
    Graph *graph = reader->graph;
    Rooting rooting = {.reader = reader};
    for (size_t i = 0; i < graph->classes.count; i++)
        VECTOR_PUSH(&rooting.classes, (Numbered){graph->classes.items[i].serial, &graph->classes.items[i]});
    KEYED_SORT(&rooting.classes);
    KEYED_SORT(&reader->frames);
    KEYED_SORT(&reader->traces);
    for (size_t i = 0; i < reader->roots.count; i++)
        if (reader->roots.items[i].tag == HPROF_ROOT_THREAD) read_stack(&rooting, &reader->roots.items[i]);
    KEYED_SORT(&rooting.stacks);
    for (size_t i = 0; i < reader->roots.count; i++) add_root(&rooting, &reader->roots.items[i]);
    VECTOR_FREE(&rooting.classes);
    VECTOR_FREE(&rooting.stacks);

    for (size_t i = 0; i < reader->notes.count; i++) {
        Keyed note = reader->notes.items[i];
        uint32_t index = take(&note.body, 4);
        VECTOR_PUSH(&graph->notes, (GraphNote){graph_node_of(graph, note.key), index,
                                               reader_text(reader, take(&note.body, graph->id_bytes))});
    }
    KEYED_SORT(&graph->notes);
}
