#include "vm/diagnostics/hprof/reader.h"

// The ids of 64 neighbouring words.
typedef struct {
    uint64_t key, bits;  // No bits: it is free.
    uint32_t first_node; // Until they are numbered, how many chunks came before it.
} __attribute__((packed, aligned(4))) Chunk;

struct IdIndex {
    size_t capacity, count;
    Chunk chunks[];
};

static uint64_t key_of(uint64_t id) { return id & ~(uint64_t)(63 << 3); }
static uint64_t bit_of(uint64_t id) { return (uint64_t)1 << (id >> 3 & 63); }
static size_t index_bytes(size_t capacity) { return sizeof(IdIndex) + capacity * sizeof(Chunk); }

// The chunks of one stretch of the heap form a row, and a collision moves on by a whole row, so neighbours share pages.
static Chunk *chunk_for(const IdIndex *ids, uint64_t key) {
    enum { ROW_CHUNKS = 32 };
    size_t column = key >> 9 & (ROW_CHUNKS - 1);
    size_t place =
        (size_t)(((key - (column << 9)) * 0x9e3779b97f4a7c15U) >> __builtin_clzl(ids->capacity - 1)) ^ column;
    while (ids->chunks[place].bits && ids->chunks[place].key != key)
        place = (place + ROW_CHUNKS + 1) & (ids->capacity - 1);
    return (Chunk *)&ids->chunks[place];
}

static bool try_grow(IdIndex **ids) {
    size_t capacity = *ids ? 2 * (*ids)->capacity : 128;
    IdIndex *grown = memory_try_reserve(index_bytes(capacity));
    if (!grown) return false;
    *grown = (IdIndex){capacity, *ids ? (*ids)->count : 0};
    for (size_t i = 0; *ids && i < (*ids)->capacity; i++)
        if ((*ids)->chunks[i].bits) *chunk_for(grown, (*ids)->chunks[i].key) = (*ids)->chunks[i];
    ids_free(*ids);
    *ids = grown;
    return true;
}

bool ids_try_add(IdIndex **ids, uint64_t id) {
    if ((!*ids || (*ids)->count > (*ids)->capacity / 4 * 3) && !try_grow(ids)) return false;
    Chunk *chunk = chunk_for(*ids, key_of(id));
    if (!chunk->bits) chunk->first_node = (uint32_t)(*ids)->count++;
    chunk->key = key_of(id);
    chunk->bits |= bit_of(id);
    return true;
}

// In the dump's order, so that neighbours in the heap are neighbours in every table.
uint64_t ids_number(IdIndex *ids) {
    if (!ids) return 0;
    uint64_t *before = NEW_ARRAY(uint64_t, ids->count + 1);
    for (const Chunk *chunk = ids->chunks; chunk < ids->chunks + ids->capacity; chunk++)
        if (chunk->bits) before[chunk->first_node + 1] = (uint64_t)__builtin_popcountl(chunk->bits);
    for (size_t i = 0; i < ids->count; i++) before[i + 1] += before[i];
    for (Chunk *chunk = ids->chunks; chunk < ids->chunks + ids->capacity; chunk++)
        if (chunk->bits) chunk->first_node = (uint32_t)before[chunk->first_node] + 1;
    uint64_t count = before[ids->count];
    free(before);
    return count;
}

void ids_free(IdIndex *ids) {
    if (ids) memory_unreserve(ids, index_bytes(ids->capacity));
}

Node graph_node_of(const Graph *graph, uint64_t id) {
    if (!id || !graph->ids) return 0;
    const Chunk *chunk = chunk_for(graph->ids, key_of(id));
    return chunk->bits & bit_of(id) ? chunk->first_node + (Node)__builtin_popcountl(chunk->bits & (bit_of(id) - 1)) : 0;
}
