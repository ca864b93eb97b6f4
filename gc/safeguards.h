// Switching one safeguard off, so that a student can see what it is for.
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
