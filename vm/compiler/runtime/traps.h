// The record of failed speculations, by which the compiler learns to stop making them.
//
// Invariant: a trap is recorded before the nmethod that took it is invalidated, so the next compilation sees it.
#pragma once

#include "codecache/nmethod.h"

// With each reason, whether it ends a speculation. The others are how compiled code has the interpreter do what is
// rare, such as throwing.
// clang-format off
#define EACH_TRAP_REASON(X) \
    X(UNREACHED,    "unreached",         true)  /* A branch that the profile never saw taken. */ \
    X(UNRESOLVED,   "unresolved",        true)  /* A constant or a class that the interpreter must make. */ \
    X(CLASS_GUARD,  "class guard",       true)  /* Another receiver than the profile's. */ \
    X(NULL_OPERAND, "null operand",      true)  /* Of a type test whose profile has none. */ \
    X(LOOP_GUARD,   "loop guard",        true)  /* A check that was moved ahead of its loop. */ \
    X(HANDLER,      "unreached handler", true)  /* Recorded by unwinding, in every scope of the site. */ \
    X(NULL_CHECK,   "null check",        false) \
    X(RANGE_CHECK,  "range check",       false) \
    X(ZERO_DIVISOR, "zero divisor",      false) \
    X(CAST,         "cast",              false) \
    X(ARRAY_STORE,  "array store",       false) \
    X(FAILS_OFTEN,  "fails often",       false) /* No trap, but a record of many of the five above. */ \
    X(ALLOCATION,   "allocation",        false) \
    X(INTERPRET,    "left to the interpreter", false)
// clang-format on

typedef enum {
#define X(identifier, name, is_speculation) TRAP_##identifier,
    EACH_TRAP_REASON(X)
#undef X
        TRAP_REASON_COUNT
} TrapReason;

bool trap_record(Trap trap); // True the first time.
// Invalidates the nmethod that has trapped, unless compiling it again is unlikely to help.
void trap_react(NMethod *nmethod, Trap trap, bool is_news);
bool trap_has_happened(const Method *method, int bci, TrapReason reason);
const char *trap_reason_name(TrapReason reason);
