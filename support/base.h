// The vocabulary that every file uses. Nothing here has state.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
#define MUST_USE __attribute__((warn_unused_result))
#define PRINTF_LIKE(format_position) __attribute__((format(printf, format_position, (format_position) + 1)))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

// Lets position-independent code reach a global directly, not through the offset table.
#define EXTERN extern __attribute__((visibility("hidden")))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, Type, member) ((Type *)((char *)(pointer)-offsetof(Type, member)))
// Each operand is evaluated once: it may read what another thread changes.
#define MIN(a, b) CHOOSE(a, <, b, JOIN(left_, __COUNTER__), JOIN(right_, __COUNTER__))
#define MAX(a, b) CHOOSE(a, >, b, JOIN(left_, __COUNTER__), JOIN(right_, __COUNTER__))
#define CHOOSE(a, beats, b, left, right)                      \
    ({                                                        \
        __typeof__(true ? (a) : (b)) left = (a), right = (b); \
        left beats right ? left : right;                      \
    })

// Declares a variable whose `finish` function runs on every way out of the enclosing block.
#define SCOPED(finish, Type) __attribute__((cleanup(finish), unused)) Type JOIN(scope_, __COUNTER__)
#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define JOIN_EXPANDED(a, b) a##b

#define KB ((size_t)1 << 10)
#define MB ((size_t)1 << 20)
#define GB ((size_t)1 << 30)

// `alignment` is a power of two.
static inline size_t align_down(size_t value, size_t alignment) { return value & ~(alignment - 1); }
static inline size_t align_up(size_t value, size_t alignment) { return align_down(value + alignment - 1, alignment); }
