#include "gc/frozen_slots.h"

#include "gc/handles.h"
#include "gc/mark_pool.h"
#include "gc/slot.h"
#include "support/lock.h"
#include "support/table.h"
#include "support/vector.h"

typedef struct {
    Slot *holder, *value; // Weak handles.
    uint32_t offset;
} FrozenSlot;

typedef struct {
    Ref holder, value;
    uint32_t offset;
} Key;

// Nothing moves during marking.
typedef struct {
    uintptr_t holder, old_value;
} Overwritten;

static Lock lock = LOCK_INITIALIZER(RANK_FROZEN_SLOTS);
static Table frozen_slots;
static VECTOR(Overwritten) overwritten; // In this cycle, until their holders are marked strongly.

static bool has_key(const void *entry, const void *context) {
    const FrozenSlot *frozen = entry;
    const Key *key = context;
    return frozen->offset == key->offset && ref_same(gc_load_weak(frozen->holder, WEAK_PHANTOM_PEEK), key->holder) &&
           ref_same(gc_load_weak(frozen->value, WEAK_PHANTOM_PEEK), key->value);
}

void gc_freeze_slot(Ref holder, uint32_t holder_hash, uint32_t offset, Ref value) {
    LOCKED_SCOPE(&lock);
    if (table_find(&frozen_slots, holder_hash + offset, has_key, &(Key){holder, value, offset})) return;
    FrozenSlot *frozen = NEW(FrozenSlot);
    *frozen = (FrozenSlot){weak_handle_new(holder), weak_handle_new(value), offset};
    table_add(&frozen_slots, holder_hash + offset, frozen);
}

// True if the holder died in an earlier cycle, and the entry has been freed.
static bool inspect(void *entry, void *context) {
    FrozenSlot *frozen = entry;
    uintptr_t holder = slot_read(frozen->holder), value = slot_read(frozen->value);
    if (holder) {
        // Code may have stored the value back after a helping thread scanned the holder. So the mark is read second.
        bool is_in_slot = slot_read(slot_at(holder, frozen->offset)) == value;
        if (!is_in_slot || is_live(holder, STRENGTH_FINAL)) VECTOR_PUSH(&overwritten, (Overwritten){holder, value});
        return false;
    }
    weak_handle_release(frozen->holder);
    weak_handle_release(frozen->value);
    free(frozen);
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
        if (is_live(slot.holder, STRENGTH_STRONG)) {
            mark_pool_add_object(slot.old_value, STRENGTH_STRONG);
            overwritten.items[i] = VECTOR_POP(&overwritten);
        } else if (is_live(slot.holder, STRENGTH_FINAL)) {
            mark_pool_add_object(slot.old_value, STRENGTH_FINAL);
        }
    }
}
