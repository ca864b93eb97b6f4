#include "codecache/sweeper.h"

#include "codecache/code_cache.h"
#include "codecache/host.h"
#include "codecache/table.h"
#include "logging/log.h"

typedef VECTOR(NMethod *) NMethods;

AtomicWord sweeper_epoch = {1};

// Under the code cache's lock.
static NMethods invalid_nmethods;
static uint64_t armed_epoch;
static bool is_sweep_due; // Something has changed since the last sweep was asked for.

static void want_sweep_locked(void) {
    if (!is_sweep_due) codecache_host_cleanup_wanted();
    is_sweep_due = true;
}

void sweeper_add_locked(NMethod *nmethod, bool was_armed) {
    nmethod->details->invalid_epoch = was_armed ? armed_epoch - 1 : word_load(&sweeper_epoch);
    VECTOR_PUSH(&invalid_nmethods, nmethod);
    if (!was_armed) want_sweep_locked();
}

void sweeper_note_frame_left(void) {
    LOCKED_SCOPE(&code_cache_lock);
    want_sweep_locked();
}

static NMethods take_unused_locked(uint64_t epoch) {
    NMethods unused = {0};
    size_t kept_count = 0;
    for (size_t i = 0; i < invalid_nmethods.count; i++) {
        NMethod *nmethod = invalid_nmethods.items[i];
        if (nmethod->details->invalid_epoch < epoch && word_load(&nmethod->details->seen_epoch) < epoch)
            VECTOR_PUSH(&unused, nmethod);
        else
            invalid_nmethods.items[kept_count++] = nmethod;
    }
    invalid_nmethods.count = kept_count;
    return unused;
}

// No Final Mark comes in the middle: the caller drives the cycle, or is a mutator that does not poll.
static size_t free_batch(NMethods batch) {
    size_t count = batch.count;
    for (size_t i = 0; i < count; i++) codecache_host_freeing(batch.items[i]);
    lock_acquire(&code_cache_lock);
    for (size_t i = 0; i < count; i++) nmethod_free_locked(batch.items[i]);
    lock_release(&code_cache_lock);
    if (count) codecache_host_freed();
    VECTOR_FREE(&batch);
    return count;
}

size_t sweeper_finish(uint64_t epoch) {
    lock_acquire(&code_cache_lock);
    // The workers are reading the table. Purge frees what it can, and a later sweep the rest.
    if (nmethod_table.is_unloading) want_sweep_locked();
    NMethods batch = nmethod_table.is_unloading ? (NMethods){0} : take_unused_locked(epoch);
    size_t waiting_count = invalid_nmethods.count;
    lock_release(&code_cache_lock);
    size_t freed_count = free_batch(batch);
    LOG_DEBUG(TAGS_CODECACHE, "Sweep %lu freed %zu nmethods; %zu invalid ones wait", epoch, freed_count, waiting_count);
    return freed_count;
}

void sweeper_arm_locked(void) { armed_epoch = word_add_acq_rel(&sweeper_epoch, 1) + 1; }

size_t sweeper_purge(void) {
    lock_acquire(&code_cache_lock);
    nmethod_table.is_unloading = false;
    NMethods batch = take_unused_locked(armed_epoch);
    lock_release(&code_cache_lock);
    return free_batch(batch);
}

void code_cache_mark_nmethods(void) {
    lock_acquire(&code_cache_lock);
    size_t invalid_count = invalid_nmethods.count;
    bool starts_sweep = is_sweep_due && invalid_count;
    is_sweep_due = false;
    if (starts_sweep) word_add_acq_rel(&sweeper_epoch, 1);
    lock_release(&code_cache_lock);

    if (starts_sweep) codecache_host_sweep_wanted();
    LOG_DEBUG(TAGS_SAFEPOINTCLEANUP, "mark nmethods: epoch %lu, %zu invalid, %zu handed to the sweeper",
              word_load(&sweeper_epoch), invalid_count, starts_sweep ? invalid_count : 0);
}
