// A slot's bits, with no barrier. For the collector alone: the rest of the VM uses gc/access.h.
#pragma once

#include "gc/access.h"

static inline uint32_t address_compress(uintptr_t address) { return (uint32_t)(address >> gc_slot_shift); }
static inline uintptr_t address_expand(uint32_t bits) { return (uintptr_t)bits << gc_slot_shift; }

static inline Slot *slot_at(uintptr_t object, size_t offset) { return (Slot *)(object + offset); }
static inline Slot *slot_plus(Slot *slot, size_t count) { return slot_at((uintptr_t)slot, count * SLOT_BYTES); }
static inline uintptr_t slot_read(Slot *slot) { return address_expand(u32_load_acquire((AtomicU32 *)slot)); }
static inline void slot_write(Slot *slot, uintptr_t address) {
    u32_store_release((AtomicU32 *)slot, address_compress(address));
}
// Returns the value found.
static inline uintptr_t slot_cas(Slot *slot, uintptr_t expected, uintptr_t desired) {
    return address_expand(u32_cas_acq_rel((AtomicU32 *)slot, address_compress(expected), address_compress(desired)));
}
