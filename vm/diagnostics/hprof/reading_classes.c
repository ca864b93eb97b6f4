// The classes of a dump that is being read.
#include "classloading/parts/descriptor.h"
#include "vm/diagnostics/hprof/reader.h"
#include <string.h>

enum { MAX_CLASSES = 1 << 22, LONGEST_NAME = 1024, CLASS_IDS = 6 };

const char *reader_text(Reader *reader, uint64_t id) {
    Keyed *text = KEYED_FIND(&reader->texts, id);
    if (!text) return "?";
    if (!text->body.is_overrun) { // It is copied once, and the flag then says so.
        size_t length = MIN((size_t)(text->body.end - text->body.at), LONGEST_NAME);
        text->body.at = memcpy(arena_allocate(&reader->graph->arena, length + 1), text->body.at, length);
        text->body.is_overrun = true;
    }
    return (const char *)text->body.at;
}

// Each row is a name or an index, a type and perhaps a value.
static bool pass_rows(const Graph *graph, Cursor *cursor, unsigned name_bytes, bool has_values) {
    for (unsigned count = take(cursor, 2); count > 0 && !cursor->is_overrun; count--) {
        take(cursor, name_bytes);
        unsigned value_bytes = type_bytes(graph, take(cursor, 1));
        if (!value_bytes) return false;
        take_bytes(cursor, has_values ? value_bytes : 0);
    }
    return true;
}

static bool pass_to_statics(const Graph *graph, Cursor *cursor) {
    take_bytes(cursor, 4 + CLASS_IDS * graph->id_bytes + 4);
    return pass_rows(graph, cursor, 2, true);
}

bool cursor_pass_class(const Graph *graph, Cursor *cursor) {
    return pass_to_statics(graph, cursor) && pass_rows(graph, cursor, graph->id_bytes, true) &&
           pass_rows(graph, cursor, graph->id_bytes, false);
}

// The superclass, the loader, the signers, the protection domain.
static Node linked_node(const Graph *graph, const GraphClass *class, unsigned position) {
    const uint8_t *ids = graph->bytes + graph->places[class->node].offset + graph->id_bytes + 4;
    return graph_node_of(graph, big_endian_at(ids + (size_t)position * graph->id_bytes, graph->id_bytes));
}

static void name_class(Reader *reader, GraphClass *class, uint64_t id) {
    const Keyed *record = KEYED_FIND(&reader->class_names, id);
    Cursor body = record ? record->body : (Cursor){0};
    class->serial = record ? take(&body, 4) : 0;
    if (record) take_bytes(&body, reader->graph->id_bytes + 4);
    const char *name = reader_text(reader, record ? take(&body, reader->graph->id_bytes) : 0);
    size_t dimensions = strspn(name, "[");
    const char *element = name + dimensions, *primitive = dimensions && *element ? strchr("ZCFDBSIJ", *element) : NULL;
    SCOPED_TEXT(text);
    element += dimensions && *element == 'L';
    text_printf(&text, "%.*s", (int)strcspn(element, ";"), primitive ? "" : element);
    if (primitive) text_printf(&text, "%s", type_name(type_of_letter(*primitive)));
    for (char *at = text.chars; *at; at++) {
        bool starts_address = (*at == '/' || *at == '+') && at[1] >= '0' && at[1] <= '9';
        class->is_hidden |= starts_address;
        *at = (char)(starts_address ? '/' : *at == '/' ? '.' : *at);
    }
    for (size_t i = 0; i < dimensions; i++) text_printf(&text, "[]");
    class->is_array = dimensions;
    class->name = arena_copy(&reader->graph->arena, text.chars, text.length + 1);
}

static GraphField *read_fields(Reader *reader, GraphClass *class, Cursor *cursor, bool are_static) {
    Graph *graph = reader->graph;
    uint32_t count = *(are_static ? &class->static_count : &class->field_count) = take(cursor, 2);
    GraphField *fields = ARENA_NEW_ARRAY(&graph->arena, GraphField, count + 1);
    for (GraphField *field = fields; field < fields + count; field++) {
        field->name = reader_text(reader, take(cursor, graph->id_bytes));
        field->declarer = class;
        field->type = take(cursor, 1);
        field->offset = are_static ? (uint64_t)(cursor->at - graph->bytes) : class->own_bytes;
        if (are_static) take(cursor, type_bytes(graph, field->type));
        if (!are_static) class->own_bytes += type_bytes(graph, field->type);
        graph->is_from_rapidan |= strcmp(field->name, HPROF_LOADER_DATA) == 0;
    }
    return fields;
}

