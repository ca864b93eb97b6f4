// The slow halves of the barriers, and the accesses that are rare enough to be calls.
#include "gc/code_roots.h"
#include "gc/heap/obstacles.h"
#include "gc/heap/tracing.h"
#include "gc/machine_barriers.h"
#include "gc/mark/snapshot.h"
#include "gc/probes.h"
#include "gc/safeguards.h"
#include "support/bulk.h"
#include "support/work.h"

READ_MOSTLY AtomicByte gc_barriers;

ALWAYS_INLINE uintptr_t load_barrier(Slot *slot, uintptr_t address) {
    if (LIKELY(!in_collection_set(address))) return address;
    return probes_follow_objects() ? probe_evacuate_and_heal(slot, address) : evacuate_and_heal(slot, address);
}

uintptr_t gc_load_slow(Slot *slot, uintptr_t address) {
    if (LIKELY(!in_collection_set(address))) return address;
    if (safeguard_is_off(SAFEGUARD_LOAD_BARRIER) && gc_breakage.is_exposed(class_id_wherever(address))) return address;
    return load_barrier(slot, address);
}

void gc_log_overwritten(Slot *slot) { snapshot_keep_alive(slot_read(slot)); }

void gc_remember(Slot *slot) {
    uintptr_t object = slot_read(slot);
    if (safeguard_is_off(SAFEGUARD_REMEMBERED_SET) && object && gc_breakage.is_exposed(class_id_wherever(object)))
        return;
    if ((uintptr_t)slot >> REGION_SHIFT < MAX_REGIONS && region_traits_at((uintptr_t)slot))
        slot_set_add(&gc_remembered, slot);
    else if (region_traits_at(object) & REGION_YOUNG)
        remember_handle(HANDLE_STRONG, slot);
}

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
    gc_after_store(slot, desired);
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

// x86 orders a vector's move as it does four atomic ones. ThreadSanitizer does not know that, so it gets the four.
static void copy_whole_slots(AtomicU32 *to, const AtomicU32 *from, size_t count) {
#ifdef __SANITIZE_THREAD__
    for (size_t done = 0; done < count; done++) {
        size_t i = to < from ? done : count - 1 - done;
        u32_store_release(&to[i], u32_load_acquire(&from[i]));
    }
#else
    bulk_move(to, from, count * SLOT_BYTES);
#endif
}

static void log_slot(Slot *slot, void *context) { gc_log_overwritten(slot); }
static void heal_slot(Slot *slot, void *context) { load_barrier(slot, slot_read(slot)); }
static void after_copying(Slot *slot, void *context) { gc_after_store(slot, slot_read(slot)); }

void gc_copy_slots(Slot *to, Slot *from, size_t count) {
    uint8_t barriers = byte_load(&gc_barriers);
    if (barriers & BARRIER_MARKING) each_slot_of_run(to, count, log_slot, NULL);
    // The target may lie where updating never looks, so no old copy may get there (hazard 9).
    if (barriers & BARRIER_FORWARDING) each_slot_of_run(from, count, heal_slot, NULL);
    copy_whole_slots((AtomicU32 *)to, (AtomicU32 *)from, count);
    if (slot_may_need_remembering(to)) each_slot_of_run(to, count, after_copying, NULL);
}

void gc_copy_object(Ref to, Ref from) {
    uintptr_t source = ref_address(from);
    const Shape *shape = shape_of(source);
    if (byte_load(&gc_barriers) & BARRIER_FORWARDING) each_slot(source, shape, heal_slot, NULL);
    size_t word_count = (shaped_size_bytes(source, shape) - HEADER_BYTES) / sizeof(uint32_t);
    copy_whole_slots(ref_data(to, HEADER_BYTES), ref_data(from, HEADER_BYTES), word_count);
    if (slot_may_need_remembering(ref_slot(to, 0))) each_slot(ref_address(to), shape, after_copying, NULL);
    work_count_bytes(word_count * sizeof(uint32_t));
}

static void heal_nothing(Slot *slot) {}
static void heal_by_evacuating(Slot *slot) { code_root_evacuate_and_update(slot); }

// Marking leaves code roots alone, since they are weak.
CodeRootHealer *code_root_healer_for_phase(void) {
    return byte_load(&gc_barriers) & BARRIER_FORWARDING ? heal_by_evacuating : heal_nothing;
}

// An object that is pinned after the collection set is chosen stays: evacuation looks at the count.
void gc_pin(Ref object) {
    obstacle_begin();
    u32_add_acq_rel(&region_of(ref_address(object))->pin_count, 1);
}

void gc_unpin(Ref object) {
    uint32_t count = u32_add_acq_rel(&region_of(ref_address(object))->pin_count, -1);
    CHECK(count, "%#lx is not pinned", ref_address(object));
    obstacle_end();
}
