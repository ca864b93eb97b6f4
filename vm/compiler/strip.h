// Many rounds of a loop over arrays, as steps on vectors.
//
// Invariant: the steps are in the loop's own order, and each uses only earlier ones. All lanes have one size. If that
// is less than an int's, a lane has only the low bits of its value, and no step depends on the others.
#pragma once

#include "vm/compiler/ir.h"

enum { VECTOR_BYTES = 32, MAX_STRIP_STEPS = 24, MAX_STRIP_INPUTS = 10, NO_STEP = UINT8_MAX };
enum {
    STRIP_START,
    STRIP_END,
    FIRST_STRIP_INPUT
}; // The inputs of an IR_STRIP: two indexes, then arrays and invariants.

// IR_CONSTANT stands for any invariant, and IR_PHI adds `left` to the strip's result.
typedef struct {
    uint8_t operation, kind;
    uint8_t type;        // Of an element.
    uint8_t left, right; // Steps.
    uint8_t input;       // The array, or the invariant.
    int32_t number;      // What is added to the index; or the distance of a shift.
} StripStep;

typedef struct Strip {
    unsigned lane_shift, step_count;
    StripStep steps[MAX_STRIP_STEPS];
} Strip;
