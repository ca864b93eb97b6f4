// Loops of the library's that run as C routines. Compiled code first calls a routine as a leaf. If that declines, it
// calls runtime_bulk(), where the routine may poll; and if it declines there too, the Java method runs.
//
// Invariant: a program cannot tell which of the three has done the work.
#pragma once

#include "vm/compiler/bulk/job.h"

enum { MAX_BULK_ARGUMENTS = 6 }; // As many as a leaf takes.

typedef struct {
    Routine *run;
    void *leaf;
    bool writes;
    uint8_t first_argument;  // 1 if it has no use for the receiver.
    uint8_t result_argument; // If the method returns a reference, which of its arguments that is.
} Bulk;

// `run` is NULL if there is none for this method, or not on this machine. For the compiler's thread, which it may
// block.
Bulk bulk_prepare(JavaThread *thread, const Method *method);
Value runtime_bulk(JavaThread *thread, const Value *arguments); // The Method, and then its argument slots.
