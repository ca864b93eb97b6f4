// How Unsafe names a place in memory.
#pragma once

#include "vm/jdk/builtins.h"

// `place` is two arguments: an object and an offset in it, or null and an absolute address. Like a Ref, the result is
// good until the next safepoint.
static inline char *unsafe_address(const Value *place) {
    return ref_data(value_ref(place[0]), (size_t)place[1].as_long);
}
