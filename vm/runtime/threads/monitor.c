// A leaving owner wakes one queued thread and clears STATUS_MONITOR; the woken thread sets it again if others remain.
// So while a successor is on its way, a busy lock runs on its fast paths. (Drepper, "Futexes Are Tricky".)
//
// A virtual thread that has left its carrier may never get one, if all are pinned and wait for this very lock. So such
// threads have a queue of their own, and the owner wakes one from each.
#include "vm/runtime/threads/monitor.h"

#include "gc/handles.h"
#include "support/clock.h"
#include "support/memory.h"
#include "vm/runtime/continuations/continuation.h"
#include "vm/runtime/continuations/virtual_thread.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/threads/monitor_table.h"
#include "vm/runtime/threads/parking.h"
#include "vm/runtime/threads/suspension.h"

#include <stdlib.h>

enum { SPINS_BEFORE_QUEUEING = 100 };

static void queue_append(WaiterQueue *queue, Waiter *waiter, WaiterState state) {
    waiter->state = state;
    waiter->previous = queue->last;
    waiter->next = NULL;
    *(queue->last ? &queue->last->next : &queue->first) = waiter;
    queue->last = waiter;
}

static void queue_remove(WaiterQueue *queue, Waiter *waiter) {
    *(waiter->previous ? &waiter->previous->next : &queue->first) = waiter->next;
    *(waiter->next ? &waiter->next->previous : &queue->last) = waiter->previous;
    waiter->state = IS_AWAKE;
}

static HeldLock *newest_entry(const JavaThread *thread, Ref object) {
    for (HeldLock *hold = thread->locks_top; hold > thread->locks_base; hold--)
        if (ref_same(root_get(hold[-1].object), object)) return hold - 1;
    return NULL;
}

// Any entry will do here, so a deep recursion need not search again for a lock that it took long ago.
bool monitor_is_held(const JavaThread *thread, Ref object) {
    static _Thread_local uint32_t found_at[16]; // Mere guesses, by address.
    uint32_t *guess = &found_at[hash_pointer(ref_data(object, 0)) % COUNT_OF(found_at)];
    if (*guess < thread->locks_top - thread->locks_base &&
        ref_same(root_get(thread->locks_base[*guess].object), object))
        return true;
    const HeldLock *hold = newest_entry(thread, object);
    if (hold) *guess = (uint32_t)(hold - thread->locks_base);
    return hold;
}

void monitor_push_entry(JavaThread *thread, HeldLock entry) {
    if (UNLIKELY(thread->locks_top == thread->locks_end)) {
        size_t count = (size_t)(thread->locks_top - thread->locks_base);
        thread->locks_base = memory_resize(thread->locks_base, 2 * count * sizeof(HeldLock));
        thread->locks_top = thread->locks_base + count;
        thread->locks_end = thread->locks_base + 2 * count;
    }
    *thread->locks_top++ = entry;
}

static void push_entry(JavaThread *thread, Ref object, bool is_reentry) {
    monitor_push_entry(thread, (HeldLock){root_of(object), is_reentry});
}

static bool try_acquire(Ref object) {
    uint32_t seen = u32_load(object_status(object));
    return !(seen & STATUS_LOCKED) && u32_try_cas_acq_rel(object_status(object), seen, seen | STATUS_LOCKED);
}

// Takes the lock, or joins the queue. One CAS decides, so an owner that leaves after it sees STATUS_MONITOR.
static bool acquire_or_queue_locked(Monitor *monitor, Waiter *waiter, Ref object) {
    for (;;) {
        uint32_t seen = u32_load(object_status(object));
        bool is_free = !(seen & STATUS_LOCKED);
        bool has_queue = !is_free || monitor->entering.first || monitor->entering_unmounted.first;
        uint32_t wanted = seen | STATUS_LOCKED | (has_queue ? STATUS_MONITOR : 0);
        if (!u32_try_cas_acq_rel(object_status(object), seen, wanted)) continue;
        if (!is_free)
            queue_append(waiter->thread ? &monitor->entering : &monitor->entering_unmounted, waiter, WAITS_TO_ENTER);
        return is_free;
    }
}

