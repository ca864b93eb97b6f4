// What the collector keeps for each mutator.
//
// Invariant: whenever the thread runs, its roots are processed for the current epoch, and `barriers` has every bit
// that gc_barriers has.
#pragma once

#include "gc/access.h"

// Compiled code reads and writes the fields down to the blank line.
typedef struct GcThread {
    Mutator mutator;
    uint8_t barriers;                 // A copy of gc_barriers, one load away from the thread's register.
    uint32_t is_forwarding;           // One bit of that as a word, which a method's entry tests along with others.
    uintptr_t buffer_top, buffer_end; // The allocation buffer. What lies between them is already zero.
    uint32_t *marking_top, *marking_bottom; // Overwritten slot values are pushed downwards; full when equal.

    uint64_t epoch;         // The one that its roots were last processed for.
    bool is_dormant;        // It had no young root when it was last processed, and has not run since.
    uintptr_t buffer_limit; // The buffer goes on to here, but is not yet zero.
    size_t refused_bytes;
    size_t next_buffer_bytes;   // Grows while the thread allocates, and shrinks with each epoch.
    AtomicWord allocated_bytes; // With all of the current buffer.
    AtomicU32 obstacle_count;   // See heap/obstacles.h.
} GcThread;

// Both take the place of mutator_attach() and mutator_detach(). `self` starts as all zeroes.
void gc_thread_attach(GcThread *self);
void gc_thread_detach(GcThread *self);

// Brings the roots of a stopped thread up to date. Whoever reads another thread's stack calls this first.
void gc_thread_process_roots(GcThread *thread);
void gc_thread_catch_up(GcThread *thread);             // The same for a cycle, which may leave a dormant thread alone.
size_t gc_thread_unused_bytes(const GcThread *thread); // Of its buffer.
uint64_t gc_thread_allocated_bytes(const GcThread *thread);
