// A handles area: an append-only list of slots outside the heap, which live and die together. Each class loader data
// has one, and it is that CLD's only root set.
//
// Invariant: an area is alive in a cycle if it is a root, was opened during the cycle, or was claimed, by reaching a
// loader, a mirror, an instance or a frame that names it. Claiming scans its slots. Readers need no lock: a slot is
// written before the count that shows it. No function here reaches a safepoint.
#pragma once

#include "gc/object.h"

struct HandleArea {
    AtomicPointer chunks;
    AtomicWord claim; // The marking epoch that last reached it, and how strongly.
    AtomicByte is_root;
    struct HandleArea *next, **link; // In the list of roots, or of the others. `link` is what points here.
};

// The area starts as all zeroes, and is a root from here until handle_area_unroot().
void handle_area_open(HandleArea *area);
void handle_area_unroot(HandleArea *area);
// Frees the slots of a dead area, at Purge.
void handle_area_close(HandleArea *area);

// The owner lets one thread append at a time. The slot is read with gc_load() and written with gc_store().
Slot *handle_area_add(HandleArea *area, Ref object);
void handle_area_each(HandleArea *area, void (*visit)(Slot *slot, void *context), void *context);

void handle_area_verify(HandleArea *area); // While nobody appends.

// True from the Final Mark that found it unreachable, for ever.
bool handle_area_is_dead(const HandleArea *area);
// For one who reached the area by a weak route, such as a class id in a profile. False if it is already dead;
// otherwise it survives this cycle.
bool handle_area_try_keep_alive(HandleArea *area);
