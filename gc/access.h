// References, and the only ways to read and write them.
//
// Invariant: a Ref points into to-space, and is valid until its thread's next safepoint. To outlive one it waits in a
// Root, which stack processing updates, or in a Slot, which the load barrier heals. The checked build stamps each Ref
// and refuses one that has lived through a chance of a safepoint.
//
// Outside gc/, the fields of Ref and Root cannot be named and a Slot cannot be dereferenced.
#pragma once

#include "support/check.h"
#include "support/mutator.h"

typedef struct {
    uintptr_t raw_address;
#if RAPIDAN_CHECKED
    uintptr_t raw_stamp;
#endif
} Ref;

// A reference that belongs to one thread: on its stacks, or in its local handles. It is the object's 64-bit address.
typedef struct {
    uintptr_t raw_address;
} Root;

// Where a reference is stored for all threads: a field, an element or a handle. It holds the address, shifted right if
// the heap ends above 4 GiB. The shift delays every load that follows a reference, so a small heap does without.
typedef struct Slot Slot;
enum { SLOT_BYTES = 4, MAX_SLOT_SHIFT = 3 };
EXTERN unsigned gc_slot_shift;

enum {
    REGION_SHIFT = 18,
    MAX_REGIONS = 1 << (32 + MAX_SLOT_SHIFT - REGION_SHIFT), // Side tables cover all that a slot can name.
};

// What the store barrier asks of a region. A free one, and that of null, has none of these traits.
enum {
    REGION_YOUNG = 1,
    REGION_CANDIDATE = 2, // It is old, and a coming cycle may evacuate it.
    REGION_REMEMBERS = 4, // It is old, or is about to be. A slot in it is remembered when it is given a reference to
    REGION_MAY_MOVE = REGION_YOUNG | REGION_CANDIDATE, // one of these.
};
EXTERN AtomicByte *gc_region_traits; // It lies below 2 GiB.
static inline uint8_t region_traits_at(uintptr_t address) {
    return byte_load(&gc_region_traits[address >> REGION_SHIFT]);
}

#define NULL_REF ((Ref){0})

// Which barriers are on. A thread may see a bit go off late, never come on late.
enum {
    BARRIER_MARKING = 1,    // Stores log the value they overwrite.
    BARRIER_FORWARDING = 2, // Loads look for the collection set.
    BARRIER_WEAK = 4,       // Weak loads read what is unmarked as null.
};
EXTERN AtomicByte gc_barriers;

static inline Ref ref_from_address(uintptr_t address) {
#if RAPIDAN_CHECKED
    return (Ref){address, safepoint_chances};
#else
    return (Ref){address};
#endif
}

static inline uintptr_t ref_address(Ref ref) {
#if RAPIDAN_CHECKED
    CHECK(!ref.raw_address || ref.raw_stamp == safepoint_chances, "the reference %#lx has lived across a safepoint",
          ref.raw_address);
#endif
    return ref.raw_address;
}

static inline bool ref_is_null(Ref ref) { return !ref.raw_address; }
static inline bool ref_same(Ref a, Ref b) { return ref_address(a) == ref_address(b); }
static inline Root root_of(Ref ref) { return (Root){ref_address(ref)}; }
static inline Ref root_get(Root root) { return ref_from_address(root.raw_address); }

// The primitive data, or the slot, at an offset. Like the Ref, the result is valid until the next safepoint.
static inline void *ref_data(Ref object, size_t offset) { return (void *)(ref_address(object) + offset); }
static inline Slot *ref_slot(Ref object, size_t offset) { return ref_data(object, offset); }

// None of what follows reaches a safepoint, waits for memory or fails.

uintptr_t gc_load_slow(Slot *slot, uintptr_t address);
void gc_log_overwritten(Slot *slot);
void gc_remember(Slot *slot);

// Most stores are into young objects, which need no remembering: a young cycle scans all of those that survive.
ALWAYS_INLINE bool slot_may_need_remembering(const Slot *slot) {
    return (uintptr_t)slot >> REGION_SHIFT >= MAX_REGIONS || region_traits_at((uintptr_t)slot) != REGION_YOUNG;
}

// Every store calls it, with no safepoint in between (hazard 48).
ALWAYS_INLINE void gc_after_store(Slot *slot, uintptr_t address) {
    if (UNLIKELY(slot_may_need_remembering(slot)) && region_traits_at(address) & REGION_MAY_MOVE) gc_remember(slot);
}

// Copies the object if need be, and heals the slot.
ALWAYS_INLINE Ref gc_load(Slot *slot) {
    uintptr_t address = (uintptr_t)u32_load_acquire((AtomicU32 *)slot) << gc_slot_shift;
    if (UNLIKELY(byte_load(&gc_barriers) & BARRIER_FORWARDING)) address = gc_load_slow(slot, address);
    return ref_from_address(address);
}

// While marking, logs the value it overwrites. A volatile store adds fence_full().
ALWAYS_INLINE void gc_store(Slot *slot, Ref value) {
    if (UNLIKELY(byte_load(&gc_barriers) & BARRIER_MARKING)) gc_log_overwritten(slot);
    u32_store_release((AtomicU32 *)slot, (uint32_t)(ref_address(value) >> gc_slot_shift));
    gc_after_store(slot, ref_address(value));
}

Ref gc_compare_and_exchange(Slot *slot, Ref expected, Ref desired); // Returns the value found.
Ref gc_exchange(Slot *slot, Ref value);
void gc_copy_slots(Slot *to, Slot *from, size_t count); // The ranges may overlap.
void gc_copy_object(Ref to, Ref from);                  // All but the header, into a new object of the same size.

// Loads of a referent, a weak handle or an embedded oop. Each gives null for an object that marking has found dead.
typedef enum {
    WEAK_KEEP_ALIVE,         // The result may escape. What only a finalizer reaches is dead.
    WEAK_PEEK,               // The result is only compared or examined.
    WEAK_PHANTOM_KEEP_ALIVE, // The same two, but what a finalizer reaches is alive.
    WEAK_PHANTOM_PEEK,
} WeakMode;
Ref gc_load_weak(Slot *slot, WeakMode mode);

#ifndef GC_INTERNAL
#pragma GCC poison raw_address raw_stamp ref_from_address
#endif
