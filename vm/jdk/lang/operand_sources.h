// Which instruction pushed each operand of a method, so that an error can name the expression that was null.
//
// Invariant: the analysis reads the code in order, and follows no loop a second time. That is enough to name an
// expression, which has no loop in it.
#pragma once

#include "classloading/parts/member.h"
#include "support/arena.h"

enum { NO_SOURCE = UINT16_MAX };

typedef struct {
    Method *method;
    struct OperandState **states; // By bci; NULL where the analysis has not been.
    Arena arena;
} OperandSources;

// Analyses the code that leads to `bci`, or gives up on the way if that piles up thousands of operands.
OperandSources operand_sources_find(Method *method, unsigned bci);
static inline void operand_sources_free(OperandSources *sources) { arena_free(&sources->arena); }

// The bci that pushed the operand that lies under so many slots before the instruction. NO_SOURCE if several may have.
unsigned operand_source(const OperandSources *sources, unsigned bci, unsigned slots_above);
// Whether a store to the local may come before the instruction.
bool local_was_stored(const OperandSources *sources, unsigned bci, unsigned local);
