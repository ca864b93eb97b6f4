// Two passes over a dump: the first finds which objects there are, and the second their edges.
#include "vm/diagnostics/hprof/reader.h"

#include <string.h>
#include <sys/mman.h>

enum { PAGE_BYTES = 4096, STRETCH_BYTES = 8 << 20, MAX_FILE_SHIFT = 39 };

typedef struct {
    Reader *reader;
    Progress *progress;
    bool is_second;
    size_t done_bytes, edge_count;
} Pass;

bool reader_fail(Reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(reader->why_not, format, arguments);
    va_end(arguments);
    return false;
}

static bool fail_at(Pass *pass, const uint8_t *at, const char *fault) {
    return reader_fail(pass->reader, "it is damaged: %s at byte %td", fault, at - pass->reader->graph->bytes);
}

// The file may be larger than the memory, so what has been read is given back.
static void note_progress(Pass *pass, const uint8_t *at) {
    const Graph *graph = pass->reader->graph;
    size_t done_bytes = align_down((size_t)(at - graph->bytes), PAGE_BYTES);
    if (LIKELY(done_bytes < pass->done_bytes + STRETCH_BYTES)) return;
    if (graph->is_mapped)
        madvise((void *)(graph->bytes + pass->done_bytes), done_bytes - pass->done_bytes, MADV_DONTNEED);
    pass->done_bytes = done_bytes;
    if (pass->progress)
        pass->progress(pass->is_second ? "Reading the references" : "Finding the objects",
                       (double)done_bytes / (double)graph->size_bytes);
}

typedef struct {
    const uint8_t *start, *values;
    uint64_t id, class_id, count; // Of an instance's bytes, or an array's elements.
    NodeKind kind;
} Object;

static void put_fields(Pass *pass, const GraphClass *class, const uint8_t *values) {
    Graph *graph = pass->reader->graph;
    for (; class; values += class->own_bytes, class = class->next_with_fields)
        for (const GraphField *field = class->fields; field < class->fields + class->field_count; field++)
            if (field->type == HPROF_OBJECT)
                edge_put(graph, &pass->edge_count,
                         graph_node_of(graph, big_endian_at(values + field->offset, graph->id_bytes)));
}

static void put_elements(Pass *pass, const Object *array) {
    Graph *graph = pass->reader->graph;
    size_t counter = pass->edge_count++;
    for (const uint8_t *at = array->values; at < array->values + array->count * graph->id_bytes;
         at += graph->id_bytes) {
        Node target = graph_node_of(graph, big_endian_at(at, graph->id_bytes));
        if (target) edge_put(graph, &pass->edge_count, target);
        note_progress(pass, at);
    }
    graph->edges[counter] = (uint32_t)(pass->edge_count - counter - 1);
}

// Of two entries with one id, the first counts.
static bool place(Pass *pass, const Object *object) {
    Graph *graph = pass->reader->graph;
    Node node = graph_node_of(graph, object->id), class_node = graph_node_of(graph, object->class_id);
    if (!node || node_kind(graph, node)) return true;
    bool is_primitive = object->kind == NODE_PRIMITIVE_ARRAY;
    if (!is_primitive && node_kind(graph, class_node) != NODE_CLASS)
        return fail_at(pass, object->start, "an object has no class");
    const GraphClass *class = node_class(graph, class_node);
    if (object->kind == NODE_INSTANCE && object->count < class->values_bytes)
        return fail_at(pass, object->start, "an object lacks fields");
    graph->places[node] = (Place){object->start - graph->bytes, object->kind, graph->places[class_node].class_index};
    graph->first_edges[node] = (uint32_t)pass->edge_count;
    if (object->kind == NODE_OBJECT_ARRAY) put_elements(pass, object);
    if (object->kind == NODE_INSTANCE) put_fields(pass, class, object->values);
    if (object->kind == NODE_INSTANCE && class->is_loader) VECTOR_PUSH(&graph->loaders, node);
    return pass->edge_count < UINT32_MAX || reader_fail(pass->reader, "it has more than 4 billion references");
}

