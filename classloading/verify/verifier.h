// Verification by type checking (JVMS 4.10.1), for class files of version 50 and later.
//
// Invariant: the verifier loads nothing. Where it needs one class to be assignable to another it assumes so, and the
// class is verified only once the caller has loaded those and confirmed each assumption:
//
//     for each assumption, in order:
//         to = load(assumption->to);
//         from = assumption_needs_source(assumption, to) ? load(assumption->from) : NULL;
//         if (!assumption_confirm(assumption, from, to, &error)) fail;
#pragma once

#include "classloading/class.h"
#include "classloading/parts/error.h"
#include "support/vector.h"

// Older classes go to the JDK's verifier, and so does one of just this version that fails here.
enum { FIRST_TYPE_CHECKED_VERSION = 50 };

typedef struct {
    Symbol *from, *to; // Class names, never arrays, for the verified class's loader.
    const Method *method;
    const char *complaint;
    uint16_t bci;
    bool is_protected_access;
} Assumption;

typedef VECTOR(Assumption) Assumptions;

// The class has been derived. `assumptions` starts as all zeroes and is freed by the caller, whatever the result.
MUST_USE bool class_verify(Class *class, Assumptions *assumptions, LoadError *error);
bool assumption_needs_source(const Assumption *assumption, const Class *to); // Not if `to` is an interface.
MUST_USE bool assumption_confirm(const Assumption *assumption, const Class *from, const Class *to, LoadError *error);
void assumptions_free(Assumptions *assumptions);
