#include "support/arena.h"

#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 8, SMALLEST_CHUNK_BYTES = 1024, LARGEST_CHUNK_BYTES = 64 * 1024, POISON = 0xdb };
enum { FRUGAL_FRACTION = 32, FRUGAL_BLOCK_FRACTION = 8, SMALLEST_FRUGAL_CHUNK_BYTES = 128 };

typedef struct ArenaChunk {
    struct ArenaChunk *next;
    size_t size_bytes;
    char blocks[];
} ArenaChunk;

static char *add_chunk(Arena *arena, size_t size_bytes) {
    ArenaChunk *chunk = memory_allocate(sizeof(ArenaChunk) + size_bytes);
    *chunk = (ArenaChunk){.next = arena->chunks, .size_bytes = size_bytes};
    arena->chunks = chunk;
    arena->reserved_bytes += size_bytes;
    return chunk->blocks;
}

// Each chunk adds a share of what is there, which bounds both the waste and the number of chunks.
static NOINLINE void *allocate_slow(Arena *arena, size_t size_bytes) {
    size_t chunk_bytes = arena->is_frugal ? MAX(arena->reserved_bytes / FRUGAL_FRACTION, SMALLEST_FRUGAL_CHUNK_BYTES)
                                          : MAX(arena->reserved_bytes / 2, SMALLEST_CHUNK_BYTES);
    chunk_bytes = MIN(align_up(chunk_bytes, ALIGNMENT), LARGEST_CHUNK_BYTES);
    // A large block gets a chunk of its own, so that the rest of the current one stays in use.
    size_t large_bytes =
        arena->is_frugal ? MAX(chunk_bytes / FRUGAL_BLOCK_FRACTION, SMALLEST_FRUGAL_CHUNK_BYTES / 2) : chunk_bytes / 2;
    if (size_bytes >= large_bytes) return add_chunk(arena, size_bytes);
    char *block = add_chunk(arena, chunk_bytes);
    arena->top = block + size_bytes;
    arena->end = block + chunk_bytes;
    return block;
}

void *arena_allocate(Arena *arena, size_t size_bytes) {
    size_bytes = align_up(size_bytes, ALIGNMENT);
    if (UNLIKELY(!arena->top || size_bytes > (size_t)(arena->end - arena->top)))
        return allocate_slow(arena, size_bytes);
    char *block = arena->top;
    arena->top += size_bytes;
    return block;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size_bytes) {
    void *block = arena_allocate(arena, size_bytes);
    return size_bytes ? memcpy(block, bytes, size_bytes) : block;
}

void arena_merge(Arena *into, Arena *from) {
    ArenaChunk **end = &from->chunks;
    while (*end) end = &(*end)->next;
    *end = into->chunks;
    const Arena *roomier = from->end - from->top > into->end - into->top ? from : into;
    *into =
        (Arena){from->chunks, roomier->top, roomier->end, into->reserved_bytes + from->reserved_bytes, into->is_frugal};
    *from = (Arena){0};
}

void arena_free(Arena *arena) {
    // The arena may itself live in one of its blocks.
    ArenaChunk *chunk = arena->chunks;
    *arena = (Arena){0};
    while (chunk) {
        ArenaChunk *next = chunk->next;
        if (memory_poisons_freed) {
            memset(chunk->blocks, POISON, chunk->size_bytes);
            __asm__ volatile("" : : "r"(chunk) : "memory"); // Or the compiler drops stores that precede a free().
        }
        free(chunk);
        chunk = next;
    }
}
