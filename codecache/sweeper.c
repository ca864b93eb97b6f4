#include "codecache/sweeper.h"

#include "codecache/code_cache.h"
#include "codecache/host.h"
#include "codecache/table.h"
#include "gc/handles.h"
#include "logging/log.h"
#include "support/work.h"

enum { SLICE_NMETHODS = 128 }; // For each hold of the lock, and between two polls.

typedef VECTOR(NMethod *) NMethods;

AtomicWord sweep_number = {1};

// Under the code cache's lock.
static NMethods invalid_nmethods;
static uint64_t sweep_of_cycle;
static bool is_sweep_due; // Something has changed since the last sweep was asked for.

static void want_sweep_locked(void) {
    if (!is_sweep_due) codecache_host_cleanup_wanted();
    is_sweep_due = true;
}

void sweeper_add_locked(NMethod *nmethod, bool was_armed) {
    nmethod->details->invalid_in_sweep = was_armed ? sweep_of_cycle - 1 : word_load(&sweep_number);
    VECTOR_PUSH(&invalid_nmethods, nmethod);
    if (!was_armed) want_sweep_locked();
}

void sweeper_note_frame_left(void) {
    LOCKED_SCOPE(&code_cache_lock);
    want_sweep_locked();
}

// The keeper comes first: a frame that returns to a stack is noted before it lets go of the keeper.
static bool may_have_frames(const NMethodDetails *details, uint64_t sweep) {
    Slot *keeper = pointer_load_acquire(&details->keeper);
    return (keeper && !weak_handle_is_cleared(keeper)) || details->invalid_in_sweep >= sweep ||
           word_load(&details->seen_in_sweep) >= sweep;
}

// Looks at up to `most` of them, from the one before `*end` downwards.
static NMethods take_unused_locked(uint64_t sweep, size_t *end, size_t most) {
    NMethods unused = {0};
    for (*end = MIN(*end, invalid_nmethods.count); *end && most; most--) {
        NMethod *nmethod = invalid_nmethods.items[--*end];
        if (may_have_frames(nmethod->details, sweep)) continue;
        VECTOR_PUSH(&unused, nmethod);
        invalid_nmethods.items[*end] = invalid_nmethods.items[--invalid_nmethods.count];
    }
    return unused;
}

// No Final Mark comes in the middle: the caller drives the cycle, or is a mutator that does not poll.
static size_t free_batch(NMethods batch) {
    size_t count = batch.count;
    for (size_t i = 0; i < count; i++) codecache_host_freeing(batch.items[i]);
    for (size_t start = 0; start < count; start += SLICE_NMETHODS) {
        LOCKED_SCOPE(&code_cache_lock);
        for (size_t i = start; i < MIN(start + SLICE_NMETHODS, count); i++) nmethod_free_locked(batch.items[i]);
    }
    if (count) codecache_host_freed();
    work_count(count);
    VECTOR_FREE(&batch);
    return count;
}

size_t sweeper_finish(uint64_t sweep) {
    size_t freed_count = 0, waiting_count = 0;
    for (size_t end = SIZE_MAX; end;) {
        if (end != SIZE_MAX) mutator_poll(current_mutator);
        lock_acquire(&code_cache_lock);
        if (nmethod_table.is_armed) { // The workers are reading the table, so this waits for a later sweep.
            want_sweep_locked();
            end = 0;
        }
        NMethods batch = take_unused_locked(sweep, &end, SLICE_NMETHODS);
        waiting_count = invalid_nmethods.count;
        lock_release(&code_cache_lock);
        freed_count += free_batch(batch);
    }
    LOG_DEBUG(TAGS_CODECACHE, "Sweep %lu freed %zu nmethods; %zu invalid ones wait", sweep, freed_count, waiting_count);
    return freed_count;
}

void sweeper_arm_locked(void) { sweep_of_cycle = word_add_acq_rel(&sweep_number, 1) + 1; }

size_t sweeper_purge(void) {
    lock_acquire(&code_cache_lock);
    nmethod_table.is_armed = nmethod_table.is_unloading = false;
    NMethods batch = take_unused_locked(sweep_of_cycle, &(size_t){SIZE_MAX}, SIZE_MAX);
    lock_release(&code_cache_lock);
    return free_batch(batch);
}

void code_cache_mark_nmethods(void) {
    lock_acquire(&code_cache_lock);
    size_t invalid_count = invalid_nmethods.count;
    bool starts_sweep = is_sweep_due && invalid_count;
    is_sweep_due = false;
    if (starts_sweep) word_add_acq_rel(&sweep_number, 1);
    lock_release(&code_cache_lock);

    if (starts_sweep) codecache_host_sweep_wanted();
    LOG_DEBUG(TAGS_SAFEPOINTCLEANUP, "mark nmethods: epoch %lu, %zu invalid, %zu handed to the sweeper",
              word_load(&sweep_number), invalid_count, starts_sweep ? invalid_count : 0);
}
