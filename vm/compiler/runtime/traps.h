// The record of failed speculations, by which the compiler learns to stop making them.
//
// Invariant: a trap is recorded before the nmethod that took it is invalidated, so the next compilation sees it.
#pragma once

#include "codecache/draft.h"

#define EACH_TRAP_REASON(X)                                                                 \
    X(UNREACHED, "unreached")   /* A branch that the profile never saw taken. */            \
    X(UNRESOLVED, "unresolved") /* A constant or a class that the interpreter must make. */ \
    X(NULL_CHECK, "null check")                                                             \
    X(RANGE_CHECK, "range check")                                                           \
    X(ZERO_DIVISOR, "zero divisor")                                                         \
    X(CAST, "cast")                                                                         \
    X(ARRAY_STORE, "array store")                                                           \
    X(CLASS_GUARD, "class guard")   /* Another receiver than the profile's. */              \
    X(LOOP_GUARD, "loop guard")     /* A check that was moved ahead of its loop. */         \
    X(INTRINSIC, "intrinsic")       /* A case that an intrinsic leaves to the library. */   \
    X(ALLOCATION, "allocation")     /* Recorded by the runtime: a negative length. */       \
    X(HANDLER, "unreached handler") /* Recorded by the runtime, in every scope of the site. */

typedef enum {
#define X(identifier, name) TRAP_##identifier,
    EACH_TRAP_REASON(X)
#undef X
        TRAP_REASON_COUNT
} TrapReason;

void trap_record(Trap trap);
bool trap_has_happened(const Method *method, int bci, TrapReason reason);
const char *trap_reason_name(TrapReason reason);
