// The remembered sets: the slots of old objects that a cycle must find without walking the old generation.
//
// Invariant: an old object's slot that names a young object is in gc_remembered, or, from a young Init Mark until that
// cycle has updated it, in gc_remembered_before. One that names a candidate in another region is in one of those two or
// in gc_crossings, once old marking has ended.
//
// An old Init Mark leaves no young object, so the sets start afresh there. Whatever is stored into later is alive in
// that cycle. So no remembered slot is ever in an object whose region has been freed or whose class has been unloaded
// (hazard 51).
#pragma once

#include "gc/heap/slot_set.h"
#include "gc/heap/tracing.h"

EXTERN SlotSet gc_remembered;        // The store barrier adds to this one.
EXTERN SlotSet gc_remembered_before; // What that was at the last Init Mark. Empty between cycles.
EXTERN SlotSet gc_crossings;         // Only the collector adds to it: old marking, and updating.

MUST_USE bool remembered_try_reserve(uintptr_t heap_start, uintptr_t heap_end);
void remembered_swap(void); // In a pause.
// Of regions that are being freed, or whose memory goes back to the system.
void remembered_erase_region(const Region *region);
void remembered_uncommit(const Region *first, size_t count);

// The collector has found this in the slot of an old object.
ALWAYS_INLINE void remember_crossing(const Slot *slot, uintptr_t object) {
    if (((uintptr_t)slot ^ object) >> REGION_SHIFT && region_traits_at(object) & REGION_CANDIDATE)
        slot_set_add(&gc_crossings, slot);
}

// Handles lie outside the heap, so those that are given a young reference are listed. A young cycle then visits just
// them, however many classes there are.
typedef enum { HANDLE_STRONG, HANDLE_WEAK } HandleKind;
void remember_handle(HandleKind kind, Slot *handle);
// For the thread that drives the cycle. Visits those that still hold one, if `visit` is not NULL, and forgets the rest.
void remembered_handles_each(HandleKind kind, SlotVisitor *visit, void *context);