static bool take_object(const Graph *graph, Cursor *cursor, unsigned tag, Object *object) {
    *object = (Object){.start = cursor->at};
    object->id = take(cursor, graph->id_bytes);
    if (tag == HPROF_CLASS) return object->kind = NODE_CLASS, cursor_pass_class(graph, cursor);
    take(cursor, 4); // Where it was made.
    unsigned element_bytes = 1;
    if (tag == HPROF_INSTANCE) object->class_id = take(cursor, graph->id_bytes);
    object->count = take(cursor, 4);
    if (tag == HPROF_OBJECT_ARRAY) {
        object->class_id = take(cursor, element_bytes = graph->id_bytes);
    } else if (tag != HPROF_INSTANCE) {
        unsigned type = take(cursor, 1);
        if (type == HPROF_OBJECT || !(element_bytes = type_bytes(graph, type))) return false;
    }
    object->kind = tag == HPROF_INSTANCE       ? NODE_INSTANCE
                   : tag == HPROF_OBJECT_ARRAY ? NODE_OBJECT_ARRAY
                                               : NODE_PRIMITIVE_ARRAY;
    object->values = take_bytes(cursor, tag == HPROF_ARRAY_WITHOUT_DATA ? 0 : object->count * element_bytes);
    return true;
}

static bool try_take_root(Pass *pass, Cursor *cursor, unsigned tag) {
    static const uint8_t NUMBER_COUNTS[] = {[HPROF_ROOT_JNI_LOCAL] = 2,
                                            [HPROF_ROOT_FRAME] = 2,
                                            [HPROF_ROOT_NATIVE_STACK] = 1,
                                            [HPROF_ROOT_THREAD_BLOCK] = 1,
                                            [HPROF_ROOT_THREAD] = 2};
    if (tag != HPROF_ROOT_OTHER && (tag < HPROF_ROOT_JNI_GLOBAL || tag > HPROF_ROOT_THREAD)) return false;
    unsigned id_bytes = pass->reader->graph->id_bytes,
             number_count = tag < sizeof NUMBER_COUNTS ? NUMBER_COUNTS[tag] : 0;
    RawRoot root = {take(cursor, id_bytes), .tag = tag};
    if (tag == HPROF_ROOT_JNI_GLOBAL) take(cursor, id_bytes);
    if (number_count > 0) root.thread_serial = take(cursor, 4);
    if (number_count > 1) root.last_number = take(cursor, 4);
    if (!pass->is_second) VECTOR_PUSH(&pass->reader->roots, root);
    return true;
}

static bool read_segment(Pass *pass, Cursor cursor) {
    Reader *reader = pass->reader;
    while (cursor.at < cursor.end) {
        const uint8_t *start = cursor.at;
        note_progress(pass, start);
        unsigned tag = take(&cursor, 1);
        Object object = {0};
        bool is_object = (tag >= HPROF_CLASS && tag <= HPROF_PRIMITIVE_ARRAY) || tag == HPROF_ARRAY_WITHOUT_DATA;
        bool is_known =
            is_object ? take_object(reader->graph, &cursor, tag, &object) : try_take_root(pass, &cursor, tag);
        if (cursor.is_overrun) return fail_at(pass, start, "an entry runs past its segment");
        if (!is_known) return fail_at(pass, start, "an entry is of an unknown kind");
        if (!object.id) continue;
        if (pass->is_second && object.kind != NODE_CLASS && !place(pass, &object)) return false;
        if (pass->is_second) continue;
        if (!ids_try_add(&reader->graph->ids, object.id)) return reader_fail(reader, "there is not enough memory");
        if (object.kind == NODE_CLASS) VECTOR_PUSH(&reader->class_entries, (Cursor){object.start, cursor.at, false});
    }
    return true;
}

static void keep_record(Reader *reader, unsigned tag, Cursor body) {
    unsigned id_bytes = reader->graph->id_bytes;
    Cursor whole = body;
    KeyedList *list = tag == HPROF_TEXT         ? &reader->texts
                      : tag == HPROF_LOAD_CLASS ? &reader->class_names
                      : tag == HPROF_FRAME      ? &reader->frames
                      : tag == HPROF_TRACE      ? &reader->traces
                      : tag == HPROF_NOTE       ? &reader->notes
                                                : NULL;
    if (tag == HPROF_LOAD_CLASS) take(&body, 4);
    uint64_t key = take(&body, tag == HPROF_TRACE ? 4 : id_bytes);
    if (list) VECTOR_PUSH(list, (Keyed){key, tag == HPROF_LOAD_CLASS ? whole : body});
}

static bool read_records(Pass *pass, Cursor cursor) {
    bool has_heap = false, is_ended = false;
    while (cursor.at < cursor.end) {
        const uint8_t *start = cursor.at;
        unsigned tag = take(&cursor, 1);
        take(&cursor, 4);
        uint64_t length = take(&cursor, 4);
        const uint8_t *body = take_bytes(&cursor, length);
        if (!body)
            return reader_fail(pass->reader, "it is cut short, in the record at byte %td",
                               start - pass->reader->graph->bytes);
        bool is_heap = tag == HPROF_HEAP || tag == HPROF_SEGMENT;
        if (is_heap && !read_segment(pass, (Cursor){body, cursor.at, false})) return false;
        if (!is_heap && !pass->is_second) keep_record(pass->reader, tag, (Cursor){body, cursor.at, false});
        has_heap |= is_heap;
        if (is_heap || tag == HPROF_END) is_ended = tag != HPROF_SEGMENT;
        note_progress(pass, cursor.at);
    }
    return (has_heap && is_ended) ||
           reader_fail(pass->reader, "it is cut short: %s", has_heap ? "the heap has no end" : "it has no heap");
}