static void wake_successor(JavaThread *thread, Ref object) {
    MonitorStripe *stripe = monitor_stripe_of(thread, object);
    lock_acquire(&stripe->lock);
    Monitor *monitor = monitor_find_locked(stripe, object);
    Waiter *first = monitor ? monitor->entering.first : NULL;
    Waiter *first_unmounted = monitor ? monitor->entering_unmounted.first : NULL;
    JavaThread *successor = first ? first->thread : NULL;
    Ref virtual_successor = first_unmounted ? gc_load(first_unmounted->virtual_thread) : NULL_REF;
    if (first) queue_remove(&monitor->entering, first);
    if (first_unmounted) queue_remove(&monitor->entering_unmounted, first_unmounted);
    lock_release(&stripe->lock);
    if (successor) thread_wake(successor, WAKE_MONITOR);
    if (!ref_is_null(virtual_successor)) virtual_thread_unblock(virtual_successor);
}

static void release(JavaThread *thread, Ref object) {
    uint32_t seen = u32_load(object_status(object));
    while (!u32_try_cas_acq_rel(object_status(object), seen, seen & ~(STATUS_LOCKED | STATUS_MONITOR)))
        seen = u32_load(object_status(object));
    if (UNLIKELY(seen & STATUS_MONITOR)) wake_successor(thread, object);
}

// Gets the lock of thread->awaited_object, and then stops using its monitor. A thread that has been suspended meanwhile
// passes the lock on, so that neither it nor the wake-up is lost to the others.
static void contend(JavaThread *thread, Monitor *monitor, Waiter *waiter) {
    for (;;) {
        lock_acquire(&monitor->stripe->lock);
        bool has_lock =
            waiter->state == IS_AWAKE && acquire_or_queue_locked(monitor, waiter, root_get(thread->awaited_object));
        bool keeps_lock = has_lock && !thread->is_suspended;
        if (keeps_lock) monitor_unuse_locked(monitor);
        lock_release(&monitor->stripe->lock);
        if (keeps_lock) break;

        thread_set_status(thread, THREAD_BLOCKED);
        if (has_lock) {
            release(thread, root_get(thread->awaited_object));
            thread_await_resumption(thread);
        } else {
            thread_await(thread, WAKE_MONITOR, NO_DEADLINE);
        }
    }
    thread_set_status(thread, THREAD_RUNNABLE);
}

static Ref take_awaited(JavaThread *thread) {
    Ref object = root_get(thread->awaited_object);
    thread->awaited_object = root_of(NULL_REF);
    return object;
}

static Monitor *use_monitor(JavaThread *thread, Ref object) {
    MonitorStripe *stripe = monitor_stripe_of(thread, object);
    LOCKED_SCOPE(&stripe->lock);
    return monitor_use_locked(stripe, object);
}

static Waiter *virtual_waiter_new(JavaThread *thread, Ref object, bool is_in_wait) {
    Waiter *waiter = NEW(Waiter);
    *waiter = (Waiter){.virtual_thread = strong_handle_new(root_get(thread->current)),
                       .monitor = use_monitor(thread, object),
                       .state = IS_AWAKE,
                       .is_in_wait = is_in_wait};
    return waiter;
}

static void virtual_waiter_free(Waiter *waiter) {
    strong_handle_release(waiter->virtual_thread);
    free(waiter);
}

// As contend(), but leaves the carrier while it is queued. If there is no room to save the stack, it waits on the
// carrier.
static void contend_virtually(JavaThread *thread, Waiter *waiter) {
    Monitor *monitor = waiter->monitor;
    for (bool saves = false;; saves = true) {
        Ref object = root_get(thread->awaited_object), saved = NULL_REF;
        if (saves || u32_load(object_status(object)) & STATUS_LOCKED) {
            saved = continuation_try_save(thread, waiter);
            if (ref_is_null(saved)) break;
        }
        lock_acquire(&monitor->stripe->lock);
        bool has_lock =
            waiter->state == IS_AWAKE && acquire_or_queue_locked(monitor, waiter, root_get(thread->awaited_object));
        if (has_lock) monitor_unuse_locked(monitor);
        lock_release(&monitor->stripe->lock);
        if (has_lock) return;
        if (ref_is_null(saved)) continue;
        virtual_thread_will_block(thread);
        continuation_leave(thread, saved);
    }
    lock_acquire(&monitor->stripe->lock);
    if (waiter->state == WAITS_TO_ENTER) queue_remove(&monitor->entering_unmounted, waiter);
    waiter->thread = thread;
    lock_release(&monitor->stripe->lock);
    contend(thread, monitor, waiter);
}

