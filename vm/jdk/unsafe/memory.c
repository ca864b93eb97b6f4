// Unsafe's native memory, and its operations on stretches of primitive data.
//
// Invariant: a long operation goes piece by piece and polls in between, so it computes each piece's address afresh.
#include "support/memory.h"
#include "support/bulk.h"
#include "support/work.h"
#include "vm/jdk/unsafe/unsafe.h"
#include "vm/runtime/objects/long_work.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

static void *as_pointer(Value address) { return (void *)(intptr_t)address.as_long; }

// The library turns a zero into OutOfMemoryError.
static Value allocate(JavaThread *thread, Value *arguments) {
    return long_value((intptr_t)memory_try_resize(NULL, arguments[1].bits));
}

// Moving or unmapping a large block takes long.
static Value reallocate(JavaThread *thread, Value *arguments) {
    void *block = as_pointer(arguments[1]);
    size_t size_bytes = arguments[3].bits;
    LONG_WORK_SCOPE(NULL_REF, malloc_usable_size(block));
    return long_value((intptr_t)memory_try_resize(block, size_bytes));
}

static Value release(JavaThread *thread, Value *arguments) {
    void *block = as_pointer(arguments[1]);
    LONG_WORK_SCOPE(NULL_REF, malloc_usable_size(block));
    free(block);
    return NO_VALUE;
}

static Value fill(JavaThread *thread, Value *arguments) {
    for (Piece piece = pieces_of(arguments[4].bits, 1); piece_next(&piece);)
        bulk_fill(unsafe_address(&arguments[1]) + piece.start, (uint8_t)arguments[6].as_int, piece.count);
    return NO_VALUE;
}

// Each element is read and written once, so that no thread sees it in the order that it came in.
#define DEFINE_SWAPPING_COPY(bits)                                                          \
    static void copy_swapping_##bits(void *to, const void *from, size_t size_bytes) {       \
        typedef volatile uint##bits##_t Element __attribute__((aligned(1)));                \
        for (size_t count = size_bytes / sizeof(Element), done = 0; done < count; done++) { \
            size_t i = to < from ? done : count - 1 - done;                                 \
            ((Element *)to)[i] = __builtin_bswap##bits(((const Element *)from)[i]);         \
        }                                                                                   \
    }
DEFINE_SWAPPING_COPY(16)
DEFINE_SWAPPING_COPY(32)
DEFINE_SWAPPING_COPY(64)

static void copy_pieces(const Value *arguments, void (*move)(void *to, const void *from, size_t size_bytes)) {
    const Value *from = &arguments[1], *to = &arguments[4];
    Piece piece = pieces_of(arguments[7].bits, 1);
    piece.is_backwards = (uintptr_t)unsafe_address(to) > (uintptr_t)unsafe_address(from); // They may overlap.
    while (piece_next(&piece)) move(unsafe_address(to) + piece.start, unsafe_address(from) + piece.start, piece.count);
}

static Value copy(JavaThread *thread, Value *arguments) {
    copy_pieces(arguments, bulk_move);
    return NO_VALUE;
}

static Value copy_swapping(JavaThread *thread, Value *arguments) {
    size_t element_bytes = arguments[9].bits;
    copy_pieces(arguments, element_bytes == 2   ? copy_swapping_16
                           : element_bytes == 4 ? copy_swapping_32
                                                : copy_swapping_64);
    return NO_VALUE;
}

static Value load_average(JavaThread *thread, Value *arguments) {
    return int_value(getloadavg(array_data(value_ref(arguments[1])), arguments[2].as_int));
}

const BuiltinRow unsafe_memory_builtins[] = {
    {UNSAFE, "allocateMemory0", allocate},
    {UNSAFE, "reallocateMemory0", reallocate},
    {UNSAFE, "freeMemory0", release},
    {UNSAFE, "setMemory0", fill},
    {UNSAFE, "copyMemory0", copy},
    {UNSAFE, "copySwapMemory0", copy_swapping},
    {UNSAFE, "getLoadAverage0", load_average},
    {0},
};
