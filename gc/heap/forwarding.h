// Which copy of an object is the real one.
//
// Invariant: from Final Mark until the collection set is freed, the fate of an object in it is decided once, by a CAS
// on its header: it is forwarded to a copy, or it stays. Several threads may copy it, but one CAS wins, and a losing
// copy is never seen by another thread.
#pragma once

#include "gc/heap/regions.h"
#include "gc/heap/slot.h"
#include "gc/object.h"

// For each region of the collection set, the Age that its copies get; zero for the others. It is filled in before Final
// Mark, so it means something only while BARRIER_FORWARDING is on, or during class unloading. Null is never in it.
EXTERN AtomicByte *gc_collection_set_map; // It lies below 2 GiB.
static inline bool in_collection_set(uintptr_t address) {
    return byte_load(&gc_collection_set_map[address >> REGION_SHIFT]);
}

// A forwarded header has this class id, and the copy's compressed address for a status.
enum { FORWARDED_CLASS_ID = MAX_CLASS_IDS };

typedef struct {
    uintptr_t bits;
} Header;

// Acquire lets the caller read the copy; pairs with the CAS in header_try_replace().
static inline Header header_of(uintptr_t object) { return (Header){word_load_acquire((AtomicWord *)object)}; }
static inline ClassId header_class_id(Header header) { return (ClassId)(header.bits >> 32); }
static inline bool header_is_forwarded(Header header) { return header_class_id(header) == FORWARDED_CLASS_ID; }
static inline uintptr_t header_forwardee(Header header) { return address_expand((uint32_t)header.bits); }
static inline Header header_forwarding_to(uintptr_t copy) {
    return (Header){(uintptr_t)FORWARDED_CLASS_ID << 32 | address_compress(copy)};
}
static inline bool header_try_replace(uintptr_t object, Header seen, Header desired) {
    return word_try_cas_acq_rel((AtomicWord *)object, seen.bits, desired.bits);
}

// Where the object is now. Copies nothing.
static inline uintptr_t forwarding_resolve(uintptr_t object) {
    Header header = header_of(object);
    return header_is_forwarded(header) ? header_forwardee(header) : object;
}

// Of an object that may be forwarded at any moment, so its header is read once.
static inline ClassId class_id_wherever(uintptr_t object) {
    Header header = header_of(object);
    return header_class_id(header_is_forwarded(header) ? header_of(header_forwardee(header)) : header);
}

// Decides the fate of an object of the collection set, unless that is done. Never waits for memory, and cannot fail.
uintptr_t evacuate_slow(uintptr_t object);
ALWAYS_INLINE uintptr_t evacuate(uintptr_t object) {
    Header header = header_of(object);
    return header_is_forwarded(header) ? header_forwardee(header) : evacuate_slow(object);
}

// Given what a slot held, returns where that object is in to-space.
ALWAYS_INLINE uintptr_t evacuate_and_heal(Slot *slot, uintptr_t address) {
    if (LIKELY(!in_collection_set(address))) return address;
    uintptr_t moved = evacuate(address);
    // No retry: if the slot has changed, it holds a newer reference, and that is in to-space (hazard 7).
    slot_cas(slot, address, moved);
    return moved;
}
