// Reading a class file in place. Its numbers are big-endian.
#pragma once

#include "support/base.h"

#include <string.h>

// A stretch of the class file. `start` is NULL if there is none.
typedef struct {
    const uint8_t *start;
    uint32_t length;
} Bytes;

static inline uint16_t read_u2(const uint8_t *at) { return (uint16_t)(at[0] << 8 | at[1]); }
static inline uint32_t read_u4(const uint8_t *at) { return (uint32_t)read_u2(at) << 16 | read_u2(at + 2); }

static inline bool bytes_equal(Bytes one, Bytes other) {
    return one.length == other.length && !memcmp(one.start, other.start, one.length);
}
static inline Bytes bytes_of(const char *text) { return (Bytes){(const uint8_t *)text, strlen(text)}; }
static inline bool bytes_spell(Bytes bytes, const char *text) { return bytes_equal(bytes, bytes_of(text)); }
// For a "%.*s".
#define BYTES_ARGUMENTS(bytes) (int)(bytes).length, (const char *)(bytes).start