static bool read_header(Reader *reader, Cursor *cursor) {
    const uint8_t *magic = take_bytes(cursor, sizeof HPROF_MAGIC);
    if (!magic || memcmp(magic, HPROF_MAGIC, sizeof HPROF_MAGIC - 2) != 0)
        return reader_fail(reader, "it is no heap dump: it does not start with \"" HPROF_MAGIC "\"");
    unsigned id_bytes = reader->graph->id_bytes = take(cursor, 4);
    take(cursor, 8); // Its time.
    if (cursor->is_overrun) return reader_fail(reader, "it is cut short, in its header");
    if (reader->graph->size_bytes >> MAX_FILE_SHIFT) return reader_fail(reader, "it is larger than 512 GiB");
    return id_bytes == 4 || id_bytes == 8 || reader_fail(reader, "it is damaged: its ids have %u bytes", id_bytes);
}

// No edge, and no count of them, stands for less than an id in the file. What is never touched costs nothing.
static bool try_reserve_nodes(Reader *reader) {
    Graph *graph = reader->graph;
    uint64_t count = ids_number(graph->ids);
    if (count >= INT32_MAX) return reader_fail(reader, "it has more than 2 billion objects");
    graph->node_limit = (uint32_t)count + 1;
    graph->edge_limit = graph->size_bytes / graph->id_bytes + 1;
    graph->places = memory_try_reserve(graph->node_limit * sizeof(Place));
    graph->first_edges = memory_try_reserve(graph->node_limit * sizeof(uint32_t));
    graph->holder_counts = memory_try_reserve(graph->node_limit);
    graph->edges = memory_try_reserve(graph->edge_limit * sizeof(Node));
    return (graph->places && graph->first_edges && graph->holder_counts && graph->edges) ||
           reader_fail(reader, "there is not enough memory");
}

static int compare_nodes(const void *one, const void *other) {
    return (*(const Node *)one > *(const Node *)other) - (*(const Node *)one < *(const Node *)other);
}

static bool read_all(Reader *reader, Progress *progress) {
    Graph *graph = reader->graph;
    Cursor cursor = {graph->bytes, graph->bytes + graph->size_bytes, false};
    if (!read_header(reader, &cursor) || !read_records(&(Pass){reader, progress, .is_second = false}, cursor))
        return false;
    KEYED_SORT(&reader->texts);
    KEYED_SORT(&reader->class_names);
    if (!try_reserve_nodes(reader) || !reader_make_classes(reader)) return false;
    Pass second = {reader, progress, .is_second = true, .edge_count = 1}; // Null has the first word for its count.
    for (size_t i = 0; i < graph->classes.count; i++)
        class_put_edges(graph, &graph->classes.items[i], &second.edge_count);
    if (!read_records(&second, cursor)) return false;
    if (graph->loaders.count) qsort(graph->loaders.items, graph->loaders.count, sizeof(Node), compare_nodes);
    reader_make_roots(reader);
    return true;
}

bool heap_graph_read(Graph *graph, Progress *progress, Text *why_not) {
    Reader reader = {.graph = graph, .why_not = why_not};
    bool is_read = read_all(&reader, progress);
    KeyedList *lists[] = {&reader.texts, &reader.class_names, &reader.frames, &reader.traces, &reader.notes};
    for (size_t i = 0; i < COUNT_OF(lists); i++) VECTOR_FREE(lists[i]);
    VECTOR_FREE(&reader.class_entries);
    VECTOR_FREE(&reader.roots);
    return is_read;
}

void heap_graph_free(Graph *graph) {
    ids_free(graph->ids);
    if (graph->places) memory_unreserve(graph->places, graph->node_limit * sizeof(Place));
    if (graph->first_edges) memory_unreserve(graph->first_edges, graph->node_limit * sizeof(uint32_t));
    if (graph->holder_counts) memory_unreserve(graph->holder_counts, graph->node_limit);
    if (graph->edges) memory_unreserve(graph->edges, graph->edge_limit * sizeof(Node));
    VECTOR_FREE(&graph->classes);
    VECTOR_FREE(&graph->roots);
    VECTOR_FREE(&graph->notes);
    VECTOR_FREE(&graph->loaders);
    arena_free(&graph->arena);
}
