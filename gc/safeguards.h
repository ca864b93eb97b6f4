// Making things go wrong on purpose: switching one safeguard off, so that a student can see what it is for, or refusing
// room for a copy.
//
// Invariant: no fast path asks. A safeguard is cut where its slow path ends, which the interpreter, compiled code and
// the VM's own C all share. The host sets gc_breakage before gc_initialize(), turns the verifier on, and then leaves
// both alone.
#pragma once

#include "gc/object.h"
#include "gc/thread.h"

typedef enum {
    SAFEGUARD_NONE,
    SAFEGUARD_MARKING_BARRIER, // What it logs is thrown away.
    SAFEGUARD_LOAD_BARRIER,    // It lets from-space objects of the exposed classes through.
    SAFEGUARD_ENTRY_BARRIER,   // This and the next two are the host's own.
    SAFEGUARD_DEPENDENCIES,
    SAFEGUARD_RENDEZVOUS,
    SAFEGUARD_REMEMBERED_SET, // It is not told of references to objects of the exposed classes.
    SAFEGUARD_COUNT,
} Safeguard;

// What the heap verifier has found. The world is stopped, and the references have passed no barrier.
typedef struct {
    const char *when, *invariant;
    const void *location;  // The Slot or the Root.
    Ref holder;            // The object that has the slot; or null, and then
    const char *root_kind; // this says what has it,
    GcThread *thread;      // and this whose Root it is, if it is one.
    uintptr_t address;     // What the slot holds.
    Ref original, current; // The object there, and its copy if it has one. Null if there is no object.
} HeapFault;

typedef struct {
    Safeguard switched_off;
    bool (*is_exposed)(ClassId id);
    void (*explain)(const HeapFault *fault); // In place of an internal error. It does not return.
} Breakage;

EXTERN Breakage gc_breakage;

static inline bool safeguard_is_off(Safeguard safeguard) { return UNLIKELY(gc_breakage.switched_off == safeguard); }
static inline bool safeguard_is_off_for(Safeguard safeguard, ClassId id) {
    return safeguard_is_off(safeguard) && gc_breakage.is_exposed(id);
}

// From the n-th copy on, counting from 1, every n-th finds no room. Zero ends that.
void gc_fail_every_nth_copy(uint32_t period);
EXTERN AtomicU32 gc_copy_failure_period, gc_copy_count;
static inline bool copy_is_refused(void) {
    uint32_t period = u32_load(&gc_copy_failure_period);
    return UNLIKELY(period) && u32_add_acq_rel(&gc_copy_count, 1) % period == period - 1;
}
