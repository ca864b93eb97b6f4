#include "gc/frozen_slots.h"

#include "gc/handles.h"
#include "gc/heap/slot.h"
#include "gc/mark/mark_pool.h"
#include "support/lock.h"
#include "support/table.h"

typedef struct {
    Slot *holder, *value; // Weak handles.
    uint32_t offset;
    FrozenId id;
} FrozenSlot;

typedef struct {
    Ref holder, value;
    uint32_t offset;
} Key;

// Nothing that old marking traces moves before it ends.
typedef struct {
    uintptr_t holder, old_value;
} Overwritten;

static Lock lock = LOCK_INITIALIZER(RANK_FROZEN_SLOTS);
static Table frozen_slots;
static FrozenId last_id;
static VECTOR(Overwritten) overwritten; // In this cycle, until their holders are marked strongly.

static bool has_key(const void *entry, const void *context) {
    const FrozenSlot *frozen = entry;
    const Key *key = context;
    return frozen->offset == key->offset && ref_same(gc_load_weak(frozen->holder, WEAK_PHANTOM_PEEK), key->holder) &&
           ref_same(gc_load_weak(frozen->value, WEAK_PHANTOM_PEEK), key->value);
}

FrozenId gc_freeze_slot(Ref holder, uint32_t holder_hash, uint32_t offset, Ref value) {
    LOCKED_SCOPE(&lock);
    FrozenSlot *frozen = table_find(&frozen_slots, holder_hash + offset, has_key, &(Key){holder, value, offset});
    if (frozen) return frozen->id;
    frozen = NEW(FrozenSlot);
    *frozen = (FrozenSlot){weak_handle_new(holder), weak_handle_new(value), offset, ++last_id};
    table_add(&frozen_slots, holder_hash + offset, frozen);
    return frozen->id;
}

static void forget(FrozenSlot *frozen) {
    weak_handle_release(frozen->holder);
    weak_handle_release(frozen->value);
    free(frozen);
}

static bool thaw_if_overwritten(void *entry, void *context) {
    FrozenSlot *frozen = entry;
    uintptr_t holder = slot_read(frozen->holder), value = slot_read(frozen->value);
    // A young cycle may have found the overwritten value dead, though code still uses what was loaded from it.
    if (!holder || (value && slot_read(slot_at(holder, frozen->offset)) == value)) return false;
    VECTOR_PUSH((FrozenIds *)context, frozen->id);
    forget(frozen);
    return true;
}

FrozenIds gc_thaw_overwritten_slots(void) {
    FrozenIds thawed = {0};
    LOCKED_SCOPE(&lock);
    table_remove_if(&frozen_slots, thaw_if_overwritten, &thawed);
    return thawed;
}

// True if the holder died in an earlier cycle, and the entry has been freed.
static bool inspect(void *entry, void *context) {
    FrozenSlot *frozen = entry;
    uintptr_t holder = slot_read(frozen->holder), value = slot_read(frozen->value);
    if (holder) {
        // If the slot still has the value, marking will find it there, unless a helping thread has scanned the holder
        // already: the slot may have held something else then, before compiled code stored its constant back. So a
        // marked holder counts as overwritten, and its mark is read after the slot.
        bool is_in_slot = slot_read(slot_at(holder, frozen->offset)) == value;
        if (!is_in_slot || is_live_for(GENERATION_OLD, holder, STRENGTH_FINAL))
            VECTOR_PUSH(&overwritten, (Overwritten){holder, value});
        return false;
    }
    forget(frozen);
    return true;
}

void frozen_slots_find_overwritten(void) {
    VECTOR_FREE(&overwritten);
    LOCKED_SCOPE(&lock);
    table_remove_if(&frozen_slots, inspect, NULL);
}

void frozen_slots_mark_old_values(void) {
    for (size_t i = overwritten.count; i-- > 0;) {
        Overwritten slot = overwritten.items[i];
        if (is_live_for(GENERATION_OLD, slot.holder, STRENGTH_STRONG)) {
            mark_pool_add_object(GENERATION_OLD, slot.old_value, STRENGTH_STRONG);
            overwritten.items[i] = VECTOR_POP(&overwritten);
        } else if (is_live_for(GENERATION_OLD, slot.holder, STRENGTH_FINAL)) {
            mark_pool_add_object(GENERATION_OLD, slot.old_value, STRENGTH_FINAL);
        }
    }
}
