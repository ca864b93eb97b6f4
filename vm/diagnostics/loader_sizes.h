// How much metadata each loader has, with its weak hidden classes and its classes' versions. The world is stopped.
#pragma once

#include "classloading/cld.h"
#include "support/vector.h"

typedef struct {
    Cld *cld;
    size_t class_count, reserved_bytes, used_bytes;
} LoaderSize;
typedef VECTOR(LoaderSize) LoaderSizes;

LoaderSizes loader_sizes_take(void); // The largest first. The caller frees it.
