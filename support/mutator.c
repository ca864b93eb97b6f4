// A mutator's side of safepoints and handshakes.
#include "support/check.h"
#include "support/host.h"
#include "support/lock.h"
#include "support/mutator_protocol.h"

#include <sched.h>

enum { FEW_THREADS = 4 };

__thread Mutator *current_mutator;
__thread uintptr_t safepoint_chances;

Event mutators_progress, mutators_released;

// Release hands the thread's roots to a requester; pairs with the acquire in is_blocked().
static void set_state(Mutator *self, MutatorState state) {
    ASSERT(self == current_mutator && u32_load(&self->state) != state, "mutator %p cannot enter state %d", (void *)self,
           state);
    u32_store_release(&self->state, state);
    fence_full();
}

Mutator *mutator_block(Mutator *self) {
    if (RAPIDAN_CHECKED) self->work_since_poll = 0;
    set_state(self, MUTATOR_BLOCKED);
    if (UNLIKELY(u32_load(&self->poll) & (POLL_STOP | POLL_ASKED))) event_advance(&mutators_progress);
    return self;
}

Mutator *mutator_block_if_running(void) {
    Mutator *self = current_mutator;
    return self && u32_load(&self->state) == MUTATOR_RUNNING ? mutator_block(self) : NULL;
}

void mutator_unblock(Mutator *self) {
    note_safepoint_chance();
    set_state(self, MUTATOR_RUNNING);
    // Acquire shows what a requester did to the roots; pairs with the CAS in poll_try_change().
    if (UNLIKELY(u32_load_acquire(&self->poll))) mutator_poll_slow(self);
}

static void wait_for_release(Mutator *self) {
    mutator_block(self);
    for (;;) {
        uint32_t seen = event_read(&mutators_released);
        if (!(u32_load_acquire(&self->poll) & POLL_WAITS)) break;
        event_await(&mutators_released, seen);
    }
    set_state(self, MUTATOR_RUNNING);
}

void mutator_poll_slow(Mutator *self) {
    ASSERT(!lock_any_held(), "mutator %p polls with a lock held", (void *)self);
    note_safepoint_chance();
    for (uint32_t poll; (poll = u32_load_acquire(&self->poll)) & ~POLL_ALERT;) {
        if (poll & POLL_WAITS) {
            wait_for_release(self);
            continue;
        }
        // Both bits go in one step: a requester that saw this thread blocked may still be about to take POLL_ASKED.
        if (!u32_try_cas_acq_rel(&self->poll, poll, poll & POLL_ALERT)) continue;
        if (poll & POLL_RESUMED) support_host_resume(self);
        if (poll & POLL_ASKED) {
            handshake_run_action(self);
            event_advance(&mutators_progress);
            // With more threads than processors, each of the others could answer only when its turn came.
            if (handshake_unanswered_count() > FEW_THREADS) sched_yield();
        }
    }
}

void mutator_alert(Mutator *target) { poll_try_change(target, 0, 0, POLL_ALERT); }
void mutator_clear_alert(Mutator *self) { poll_try_change(self, 0, POLL_ALERT, 0); }
void mutator_detain(Mutator *target) { poll_try_change(target, 0, 0, POLL_DETAINED); }
