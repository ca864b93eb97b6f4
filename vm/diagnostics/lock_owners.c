#include "vm/diagnostics/lock_owners.h"

#include "gc/census.h"
#include "gc/handles.h"
#include "support/arena.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/threads/monitor.h"
#include "vm/runtime/threads/threads.h"

static Ref exclusive_owner(Ref blocker) {
    bool can_be_owned = known.Synchronizer && class_is_subtype(object_class(blocker), known.Synchronizer);
    return can_be_owned ? get_ref(blocker, known.Synchronizer_exclusiveOwnerThread) : NULL_REF;
}

// False for an idle thread, of which there may be thousands: it waits for something that nobody owns.
static bool snapshot_may_await_an_owner(const ThreadSnapshot *waiter) {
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
    Table ownerships; // By the lock's identity hash.
} Registry;

static bool is_of_lock(const void *ownership, const void *lock) {
    return ref_same(gc_load(((const Ownership *)ownership)->lock), gc_load((Slot *)lock));
}

static ThreadSnapshot *registered_owner(const Registry *registry, Slot *lock) {
    const Ownership *found =
        table_find(&registry->ownerships, object_identity_hash(registry->thread, gc_load(lock)), is_of_lock, lock);
    return found ? found->owner : NULL;
}

// `holder` is the owner, or the virtual thread that it carries.
static void register_monitors(Registry *registry, ThreadSnapshot *owner, const ThreadSnapshot *holder) {
    if (holder->carried) register_monitors(registry, owner, holder->carried);
    for (size_t i = 0; i < holder->monitors.count; i++) {
        Slot *lock = holder->monitors.items[i].object;
        if (!snapshot_still_holds(holder, &holder->monitors.items[i]) || registered_owner(registry, lock)) continue;
        Ownership *ownership = arena_copy(&registry->arena, &(Ownership){lock, owner}, sizeof *ownership);
        table_add(&registry->ownerships, object_identity_hash(registry->thread, gc_load(lock)), ownership);
    }
}

static int64_t id_of(Ref thread_object) {
    return ref_is_null(thread_object) ? 0 : FIELD(int64_t, thread_object, known.Thread_tid);
}

static ThreadSnapshot *find_owner(Registry *registry, const Snapshots *all, const ThreadSnapshot *waiter) {
    if (!snapshot_may_await_an_owner(waiter)) return NULL;
    if (!snapshot_is_parked(waiter)) return registered_owner(registry, waiter->awaited);
    return snapshots_find(all, id_of(exclusive_owner(gc_load(waiter->awaited))));
}

void snapshots_find_owners(JavaThread *thread, Snapshots *all) {
    Registry registry = {.thread = thread};
    for (size_t i = 0; i < all->count; i++) register_monitors(&registry, &all->items[i], &all->items[i]);
    for (size_t i = 0; i < all->count; i++) all->items[i].owner = find_owner(&registry, all, &all->items[i]);
    table_free(&registry.ownerships);
    arena_free(&registry.arena);
}

typedef struct {
    Slot *lock;
    AtomicWord owner_id;
} OwnerSearch;

// A thread that is waiting for the monitor, or in it, may have it on its stack of locks too.
static void note_if_owner(JavaThread *target, void *context) {
    OwnerSearch *search = context;
    Ref lock = gc_load(search->lock);
    if (monitor_is_held(target, lock) && !ref_same(root_get(target->awaited_object), lock))
        word_store(&search->owner_id, (uintptr_t)id_of(thread_object(target)));
}

static void note_if_owner_in_handshake(Mutator *mutator, void *search) {
    JavaThread *target = (JavaThread *)mutator;
    if (target->locks_top == target->locks_base) return;
    gc_thread_process_roots(&target->gc);
    note_if_owner(target, search);
}

// A monitor does not record its owner. But many threads tend to wait for one, so the last that was found is asked
// first.
int64_t snapshot_owner_id(JavaThread *thread, const ThreadSnapshot *waiter) {
    static AtomicWord last_owner_id;
    if (!snapshot_may_await_an_owner(waiter)) return 0;
    if (snapshot_is_parked(waiter)) return id_of(exclusive_owner(gc_load(waiter->awaited)));
    HANDLE_SCOPE(thread);
    OwnerSearch search = {.lock = waiter->awaited};
    Handle suspect = handle_new(thread, thread_with_id((int64_t)word_load(&last_owner_id)));
    if (!handle_is_null(suspect)) thread_inspect(thread, suspect, note_if_owner, &search);
    if (!word_load(&search.owner_id)) handshake_all(note_if_owner_in_handshake, &search);
    word_store(&last_owner_id, word_load(&search.owner_id));
    return (int64_t)word_load(&search.owner_id);
}

static bool is_synchronizer(ClassId id) { return class_is_subtype(classes_by_id[id], known.Synchronizer); }

static void add_if_owned(Ref synchronizer, void *found) {
    if (!ref_is_null(exclusive_owner(synchronizer)))
        VECTOR_PUSH((Synchronizers *)found, strong_handle_new(synchronizer));
}

Synchronizers synchronizers_find_owned(void) {
    Synchronizers found = {0};
    if (known.Synchronizer)
        gc_take_census(&(Census){.wants = is_synchronizer, .visit = add_if_owned, .context = &found});
    return found;
}

void snapshots_adopt_synchronizers(JavaThread *thread, Snapshots *snapshots, Synchronizers *owned) {
    while (owned->count) {
        Slot *lock = VECTOR_POP(owned);
        ThreadSnapshot *owner = snapshots_find(snapshots, id_of(exclusive_owner(gc_load(lock))));
        if (owner && !(owner->awaited && ref_same(gc_load(owner->awaited), gc_load(lock))))
            VECTOR_PUSH(&owner->synchronizers, lock);
        else
            strong_handle_release(lock);
        thread_poll(thread);
    }
    VECTOR_FREE(owned);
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
