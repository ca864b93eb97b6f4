// The word in which a constant, or an invokedynamic, keeps the outcome of its resolution.
//
// Invariant: it changes once, from NULL to a result or to a remembered error (JVMS 5.4.3).
#pragma once

#include "vm/runtime/resolution/resolution.h"

enum {
    ENTRY_FAILED = 1,     // Tags a remembered error.
    ENTRY_IS_ADAPTER = 2, // Tags the Adapter of a method constant, which otherwise holds a Method.
};

static inline void *entry_peek(const AtomicPointer *entry) {
    void *outcome = pointer_load_acquire(entry);
    return (uintptr_t)outcome & ENTRY_FAILED ? NULL : outcome;
}

// Returns the result, or NULL with an exception pending. `index` is in the pool of `from`.
typedef void *Resolver(JavaThread *thread, Class *from, unsigned index);
// Gives the entry's result or throws its error, after running `resolver`, in a handle scope, if it has neither.
void *entry_resolve(JavaThread *thread, AtomicPointer *entry, Resolver *resolver, Class *from, unsigned index);
void entry_print_failure(Text *text, const AtomicPointer *entry); // ": " and the error, if it has one.
