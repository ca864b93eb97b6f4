// Questions about the nodes of a graph that has been read.
#include "classloading/parts/descriptor.h"
#include "vm/diagnostics/hprof/reader.h"
#include <string.h>

bool class_extends(const GraphClass *class, const char *name) {
    while (class && strcmp(class->name, name) != 0) class = class->super;
    return class;
}

bool node_is_a(const Graph *graph, Node node, const char *class_name) {
    return node_kind(graph, node) == NODE_INSTANCE && class_extends(node_class(graph, node), class_name);
}

// What follows the entry's id and its trace.
static const uint8_t *entry_body(const Graph *graph, Node node) {
    return graph->bytes + graph->places[node].offset + graph->id_bytes + 4;
}
static uint32_t array_length_of(const Graph *graph, Node array) { return big_endian_at(entry_body(graph, array), 4); }
static unsigned primitive_type_of(const Graph *graph, Node array) { return entry_body(graph, array)[4]; }

static const GraphField *nth_reference(const GraphField *fields, uint32_t count, uint32_t *left) {
    for (const GraphField *field = fields; field < fields + count; field++)
        if (field->type == HPROF_OBJECT && (*left)-- == 0) return field;
    return NULL;
}

const GraphField *edge_field(const Graph *graph, Node holder, uint32_t edge) {
    const GraphClass *class = node_class(graph, holder);
    if (node_kind(graph, holder) == NODE_CLASS)
        return edge < FIRST_STATIC_EDGE
                   ? NULL
                   : nth_reference(class->statics, class->static_count, &(uint32_t){edge - FIRST_STATIC_EDGE});
    const GraphField *field = NULL;
    for (; node_kind(graph, holder) == NODE_INSTANCE && class && !field; class = class->next_with_fields)
        field = nth_reference(class->fields, class->field_count, &edge);
    return field;
}

uint32_t edge_array_index(const Graph *graph, Node array, uint32_t edge) {
    const uint8_t *elements = entry_body(graph, array) + 4 + graph->id_bytes;
    Edges edges = node_edges(graph, array);
    if (edges.count == array_length_of(graph, array)) return edge;
    uint32_t index = 0;
    while (!graph_node_of(graph, big_endian_at(elements + (size_t)index * graph->id_bytes, graph->id_bytes)) || edge--)
        index++;
    return index;
}

const char *edge_note(const Graph *graph, Node array, uint32_t index) {
    const GraphNote *note = KEYED_FIND(&graph->notes, array);
    for (; note && note < graph->notes.items + graph->notes.count && note->key == array; note++)
        if (note->index == index) return note->text;
    return NULL;
}

static const GraphField *field_named(const GraphField *fields, uint32_t count, const char *name, size_t length) {
    for (const GraphField *field = fields; field < fields + count; field++)
        if (strncmp(field->name, name, length) == 0 && !field->name[length]) return field;
    return NULL;
}

// A subclass may have a field of the same name, so the eldest counts.
static uint64_t value_of(const Graph *graph, Node node, const char *name, size_t length, bool is_object) {
    const GraphClass *class = node_class(graph, node);
    const GraphField *found = NULL;
    const uint8_t *values = graph->bytes;
    if (node_kind(graph, node) == NODE_CLASS) found = field_named(class->statics, class->static_count, name, length);
    if (node_kind(graph, node) == NODE_INSTANCE) {
        for (const uint8_t *own = entry_body(graph, node) + graph->id_bytes + 4; class;
             own += class->own_bytes, class = class->next_with_fields) {
            const GraphField *field = field_named(class->fields, class->field_count, name, length);
            if (field) found = field, values = own;
        }
    }
    if (!found || (found->type == HPROF_OBJECT) != is_object) return 0;
    uint64_t value = big_endian_at(values + found->offset, type_bytes(graph, found->type));
    return found->type == TYPE_INT ? (uint64_t)(int32_t)value : value;
}

Node node_follow(const Graph *graph, Node node, const char *path) {
    for (size_t length; node && *path; path += length + (path[length] == '.'))
        node = graph_node_of(graph, value_of(graph, node, path, length = strcspn(path, "."), true));
    return node;
}

int64_t node_number(const Graph *graph, Node node, const char *field) {
    return (int64_t)value_of(graph, node, field, strlen(field), false);
}

size_t node_size_bytes(const Graph *graph, Node node) {
    enum { ARRAY_HEAD_BYTES = 16, CLASS_BYTES = 112, REFERENCE_BYTES = 4 };
    size_t size_bytes = 0;
    switch (node_kind(graph, node)) {
    case NODE_INSTANCE: size_bytes = (graph->is_from_rapidan ? 8 : 12) + node_class(graph, node)->size_bytes; break;
    case NODE_CLASS: size_bytes = CLASS_BYTES + (size_t)REFERENCE_BYTES * node_class(graph, node)->static_count; break;
    case NODE_OBJECT_ARRAY:
        size_bytes = ARRAY_HEAD_BYTES + (size_t)REFERENCE_BYTES * array_length_of(graph, node);
        break;
    case NODE_PRIMITIVE_ARRAY:
        size_bytes =
            ARRAY_HEAD_BYTES + (size_t)array_length_of(graph, node) * type_bytes(graph, primitive_type_of(graph, node));
    }
    return align_up(size_bytes, 8);
}

void node_print_type(Text *text, const Graph *graph, Node node) {
    if (node_kind(graph, node) == NODE_PRIMITIVE_ARRAY)
        text_printf(text, "%s[]", type_name(primitive_type_of(graph, node)));
    else if (node)
        text_printf(text, "%s%s", node_kind(graph, node) == NODE_CLASS ? "class " : "", node_class(graph, node)->name);
}

static void print_char(Text *text, unsigned code) {
    if (code && code < 0x80) return text_printf(text, "%c", code);
    if (code >= 0x800) text_printf(text, "%c", 0xe0 | code >> 12);
    text_printf(text, "%c%c", (code >= 0x800 ? 0x80 : 0xc0) | (code >> 6 & 0x3f), 0x80 | (code & 0x3f));
}

// Until Java 8 it has a char[]. Since then it has bytes: Latin-1, or UTF-16 in the machine's order.
bool node_print_string(Text *text, const Graph *graph, Node node, size_t max_length) {
    Node array = node_is_a(graph, node, "java.lang.String") ? node_follow(graph, node, "value") : 0;
    if (node_kind(graph, array) != NODE_PRIMITIVE_ARRAY ||
        graph->bytes[graph->places[array].offset - 1] != HPROF_PRIMITIVE_ARRAY)
        return false;
    bool has_chars = primitive_type_of(graph, array) == TYPE_CHAR,
         is_wide = !has_chars && node_number(graph, node, "coder");
    size_t length = array_length_of(graph, array) >> is_wide;
    const uint8_t *data = entry_body(graph, array) + 5;
    for (size_t i = 0; length <= max_length && i < length; i++)
        print_char(text, has_chars ? data[2 * i] << 8 | data[2 * i + 1]
                         : is_wide ? data[2 * i + 1] << 8 | data[2 * i]
                                   : data[i]);
    return length <= max_length;
}
