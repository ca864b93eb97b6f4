// One slot of a Java frame, an argument or a result.
//
// Invariant: booleans, bytes, chars and shorts are held widened, in `as_int`. On a frame a long or a double takes two
// slots and lies in the first. A Value outside a frame is no root: its reference is good until the next safepoint.
#pragma once

#include "gc/access.h"

typedef union {
    uint64_t bits;
    int32_t as_int;
    int64_t as_long;
    float as_float;
    double as_double;
    Root as_root;
} Value;

#define NO_VALUE ((Value){0})

static inline Value int_value(int32_t number) { return (Value){.bits = (uint32_t)number}; }
static inline Value long_value(int64_t number) { return (Value){.as_long = number}; }
static inline Value ref_value(Ref object) { return (Value){.as_root = root_of(object)}; }
static inline Ref value_ref(Value value) { return root_get(value.as_root); }
