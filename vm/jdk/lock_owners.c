#include "vm/jdk/lock_owners.h"

#include "support/arena.h"
#include "vm/runtime/known.h"
#include "vm/runtime/object.h"

static Ref exclusive_owner(Ref blocker) {
    bool can_be_owned = known.Synchronizer && class_is_subtype(object_class(blocker), known.Synchronizer);
    return can_be_owned ? get_ref(blocker, known.Synchronizer_exclusiveOwnerThread) : NULL_REF;
}

bool snapshot_may_await_an_owner(const ThreadSnapshot *waiter) {
    if (!waiter->awaited) return false;
    Ref awaited = gc_load(waiter->awaited);
    if (snapshot_is_parked(waiter)) return !ref_is_null(exclusive_owner(awaited));
    return u32_load(object_status(awaited)) & STATUS_LOCKED;
}

typedef struct {
    Slot *lock;
    ThreadSnapshot *owner;
} Ownership;

typedef struct {
    JavaThread *thread;
    Arena arena;
    Table monitors, synchronizers; // Of Ownerships, by the lock's identity hash.
} Registry;

static bool is_of_lock(const void *ownership, const void *lock) {
    return ref_same(gc_load(((const Ownership *)ownership)->lock), gc_load((Slot *)lock));
}

static ThreadSnapshot *registered_owner(const Registry *registry, const Table *table, Slot *lock) {
    const Ownership *found = table_find(table, object_identity_hash(registry->thread, gc_load(lock)), is_of_lock, lock);
    return found ? found->owner : NULL;
}

// False if the lock is there already.
static bool register_owner(Registry *registry, Table *table, Slot *lock, ThreadSnapshot *owner) {
    if (registered_owner(registry, table, lock)) return false;
    Ownership *ownership = arena_copy(&registry->arena, &(Ownership){lock, owner}, sizeof *ownership);
    table_add(table, object_identity_hash(registry->thread, gc_load(lock)), ownership);
    return true;
}

static void register_monitors(Registry *registry, ThreadSnapshot *owner) {
    for (size_t i = 0; i < owner->monitors.count; i++)
        if (snapshot_still_holds(owner, &owner->monitors.items[i]))
            register_owner(registry, &registry->monitors, owner->monitors.items[i].object, owner);
}

static ThreadSnapshot *find_owner(Registry *registry, const Snapshots *all, const ThreadSnapshot *waiter) {
    if (!snapshot_may_await_an_owner(waiter)) return NULL;
    if (!snapshot_is_parked(waiter)) return registered_owner(registry, &registry->monitors, waiter->awaited);
    Ref object = exclusive_owner(gc_load(waiter->awaited));
    ThreadSnapshot *owner = snapshots_find(all, FIELD(int64_t, object, known.Thread_tid));
    if (owner && register_owner(registry, &registry->synchronizers, waiter->awaited, owner))
        VECTOR_PUSH(&owner->synchronizers, waiter->awaited);
    return owner;
}

void snapshots_find_owners(JavaThread *thread, Snapshots *all) {
    Registry registry = {.thread = thread};
    for (size_t i = 0; i < all->count; i++) register_monitors(&registry, &all->items[i]);
    for (size_t i = 0; i < all->count; i++) all->items[i].owner = find_owner(&registry, all, &all->items[i]);
    table_free(&registry.monitors);
    table_free(&registry.synchronizers);
    arena_free(&registry.arena);
}

// Each walk follows owners until it comes to a thread that some walk has passed. If that was itself, it has gone round.
size_t snapshots_find_deadlocks(Snapshots *all, bool counts_synchronizers) {
    size_t found = 0, *passed_by = NEW_ARRAY(size_t, all->count + 1);
    for (size_t walk = 1; walk <= all->count; walk++) {
        ThreadSnapshot *waiter = &all->items[walk - 1];
        while (waiter && !passed_by[waiter - all->items]) {
            passed_by[waiter - all->items] = walk;
            waiter = counts_synchronizers || !snapshot_is_parked(waiter) ? waiter->owner : NULL;
        }
        if (!waiter || passed_by[waiter - all->items] != walk) continue;
        for (; !waiter->is_deadlocked; waiter = waiter->owner, found++) waiter->is_deadlocked = true;
    }
    free(passed_by);
    return found;
}
