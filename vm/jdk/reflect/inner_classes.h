// The InnerClasses attribute.
#pragma once

#include "classloading/class.h"

// One row of it. The indexes are into the pool; the outer class and the name may be 0.
typedef struct {
    uint16_t inner_index, outer_index, name_index, access;
} InnerClass;

// The row in which a nested class, or a version of one, describes itself; all zeroes for any other class.
InnerClass inner_class_of(const Class *source);
