// Where Java's arithmetic is not C's.
#pragma once

#include "support/base.h"

// Floating point converts toward zero, saturating, and NaN becomes zero. A float is exact as a double.
static inline int32_t saturate_to_int(double number) {
    if (number >= 0x1p31) return INT32_MAX;
    if (number > -0x1p31) return (int32_t)number;
    return number < 0 ? INT32_MIN : 0;
}

static inline int64_t saturate_to_long(double number) {
    if (number >= 0x1p63) return INT64_MAX;
    if (number > -0x1p63) return (int64_t)number;
    return number < 0 ? INT64_MIN : 0;
}

// The two differ in what they make of NaN.
static inline int32_t compare_or_less(double left, double right) { return (left > right) - !(left >= right); }
static inline int32_t compare_or_greater(double left, double right) { return !(left <= right) - (left < right); }
