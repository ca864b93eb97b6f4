// The requester's side of safepoints and handshakes, and the list of mutators.
#include "support/check.h"
#include "support/clock.h"
#include "support/host.h"
#include "support/lock.h"
#include "support/mutator_protocol.h"
#include "support/table.h"
#include "support/work.h"

// Held for a whole operation. Attaching and detaching take both locks, so either keeps the list still.
static Lock world_lock = LOCK_INITIALIZER(RANK_WORLD);
static Lock list_lock = LOCK_INITIALIZER(RANK_THREAD_LIST);
static Mutator *mutators;
static Table attached; // The same, to find one without a search.

static __thread unsigned stop_depth;

static struct {
    MutatorAction *action;
    void *context;
    AtomicU32 unfinished_count;
} handshake;

static bool is_blocked(const Mutator *mutator) { return u32_load_acquire(&mutator->state) == MUTATOR_BLOCKED; }

static void catch_up_if_resumed(void) {
    Mutator *self = current_mutator;
    if (self && !is_blocked(self) && poll_try_change(self, POLL_RESUMED, POLL_RESUMED, 0)) support_host_resume(self);
}

static void begin_operation(void) {
    note_safepoint_chance();
    Mutator *self = mutator_block_if_running();
    lock_acquire(&world_lock);
    // With the lock held nobody can be stopping this thread, so it runs again without asking.
    if (self) u32_store(&self->state, MUTATOR_RUNNING);
    catch_up_if_resumed();
}

void mutator_attach(Mutator *self) {
    CHECK(!current_mutator, "the thread is already attached");
    note_safepoint_chance();
    LOCKED_SCOPE(&world_lock);
    LOCKED_SCOPE(&list_lock);
    poll_try_change(self, 0, ~POLL_ALERT, 0);
    u32_store(&self->state, MUTATOR_RUNNING);
    self->previous = NULL;
    self->next = mutators;
    if (mutators) mutators->previous = self;
    mutators = current_mutator = self;
    table_add(&attached, hash_pointer(self), self);
}

void mutator_detach(Mutator *self) {
    mutator_block(self);
    LOCKED_SCOPE(&world_lock);
    LOCKED_SCOPE(&list_lock);
    *(self->previous ? &self->previous->next : &mutators) = self->next;
    if (self->next) self->next->previous = self->previous;
    table_remove(&attached, hash_pointer(self), self);
    current_mutator = NULL;
}

void mutators_each(MutatorAction *visit, void *context) {
    LOCKED_SCOPE(&list_lock);
    for (Mutator *mutator = mutators; mutator; mutator = mutator->next) visit(mutator, context);
}

static void wait_until_blocked(const Mutator *mutator) {
    for (;;) {
        uint32_t seen = event_read(&mutators_progress);
        if (is_blocked(mutator)) return;
        event_await(&mutators_progress, seen);
    }
}

int64_t world_stop(void) {
    if (stop_depth++) return clock_now_ns();
    begin_operation();
    work_begin_pause(attached.count);
    int64_t requested_ns = clock_now_ns();
    for (Mutator *mutator = mutators; mutator; mutator = mutator->next)
        if (mutator != current_mutator) poll_try_change(mutator, 0, 0, POLL_STOP);
    for (Mutator *mutator = mutators; mutator; mutator = mutator->next)
        if (mutator != current_mutator) wait_until_blocked(mutator);
    return requested_ns;
}

void world_resume(void) {
    CHECK(stop_depth, "the world is not stopped by this thread");
    if (--stop_depth) return;
    for (Mutator *mutator = mutators; mutator; mutator = mutator->next)
        poll_try_change(mutator, 0, POLL_STOP, POLL_RESUMED);
    event_advance(&mutators_released);
    catch_up_if_resumed();
    lock_release(&world_lock);
}

void mutators_end_detention(void) {
    CHECK(stop_depth, "only world_resume() wakes the detained");
    for (Mutator *mutator = mutators; mutator; mutator = mutator->next) poll_try_change(mutator, 0, POLL_DETAINED, 0);
}

bool world_is_stopped_by_me(void) { return stop_depth; }

void handshake_run_action(Mutator *mutator) {
    if (handshake.action) handshake.action(mutator, handshake.context);
    u32_add_acq_rel(&handshake.unfinished_count, -1);
}

uint32_t handshake_unanswered_count(void) { return u32_load(&handshake.unfinished_count); }

// A mutator seen blocked after it was asked cannot run on without looking at its poll, so whoever takes the bit wins.
static void act_for_it_if_blocked(Mutator *mutator) {
    if (mutator != current_mutator && !is_blocked(mutator)) return;
    if (!poll_try_change(mutator, POLL_ASKED, POLL_ASKED, POLL_ACTED_FOR)) return;
    handshake_run_action(mutator);
    poll_try_change(mutator, 0, POLL_ACTED_FOR, 0);
    event_advance(&mutators_released);
}

// With the mutators from `first` up to `end`.
static void handshake_range(Mutator *first, const Mutator *end, MutatorAction *action, void *context) {
    if (stop_depth) {
        for (Mutator *mutator = first; action && mutator != end; mutator = mutator->next) action(mutator, context);
        return;
    }
    handshake.action = action;
    handshake.context = context;
    for (Mutator *mutator = first; mutator != end; mutator = mutator->next) {
        u32_add_acq_rel(&handshake.unfinished_count, 1);
        poll_try_change(mutator, 0, 0, POLL_ASKED);
    }
    for (;;) {
        uint32_t seen = event_read(&mutators_progress);
        for (Mutator *mutator = first; mutator != end; mutator = mutator->next) act_for_it_if_blocked(mutator);
        if (!u32_load_acquire(&handshake.unfinished_count)) return;
        event_await(&mutators_progress, seen);
    }
}

void handshake_all(MutatorAction *action, void *context) {
    if (!stop_depth) begin_operation();
    handshake_range(mutators, NULL, action, context);
    if (!stop_depth) lock_release(&world_lock);
}

bool handshake_one(Mutator *target, MutatorAction *action, void *context) {
    if (!stop_depth) begin_operation();
    bool is_attached = table_has_pointer(&attached, target);
    if (is_attached) handshake_range(target, target->next, action, context);
    if (!stop_depth) lock_release(&world_lock);
    return is_attached;
}
