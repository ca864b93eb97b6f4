// What the files that read a heap dump share.
#pragma once

#include "vm/diagnostics/hprof/format.h"
#include "vm/diagnostics/hprof/graph.h"

// A stretch of the dump. Reading past its end gives zeroes, and is remembered.
typedef struct {
    const uint8_t *at, *end;
    bool is_overrun;
} Cursor;

static inline const uint8_t *take_bytes(Cursor *cursor, uint64_t size_bytes) {
    const uint8_t *start = cursor->at;
    cursor->is_overrun |= size_bytes > (uint64_t)(cursor->end - start);
    cursor->at = cursor->is_overrun ? cursor->end : start + size_bytes;
    return cursor->is_overrun ? NULL : start;
}

static inline uint64_t big_endian_at(const uint8_t *at, unsigned size_bytes) {
    uint64_t number = 0;
    if (size_bytes == sizeof number) return __builtin_memcpy(&number, at, sizeof number), __builtin_bswap64(number);
    while (size_bytes--) number = number << 8 | *at++;
    return number;
}

static inline uint64_t take(Cursor *cursor, unsigned size_bytes) {
    const uint8_t *start = take_bytes(cursor, size_bytes);
    return start ? big_endian_at(start, size_bytes) : 0;
}

// Zero if there is no such type.
static inline unsigned type_bytes(const Graph *graph, unsigned type) {
    static const uint8_t SIZES[] = {[4] = 1, 2, 4, 8, 1, 2, 4, 8};
    return type == HPROF_OBJECT ? graph->id_bytes : type < sizeof SIZES ? SIZES[type] : 0;
}

// Lists that are sorted by the key with which each item starts.
void keyed_sort(void *items, size_t count, size_t item_bytes);
const void *keyed_find(const void *items, size_t count, size_t item_bytes, uint64_t key); // The first, or NULL.
#define KEYED_SORT(list) keyed_sort((list)->items, (list)->count, sizeof *(list)->items)
#define KEYED_FIND(list, key) \
    ((__typeof__(*(list)->items) *)keyed_find((list)->items, (list)->count, sizeof *(list)->items, key))

typedef struct {
    uint64_t key;
    Cursor body; // What follows the key.
} Keyed;
typedef VECTOR(Keyed) KeyedList;

typedef struct {
    uint64_t id;
    uint32_t thread_serial, last_number; // A frame's depth, or a thread's trace.
    uint8_t tag;
} RawRoot;

// What the first pass has found.
typedef struct {
    Graph *graph;
    Text *why_not;
    KeyedList texts, class_names, frames, traces, notes; // The second by the class's id, with its serial first.
    VECTOR(Cursor) class_entries;
    VECTOR(RawRoot) roots;
} Reader;

PRINTF_LIKE(2) bool reader_fail(Reader *reader, const char *format, ...);
const char *reader_text(Reader *reader, uint64_t id);       // In the graph's arena.
bool cursor_pass_class(const Graph *graph, Cursor *cursor); // False if it has a type that there is not.
MUST_USE bool reader_make_classes(Reader *reader);
void reader_make_roots(Reader *reader);
void class_put_edges(Graph *graph, const GraphClass *class, size_t *edge_count);

// Ids are addresses, so a bit for each possible one is far smaller than a table. A node is the rank of its bit.
MUST_USE bool ids_try_add(IdIndex **ids, uint64_t id);
uint64_t ids_number(IdIndex *ids); // Returns how many there are.
void ids_free(IdIndex *ids);

static inline void edge_put(Graph *graph, size_t *edge_count, Node target) {
    graph->edges[(*edge_count)++] = target;
    if (graph->holder_counts[target] < 2) graph->holder_counts[target]++;
}
