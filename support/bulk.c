// Each access is at least as wide as an element and starts at one, and x86 tears no element of such an access. A size
// that is no multiple of the width is covered by two accesses that overlap.
#include "support/bulk.h"

#include <string.h>

// Volatile, or the compiler would turn the loops back into calls of the C library.
typedef volatile uint8_t Bytes16 __attribute__((vector_size(16), aligned(1)));
typedef volatile uint64_t Bytes8 __attribute__((aligned(1)));
typedef volatile uint32_t Bytes4 __attribute__((aligned(1)));
typedef volatile uint16_t Bytes2 __attribute__((aligned(1)));

// For a size of one to two such units. Reads both before it writes either.
#define MOVE_BOTH_ENDS(Unit)                                                  \
    do {                                                                      \
        __auto_type first = *(const Unit *)from;                              \
        __auto_type last = *(const Unit *)(from + size_bytes - sizeof(Unit)); \
        *(Unit *)to = first;                                                  \
        *(Unit *)(to + size_bytes - sizeof(Unit)) = last;                     \
    } while (false)

ALWAYS_INLINE void move_up_to_32(char *to, const char *from, size_t size_bytes) {
    if (size_bytes >= 16)
        MOVE_BOTH_ENDS(Bytes16);
    else if (size_bytes >= 8)
        MOVE_BOTH_ENDS(Bytes8);
    else if (size_bytes >= 4)
        MOVE_BOTH_ENDS(Bytes4);
    else if (size_bytes >= 2)
        MOVE_BOTH_ENDS(Bytes2);
    else if (size_bytes)
        *to = *from;
}

void bulk_move(void *to, const void *from, size_t size_bytes) {
    char *target = to;
    const char *source = from;
    bool would_overwrite_source = (uintptr_t)to - (uintptr_t)from < size_bytes;
    if (would_overwrite_source) {
#pragma GCC unroll 2
        for (; size_bytes > 32; size_bytes -= 32) move_up_to_32(target + size_bytes - 32, source + size_bytes - 32, 32);
    } else {
#pragma GCC unroll 2
        for (; size_bytes > 32; size_bytes -= 32, target += 32, source += 32) move_up_to_32(target, source, 32);
    }
    move_up_to_32(target, source, size_bytes);
}

void bulk_fill(void *to, uint8_t byte, size_t size_bytes) {
    char pattern[32];
    memset(pattern, byte, sizeof pattern);
    char *target = to;
    for (; size_bytes > 32; size_bytes -= 32, target += 32) move_up_to_32(target, pattern, 32);
    move_up_to_32(target, pattern, size_bytes);
}