// Returns the object, which may have moved.
static Ref acquire_slow(JavaThread *thread, Ref object, bool may_unmount) {
    for (int spin = 0; spin < SPINS_BEFORE_QUEUEING; spin++) {
        spin_pause();
        if (try_acquire(object)) return object;
    }
    thread->awaited_object = root_of(object);
    if (may_unmount && virtual_thread_may_unmount(thread)) {
        Waiter *waiter = virtual_waiter_new(thread, object, false);
        contend_virtually(thread, waiter);
        virtual_waiter_free(waiter);
    } else {
        contend(thread, use_monitor(thread, object), &(Waiter){.thread = thread, .state = IS_AWAKE});
    }
    return take_awaited(thread);
}

ALWAYS_INLINE void enter(JavaThread *thread, Ref object, bool may_unmount) {
    if (LIKELY(try_acquire(object)))
        push_entry(thread, object, false);
    else if (monitor_is_held(thread, object))
        push_entry(thread, object, true);
    else
        push_entry(thread, acquire_slow(thread, object, may_unmount), false);
    note_safepoint_chance();
}

void monitor_enter(JavaThread *thread, Ref object) { enter(thread, object, false); }
void monitor_enter_for_bytecode(JavaThread *thread, Ref object) { enter(thread, object, true); }

bool monitor_try_exit(JavaThread *thread, Ref object) {
    HeldLock *hold = newest_entry(thread, object);
    if (!hold) return false;
    if (!hold->is_reentry) release(thread, object);
    for (thread->locks_top--; hold < thread->locks_top; hold++) hold[0] = hold[1];
    return true;
}

void monitors_exit_all(JavaThread *thread) {
    while (thread->locks_top > thread->locks_base) {
        HeldLock hold = *--thread->locks_top;
        if (!hold.is_reentry) release(thread, root_get(hold.object));
    }
}

typedef enum { STILL_WAITING, NOTIFIED, GAVE_UP } WaitOutcome;

static WaitOutcome review_wait(Monitor *monitor, Waiter *waiter, bool wants_to_give_up) {
    LOCKED_SCOPE(&monitor->stripe->lock);
    if (waiter->state != WAITS_FOR_NOTIFY) return NOTIFIED;
    if (!wants_to_give_up) return STILL_WAITING;
    queue_remove(&monitor->waiting, waiter);
    return GAVE_UP;
}

// The thread's holds stay on its stack while it waits, so there is no count of entries to save.
static WaitOutcome wait_for_notify(JavaThread *thread, Ref object, int64_t deadline_ns, bool is_interruptible) {
    Waiter waiter = {.thread = thread};
    MonitorStripe *stripe = monitor_stripe_of(thread, object);
    lock_acquire(&stripe->lock);
    Monitor *monitor = monitor_use_locked(stripe, object);
    queue_append(&monitor->waiting, &waiter, WAITS_FOR_NOTIFY);
    lock_release(&stripe->lock);
    thread->awaited_object = root_of(object);
    thread_set_status(thread, deadline_ns == NO_DEADLINE ? THREAD_WAITING : THREAD_TIMED_WAITING);
    release(thread, object);

    WaitOutcome outcome = STILL_WAITING;
    while (outcome == STILL_WAITING) {
        bool timed_out = !thread_await(thread, WAKE_MONITOR | WAKE_INTERRUPT, deadline_ns);
        outcome = review_wait(monitor, &waiter, timed_out || (is_interruptible && thread_is_interrupted(thread)));
    }
    contend(thread, monitor, &waiter);
    take_awaited(thread);
    return outcome;
}

