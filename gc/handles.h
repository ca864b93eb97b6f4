// Slots outside the heap that are made and released one at a time. No function here reaches a safepoint.
//
// Invariant: a strong handle is a root, read with gc_load() and written with gc_store(). A weak one is read with
// gc_load_weak() in a phantom mode, and is cleared in the cycle that finds its object dead.
#pragma once

#include "gc/access.h"

Slot *strong_handle_new(Ref object);
void strong_handle_release(Slot *handle);
void strong_handles_each(void (*visit)(Slot *slot, void *context), void *context); // Released ones hold null.

Slot *weak_handle_new(Ref object);
void weak_handle_refill(Slot *handle, Ref object); // Its object is dead.
void weak_handle_release(Slot *handle);
bool weak_handle_is_cleared(Slot *handle); // Reads no object, so any thread may ask.

size_t strong_handle_count(void);
size_t weak_handle_count(void);
uint64_t weak_handles_ever_cleared(void); // For the thread that drives the cycle.
