// Growable arrays. All zeroes is an empty vector; a push may move the items.
#pragma once

#include "support/memory.h"

#include <stdlib.h>

#define VECTOR(Type)            \
    struct {                    \
        Type *items;            \
        size_t count, capacity; \
    }

static inline void *vector_with_room(void *items, size_t count, size_t *capacity, size_t item_bytes) {
    if (LIKELY(count < *capacity)) return items;
    *capacity = count ? 2 * count : 8;
    return memory_resize(items, *capacity * item_bytes);
}

#define VECTOR_PUSH(vector, ...)                                                                   \
    ({                                                                                             \
        __auto_type into = (vector);                                                               \
        __typeof__(*into->items) pushed = (__VA_ARGS__);                                           \
        into->items = vector_with_room(into->items, into->count, &into->capacity, sizeof(pushed)); \
        into->items[into->count++] = pushed;                                                       \
    })
#define VECTOR_POP(vector) ((vector)->items[--(vector)->count])
#define VECTOR_FREE(vector) (free((vector)->items), (vector)->items = NULL, (vector)->count = (vector)->capacity = 0)
