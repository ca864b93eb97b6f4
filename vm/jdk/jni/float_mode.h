// The processor's mode of floating-point arithmetic, in its MXCSR register.
//
// Invariant: Java code and the VM run in Java's mode, which rounds to the nearest, keeps subnormal numbers and never
// traps (JLS 15.4). Native code may set another. It gets its own back when a call into the VM returns, and loses it
// when its native method returns.
#pragma once

#include "support/base.h"

enum {
    FLOAT_MODE_OF_JAVA = 0x1f80,
    FLOAT_MODE_HISTORY = 0x3f, // These bits only tell what has happened, such as an inexact result.
};

typedef struct {
    uint32_t bits;
} FloatMode;

static inline bool float_mode_is_javas(FloatMode mode) {
    return LIKELY((mode.bits & ~FLOAT_MODE_HISTORY) == FLOAT_MODE_OF_JAVA);
}

// Returns the mode that it found. Reading the register is cheap, and writing it is not.
static inline FloatMode float_mode_enter_java(void) {
    FloatMode found = {__builtin_ia32_stmxcsr()};
    if (!float_mode_is_javas(found)) __builtin_ia32_ldmxcsr(FLOAT_MODE_OF_JAVA);
    return found;
}

static inline void float_mode_restore(const FloatMode *found) {
    if (!float_mode_is_javas(*found)) __builtin_ia32_ldmxcsr(found->bits);
}

#define JAVA_FLOAT_MODE_SCOPE() SCOPED(float_mode_restore, FloatMode) = float_mode_enter_java()
