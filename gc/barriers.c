// The slow halves of the barriers, and the accesses that are rare enough to be calls.
#include "gc/code_roots.h"
#include "gc/machine_barriers.h"
#include "gc/safeguards.h"
#include "gc/snapshot.h"
#include "gc/tracing.h"
#include "gc/watch.h"

READ_MOSTLY AtomicByte gc_barriers;
READ_MOSTLY Breakage gc_breakage;

// It is evacuate_and_heal(), but for a recording that shows objects, which must know who healed the slot.
ALWAYS_INLINE uintptr_t load_barrier(Slot *slot, uintptr_t address) {
    if (LIKELY(!in_collection_set(address))) return address;
    return watch_is_on() ? watch_evacuate_and_heal(slot, address) : evacuate_and_heal(slot, address);
}

NOINLINE static uintptr_t load_with_barrier_off(Slot *slot, uintptr_t address) {
    Header header = header_of(address);
    if (header_is_forwarded(header)) header = header_of(header_forwardee(header));
    return gc_breakage.is_exposed(header_class_id(header)) ? address : load_barrier(slot, address);
}

uintptr_t gc_load_slow(Slot *slot, uintptr_t address) {
    if (LIKELY(!in_collection_set(address))) return address;
    if (safeguard_is_off(SAFEGUARD_LOAD_BARRIER)) return load_with_barrier_off(slot, address);
    return load_barrier(slot, address);
}

void gc_log_overwritten(Slot *slot) { snapshot_keep_alive(slot_read(slot)); }

uintptr_t gc_load_weak_address(Slot *slot, WeakMode mode) {
    // Before the slot: once the weak barrier is seen off, whatever was dead has been cleared.
    uint8_t barriers = byte_load_acquire(&gc_barriers);
    uintptr_t address = slot_read(slot);
    if (!barriers || !address) return address;
    bool is_phantom = mode == WEAK_PHANTOM_KEEP_ALIVE || mode == WEAK_PHANTOM_PEEK;
    if (barriers & BARRIER_WEAK && !is_live(address, is_phantom ? STRENGTH_FINAL : STRENGTH_STRONG)) return 0;
    bool escapes = mode == WEAK_KEEP_ALIVE || mode == WEAK_PHANTOM_KEEP_ALIVE;
    if (barriers & BARRIER_MARKING && escapes) snapshot_keep_alive(address);
    return barriers & BARRIER_FORWARDING ? load_barrier(slot, address) : address;
}

Ref gc_load_weak(Slot *slot, WeakMode mode) { return ref_from_address(gc_load_weak_address(slot, mode)); }

uintptr_t gc_compare_and_exchange_address(Slot *slot, uintptr_t expected, uintptr_t desired) {
    uint8_t barriers = byte_load(&gc_barriers);
    // Once healed, a slot never holds an old copy again, so the comparison is between like and like (hazard 8).
    if (barriers & BARRIER_FORWARDING) load_barrier(slot, slot_read(slot));
    uintptr_t found = slot_cas(slot, expected, desired);
    if (found != expected) return found;
    if (barriers & BARRIER_MARKING) snapshot_keep_alive(found);
    gc_after_store(slot);
    return found;
}

uintptr_t gc_exchange_address(Slot *slot, uintptr_t address) {
    for (uintptr_t expected = slot_read(slot), found;; expected = found) {
        found = gc_compare_and_exchange_address(slot, expected, address);
        if (found == expected) return found;
    }
}

Ref gc_compare_and_exchange(Slot *slot, Ref expected, Ref desired) {
    return ref_from_address(gc_compare_and_exchange_address(slot, ref_address(expected), ref_address(desired)));
}

Ref gc_exchange(Slot *slot, Ref value) { return ref_from_address(gc_exchange_address(slot, ref_address(value))); }

// x86 orders a vector's move as it does four atomic ones, which ThreadSanitizer does not know.
static void copy_four(AtomicU32 *to, const AtomicU32 *from) {
#ifdef __SANITIZE_THREAD__
    uint32_t four[4];
    for (size_t i = 0; i < 4; i++) four[i] = u32_load_acquire(&from[i]);
    for (size_t i = 0; i < 4; i++) u32_store_release(&to[i], four[i]);
#else
    typedef volatile uint32_t Four __attribute__((vector_size(16), aligned(SLOT_BYTES)));
    *(Four *)to = *(const Four *)from;
#endif
}

static void copy_one(AtomicU32 *to, const AtomicU32 *from) { u32_store_release(to, u32_load_acquire(from)); }

// Unlike memmove(), which promises nothing of the kind, this never tears a slot.
static void copy_whole_slots(AtomicU32 *to, const AtomicU32 *from, size_t count, bool upwards) {
    if (upwards) {
        for (; count >= 4; count -= 4, to += 4, from += 4) copy_four(to, from);
        while (count--) copy_one(to++, from++);
    } else {
        for (; count >= 4; count -= 4) copy_four(&to[count - 4], &from[count - 4]);
        while (count--) copy_one(&to[count], &from[count]);
    }
}

static void log_slot(Slot *slot, void *context) { gc_log_overwritten(slot); }
static void heal_slot(Slot *slot, void *context) { load_barrier(slot, slot_read(slot)); }

void gc_copy_slots(Slot *to, Slot *from, size_t count) {
    uint8_t barriers = byte_load(&gc_barriers);
    if (barriers & BARRIER_MARKING) each_slot_of_run(to, count, log_slot, NULL);
    // The target may lie where updating never looks, so no old copy may get there (hazard 9).
    if (barriers & BARRIER_FORWARDING) each_slot_of_run(from, count, heal_slot, NULL);
    copy_whole_slots((AtomicU32 *)to, (AtomicU32 *)from, count, (uintptr_t)to - (uintptr_t)from >= count * SLOT_BYTES);
    for (size_t i = 0; i < count; i++) gc_after_store(slot_plus(to, i));
}

void gc_copy_object(Ref to, Ref from) {
    uintptr_t source = ref_address(from);
    const Shape *shape = shape_of(source);
    if (byte_load(&gc_barriers) & BARRIER_FORWARDING) each_slot(source, shape, heal_slot, NULL);
    size_t word_count = (shaped_size_bytes(source, shape) - HEADER_BYTES) / sizeof(uint32_t);
    copy_whole_slots(ref_data(to, HEADER_BYTES), ref_data(from, HEADER_BYTES), word_count, true);
}

static void heal_nothing(Slot *slot) {}
static void heal_by_evacuating(Slot *slot) { code_root_evacuate_and_update(slot); }

// Marking leaves code roots alone, since they are weak.
CodeRootHealer *code_root_healer_for_phase(void) {
    return byte_load(&gc_barriers) & BARRIER_FORWARDING ? heal_by_evacuating : heal_nothing;
}

// An object that is pinned after the collection set is chosen stays: evacuation looks at the count.
void gc_pin(Ref object) { u32_add_acq_rel(&region_of(ref_address(object))->pin_count, 1); }

void gc_unpin(Ref object) {
    uint32_t count = u32_add_acq_rel(&region_of(ref_address(object))->pin_count, -1);
    CHECK(count, "%#lx is not pinned", ref_address(object));
}