static void add_own_fields(GraphClass *class) {
    bool is_reference = strcmp(class->name, "java.lang.ref.Reference") == 0;
    class->values_bytes += class->own_bytes;
    for (const GraphField *field = class->fields + class->field_count; field-- > class->fields;) {
        static const uint8_t HEAP_BYTES[] = {[HPROF_OBJECT] = 4, [4] = 1, 2, 4, 8, 1, 2, 4, 8};
        class->size_bytes += HEAP_BYTES[field->type];
        class->edge_count += field->type == HPROF_OBJECT;
        if (!is_reference || field->type != HPROF_OBJECT) continue;
        if (strcmp(field->name, "referent") == 0) class->referent_from_end = class->edge_count;
        if (strcmp(field->name, "discovered") == 0) class->discovered_from_end = class->edge_count;
    }
    if (is_reference) class->strength = WEAK_REFERENCE;
    if (strcmp(class->name, "java.lang.ref.SoftReference") == 0) class->strength = SOFT_REFERENCE;
    if (strcmp(class->name, "java.lang.ref.FinalReference") == 0) class->strength = FINAL_REFERENCE;
    class->is_loader |= strcmp(class->name, "java.lang.ClassLoader") == 0;
}

static void inherit(GraphClass *class) {
    const GraphClass *super = class->super;
    if (super) {
        class->next_with_fields = super->field_count ? super : super->next_with_fields;
        class->values_bytes = super->values_bytes;
        class->edge_count = super->edge_count;
        class->size_bytes = super->size_bytes;
        class->referent_from_end = super->referent_from_end;
        class->discovered_from_end = super->discovered_from_end;
        class->strength = super->strength;
        class->is_loader = super->is_loader;
    }
    add_own_fields(class);
}

// Eldest first, and without recursion: a file may have any depth, and even a circle.
static bool inherit_all(Graph *graph) {
    enum { UNSEEN, WAITING, DONE };
    uint8_t *states = NEW_ARRAY(uint8_t, graph->classes.count + 1);
    VECTOR(size_t) waiting = {0};
    bool has_circle = false;
    for (size_t i = 0; i < graph->classes.count && !has_circle; i++) {
        for (const GraphClass *class = &graph->classes.items[i]; class && !has_circle; class = class->super) {
            size_t index = (size_t)(class - graph->classes.items);
            has_circle = states[index] == WAITING;
            if (states[index]) break;
            states[VECTOR_PUSH(&waiting, index)] = WAITING;
        }
        for (; waiting.count && !has_circle; states[VECTOR_POP(&waiting)] = DONE)
            inherit(&graph->classes.items[waiting.items[waiting.count - 1]]);
    }
    free(states);
    VECTOR_FREE(&waiting);
    return !has_circle;
}

bool reader_make_classes(Reader *reader) {
    Graph *graph = reader->graph;
    if (reader->class_entries.count >= MAX_CLASSES) return reader_fail(reader, "it has more than 4 million classes");
    graph->classes.items = NEW_ARRAY(GraphClass, reader->class_entries.count + 1); // They point at each other.
    for (size_t i = 0; i < reader->class_entries.count; i++) {
        Cursor cursor = reader->class_entries.items[i];
        Place place = {cursor.at - graph->bytes, NODE_CLASS, graph->classes.count};
        uint64_t id = take(&cursor, graph->id_bytes);
        Node node = graph_node_of(graph, id);
        if (node_kind(graph, node)) continue;
        graph->places[node] = place;
        GraphClass *class = &graph->classes.items[graph->classes.count++];
        class->node = node;
        name_class(reader, class, id);
        pass_to_statics(graph, &cursor);
        class->statics = read_fields(reader, class, &cursor, true);
        class->fields = read_fields(reader, class, &cursor, false);
    }
    for (GraphClass *class = graph->classes.items; class < graph->classes.items + graph->classes.count; class ++) {
        class->super = node_class(graph, linked_node(graph, class, 0));
        class->loader = linked_node(graph, class, 1);
    }
    return inherit_all(graph) || reader_fail(reader, "it is damaged: a class is its own superclass");
}

void class_put_edges(Graph *graph, const GraphClass *class, size_t *edge_count) {
    static const uint8_t POSITIONS[FIRST_STATIC_EDGE] = {1, 0, 2, 3};
    size_t counter = graph->first_edges[class->node] = (uint32_t)(*edge_count)++;
    for (size_t i = 0; i < FIRST_STATIC_EDGE; i++) edge_put(graph, edge_count, linked_node(graph, class, POSITIONS[i]));
    for (const GraphField *field = class->statics; field < class->statics + class->static_count; field++)
        if (field->type == HPROF_OBJECT)
            edge_put(graph, edge_count,
                     graph_node_of(graph, big_endian_at(graph->bytes + field->offset, graph->id_bytes)));
    graph->edges[counter] = (uint32_t)(*edge_count - counter - 1);
}