// Returns only if there is no room to save the stack.
static void try_wait_virtually(JavaThread *thread, Ref object, int64_t milliseconds) {
    Waiter *waiter = virtual_waiter_new(thread, object, true);
    Monitor *monitor = waiter->monitor;
    thread->awaited_object = root_of(object);
    Ref saved = continuation_try_save(thread, waiter);
    object = take_awaited(thread);
    if (!ref_is_null(saved)) virtual_thread_will_wait(thread, milliseconds);
    lock_acquire(&monitor->stripe->lock);
    if (ref_is_null(saved))
        monitor_unuse_locked(monitor);
    else
        queue_append(&monitor->waiting, waiter, WAITS_FOR_NOTIFY);
    lock_release(&monitor->stripe->lock);
    if (ref_is_null(saved)) {
        virtual_waiter_free(waiter);
        return;
    }
    release(thread, object);
    continuation_leave(thread, saved);
}

// The library lets a waiting thread go on only if it is notified or interrupted, or its time is up.
void monitor_resume(JavaThread *thread, Ref object, Waiter *waiter) {
    thread->awaited_object = root_of(object);
    if (waiter->is_in_wait && review_wait(waiter->monitor, waiter, true) == GAVE_UP) waiter->has_given_up = true;
    contend_virtually(thread, waiter);
    Waiter served = *waiter;
    virtual_waiter_free(waiter);
    object = take_awaited(thread);
    if (!served.is_in_wait) push_entry(thread, object, false);
    if (served.has_given_up && thread_take_interrupt(thread)) throw_plain(thread, "InterruptedException");
}

void monitor_wait(JavaThread *thread, Handle object, int64_t milliseconds) {
    if (milliseconds < 0) {
        throw_new(thread, "IllegalArgumentException", "timeout value is negative");
        return;
    }
    if (!monitor_is_held(thread, deref(object))) {
        throw_illegal_monitor_state(thread);
        return;
    }
    if (!thread_is_interrupted(thread) && virtual_thread_may_unmount(thread))
        try_wait_virtually(thread, deref(object), milliseconds);
    int64_t deadline_ns = milliseconds ? deadline_after_ms(milliseconds) : NO_DEADLINE;
    // A thread that is both notified and interrupted returns normally, so that the notification is not lost.
    if (!thread_is_interrupted(thread) && wait_for_notify(thread, deref(object), deadline_ns, true) == NOTIFIED) return;
    if (thread_take_interrupt(thread)) throw_plain(thread, "InterruptedException");
}

void monitor_wait_uninterruptibly(JavaThread *thread, Handle object) {
    wait_for_notify(thread, deref(object), NO_DEADLINE, false);
}

// The waiter is not woken: it could only find the lock held. It moves to the queue that the owner's exit serves.
static void notify_first_locked(Monitor *monitor, Ref object) {
    Waiter *waiter = monitor->waiting.first;
    queue_remove(&monitor->waiting, waiter);
    acquire_or_queue_locked(monitor, waiter, object);
    if (!waiter->thread) {
        virtual_thread_notify(gc_load(waiter->virtual_thread));
        return;
    }
    thread_count_delays(waiter->thread, THREAD_BLOCKED);
    if (waiter->thread->shared_object) thread_object_set_status(gc_load(waiter->thread->shared_object), THREAD_BLOCKED);
}

void monitor_notify(JavaThread *thread, Handle object, bool all) {
    if (!monitor_is_held(thread, deref(object))) {
        throw_illegal_monitor_state(thread);
        return;
    }
    bool was_never_inflated = u32_load(object_status(deref(object))) >> STATUS_HASH_SHIFT == 0;
    if (was_never_inflated) return;
    MonitorStripe *stripe = monitor_stripe_of(thread, deref(object));
    LOCKED_SCOPE(&stripe->lock);
    Monitor *monitor = monitor_find_locked(stripe, deref(object));
    for (bool more = monitor; more && monitor->waiting.first; more = all) notify_first_locked(monitor, deref(object));
}
