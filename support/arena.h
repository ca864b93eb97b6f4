// Bump allocation of things that die together.
//
// Invariant: a block never moves, and lives until the whole arena is freed. The caller does any locking.
#pragma once

#include "support/base.h"

// All zeroes is an empty arena. Chunks start small and grow.
typedef struct {
    struct ArenaChunk *chunks;
    char *top, *end;
    size_t reserved_bytes;
    bool is_frugal; // Takes more and smaller chunks, so that only a few percent go unused.
} Arena;

void *arena_allocate(Arena *arena, size_t size_bytes); // Zeroed, and aligned to 8.
void *arena_copy(Arena *arena, const void *bytes, size_t size_bytes);
void arena_merge(Arena *into, Arena *from); // Hands over the blocks, and leaves `from` empty.
void arena_free(Arena *arena);              // Leaves it empty.

#define ARENA_NEW(arena, Type) ((Type *)arena_allocate(arena, sizeof(Type)))
#define ARENA_NEW_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (size_t)(count)))
