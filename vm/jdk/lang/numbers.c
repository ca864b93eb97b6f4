// The natives on floating-point numbers that are too small to be worth a JNI call, and those on vectors.
#include "vm/jdk/builtins.h"

#include <math.h>

// A Value holds a number and its bits alike.
static Value same_32_bits(JavaThread *thread, Value *arguments) { return int_value(arguments[0].as_int); }
static Value same_64_bits(JavaThread *thread, Value *arguments) { return arguments[0]; }

// IEEE 754 defines the result exactly, so any library's will do.
static Value square_root(JavaThread *thread, Value *arguments) {
    return (Value){.as_double = sqrt(arguments[0].as_double)};
}

// The compiler has no vector instructions, and so jdk.incubator.vector runs its own Java code.
static Value no_vector_lanes(JavaThread *thread, Value *arguments) { return int_value(-1); }

const BuiltinRow number_builtins[] = {
    {"java/lang/Float", "floatToRawIntBits", same_32_bits},
    {"java/lang/Float", "intBitsToFloat", same_32_bits},
    {"java/lang/Double", "doubleToRawLongBits", same_64_bits},
    {"java/lang/Double", "longBitsToDouble", same_64_bits},
    {"java/lang/StrictMath", "sqrt", square_root},
    {"jdk/internal/vm/vector/VectorSupport", "registerNatives", builtin_nothing},
    {"jdk/internal/vm/vector/VectorSupport", "getMaxLaneCount", no_vector_lanes},
    {0},
};
