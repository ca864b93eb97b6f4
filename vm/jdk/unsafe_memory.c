// Unsafe's native memory, and its operations on stretches of primitive data.
//
// Invariant: a long operation goes piece by piece and polls in between, so it computes each piece's address afresh.
#include "support/memory.h"
#include "vm/jdk/unsafe.h"

#include <stdlib.h>
#include <string.h>

#define PIECE_BYTES (64 * KB)

static void *as_pointer(Value address) { return (void *)(intptr_t)address.as_long; }

// The library turns a zero into OutOfMemoryError.
static Value allocate(JavaThread *thread, Value *arguments) {
    return long_value((intptr_t)memory_try_resize(NULL, arguments[1].bits));
}

static Value reallocate(JavaThread *thread, Value *arguments) {
    return long_value((intptr_t)memory_try_resize(as_pointer(arguments[1]), arguments[3].bits));
}

static Value release(JavaThread *thread, Value *arguments) {
    free(as_pointer(arguments[1]));
    return NO_VALUE;
}

static Value fill(JavaThread *thread, Value *arguments) {
    size_t size_bytes = arguments[4].bits;
    for (size_t done = 0; done < size_bytes; done += PIECE_BYTES) {
        if (done) thread_poll(thread);
        memset(unsafe_address(&arguments[1]) + done, arguments[6].as_int, MIN(size_bytes - done, PIECE_BYTES));
    }
    return NO_VALUE;
}

static void reverse_each_element(char *data, size_t size_bytes, size_t element_bytes) {
    for (char *element = data; element < data + size_bytes; element += element_bytes) {
        uint64_t bits = 0;
        memcpy(&bits, element, element_bytes);
        bits = __builtin_bswap64(bits) >> (64 - 8 * element_bytes);
        memcpy(element, &bits, element_bytes);
    }
}

// The stretches may overlap, so a copy upwards takes the last piece first.
static void copy_pieces(JavaThread *thread, const Value *arguments, size_t element_bytes) {
    const Value *from = &arguments[1], *to = &arguments[4];
    size_t size_bytes = arguments[7].bits;
    bool is_upwards = (uintptr_t)unsafe_address(to) > (uintptr_t)unsafe_address(from);
    for (size_t done = 0; done < size_bytes; done += PIECE_BYTES) {
        if (done) thread_poll(thread);
        size_t piece_bytes = MIN(size_bytes - done, PIECE_BYTES);
        size_t start = is_upwards ? size_bytes - done - piece_bytes : done;
        char *piece = memmove(unsafe_address(to) + start, unsafe_address(from) + start, piece_bytes);
        if (element_bytes > 1) reverse_each_element(piece, piece_bytes, element_bytes);
    }
}

static Value copy(JavaThread *thread, Value *arguments) {
    copy_pieces(thread, arguments, 1);
    return NO_VALUE;
}

static Value copy_swapping(JavaThread *thread, Value *arguments) {
    copy_pieces(thread, arguments, arguments[9].bits);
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
    {"jdk/internal/misc/ScopedMemoryAccess", "registerNatives", builtin_nothing},
    {0},
};
