#include "vm/runtime/continuations/virtual_thread.h"

#include "gc/handles.h"
#include "support/lock.h"
#include "vm/runtime/continuations/continuation.h"
#include "vm/runtime/objects/object.h"

// VirtualThread.state
enum {
    STATE_NEW = 0,
    STATE_RUNNING = 2,
    STATE_PARKED = 4,
    STATE_TIMED_PARKED = 7,
    STATE_BLOCKING = 12,
    STATE_BLOCKED = 13,
    STATE_WAITING = 15,
    STATE_WAIT = 16,
    STATE_TIMED_WAITING = 17,
    STATE_TIMED_WAIT = 18,
    STATE_TERMINATED = 99,
    STATE_SUSPENDED = 0x100,
};

static Lock lock = LOCK_INITIALIZER(RANK_RUNTIME);
static Condition unblocked_added;
static Slot *unblocked; // A strong handle, or NULL if the list is empty.

static AtomicU32 *state_of(Ref object) { return ref_data(object, known.VirtualThread_state); }

bool virtual_thread_may_unmount(const JavaThread *thread) {
    if (LIKELY(!thread->mount) || !thread->mount->is_virtual_thread || !virtual_threads_can_block()) return false;
    Ref current = root_get(thread->current);
    return object_class(current) == known.VirtualThread && u32_load(state_of(current)) == STATE_RUNNING &&
           !continuation_pinning(thread, thread->mount);
}

void virtual_thread_will_block(JavaThread *thread) { u32_store(state_of(root_get(thread->current)), STATE_BLOCKING); }

void virtual_thread_will_wait(JavaThread *thread, int64_t milliseconds) {
    Ref current = root_get(thread->current);
    byte_store(ref_data(current, known.VirtualThread_notified), false);
    FIELD(int64_t, current, known.VirtualThread_timeout) = milliseconds;
    u32_store(state_of(current), milliseconds ? STATE_TIMED_WAITING : STATE_WAITING);
}

// Its carrier sets the state and then reads the flag, so one of the two makes it blocked.
void virtual_thread_notify(Ref object) {
    byte_store(ref_data(object, known.VirtualThread_notified), true);
    fence_full();
    uint32_t state = u32_load(state_of(object));
    if (state == STATE_WAIT || state == STATE_TIMED_WAIT) u32_cas_acq_rel(state_of(object), state, STATE_BLOCKED);
}

// One that is on the list still is let go after this moment anyway.
void virtual_thread_unblock(Ref object) {
    if (byte_exchange_acq_rel(ref_data(object, known.VirtualThread_onWaitingList), true)) return;
    LOCKED_SCOPE(&lock);
    if (!unblocked) unblocked = strong_handle_new(NULL_REF);
    set_ref(object, known.VirtualThread_next, gc_exchange(unblocked, object));
    condition_signal(&unblocked_added);
}

Ref virtual_threads_take_unblocked(JavaThread *thread) {
    mutator_block(thread_mutator(thread));
    lock_acquire(&lock);
    while (!unblocked) condition_wait(&unblocked_added, &lock);
    Slot *taken = unblocked;
    unblocked = NULL;
    lock_release(&lock);
    mutator_unblock(thread_mutator(thread));
    Ref first = gc_load(taken);
    strong_handle_release(taken);
    return first;
}

ThreadStatus virtual_thread_status(Ref object) {
    switch (u32_load(state_of(object)) & ~STATE_SUSPENDED) {
    case STATE_NEW: return THREAD_NEW;
    case STATE_PARKED: return THREAD_PARKED;
    case STATE_TIMED_PARKED: return THREAD_TIMED_PARKED;
    case STATE_BLOCKING:
    case STATE_BLOCKED: return THREAD_BLOCKED;
    case STATE_WAIT: return THREAD_WAITING;
    case STATE_TIMED_WAIT: return THREAD_TIMED_WAITING;
    case STATE_TERMINATED: return THREAD_TERMINATED;
    default: return THREAD_RUNNABLE;
    }
}
