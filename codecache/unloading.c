// The code cache's part in a cycle: arm, unlink, purge.
#include "codecache/code_cache.h"

#include "codecache/direct_closure.h"
#include "codecache/entry_barrier.h"
#include "codecache/exception_cache.h"
#include "codecache/inline_cache.h"
#include "codecache/probes.h"
#include "codecache/sweeper.h"
#include "codecache/table.h"
#include "logging/log.h"

enum {
    BATCH_SIZE = 64,
    MOST_ARMED_ONE_BY_ONE = 256, // In a pause. Beyond that it arms them all, which takes one store.
    LEAST_SHARED_COUNT = 8192,   // Fewer are done before a second worker has woken.
};

static BatchHealer *heal_batch;
static size_t first_armed; // Of the thread that drives the cycle.

typedef struct {
    AtomicWord next;
    size_t count;
    bool classes_died;
} Unlinking;

void code_cache_choose_closure(bool is_direct) { heal_batch = is_direct ? heal_batch_direct : heal_batch_general; }

const char *code_cache_initialize(size_t size_bytes, bool direct_closure) {
    const char *failure = code_memory_initialize(size_bytes);
    if (failure) return failure;
    if (!table_try_reserve()) return "there is no address space for the table of nmethods";
    entry_barrier_initialize();
    code_cache_choose_closure(direct_closure);
    return NULL;
}

void code_cache_arm(CodeScope scope) {
    LOCKED_SCOPE(&code_cache_lock);
    bool are_few =
        scope == CODE_WITH_YOUNG_OOPS && nmethod_table.count - nmethod_table.first_young <= MOST_ARMED_ONE_BY_ONE;
    first_armed = are_few ? nmethod_table.first_young : 0;
    nmethod_table.is_armed = true;
    nmethod_table.is_unloading = scope == ALL_CODE_FOR_UNLOADING;
    for (size_t i = first_armed; are_few && i < nmethod_table.count; i++) nmethod_arm(nmethod_table.entries[i]);
    if (!are_few) entry_barrier_arm();
    PROBE(nmethods_armed, nmethod_table.count - first_armed);
    if (nmethod_table.is_unloading) sweeper_arm_locked();
}

static void clean_caches(NMethod *const *nmethods, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!byte_load(&nmethods[i]->has_weak_caches)) continue;
        inline_caches_clean(nmethods[i]);
        exception_cache_clean(nmethods[i]);
    }
}

static void unlink_batches(unsigned worker_index, void *context) {
    Unlinking *unlinking = context;
    PROBE(healing_begins);
    size_t visited_count = 0;
    for (size_t first; (first = word_add_acq_rel(&unlinking->next, BATCH_SIZE)) < unlinking->count;) {
        NMethod *const *batch = &nmethod_table.entries[first];
        size_t count = MIN(BATCH_SIZE, unlinking->count - first);
        for (size_t i = 0; i < count; i++) __builtin_prefetch(batch[i], 1);
        heal_batch(batch, count);
        if (unlinking->classes_died) clean_caches(batch, count);
        visited_count += count;
    }
    PROBE(healing_ended, visited_count, heal_batch == heal_batch_direct);
}

void code_cache_unlink(bool classes_died) {
    // Those that are published later are born disarmed, and can name only live classes.
    Unlinking unlinking = {{first_armed}, code_cache_usage().nmethod_count, classes_died};
    if (unlinking.count - first_armed < LEAST_SHARED_COUNT)
        unlink_batches(0, &unlinking);
    else
        gc_run_on_workers(unlink_batches, &unlinking);
}

void code_cache_heal(void) {
    code_cache_unlink(false);
    LOCKED_SCOPE(&code_cache_lock);
    nmethod_table.is_armed = false;
}

void code_cache_purge(void) {
    size_t freed_count = sweeper_purge();
    code_cache_free_unread_records();
    LOCKED_SCOPE(&code_cache_lock);
    table_end_cycle_locked();
    LOG_DEBUG(TAGS_CODECACHE, "Unloading freed %zu nmethods; %zu remain, in %zuK", freed_count, nmethod_table.count,
              code_memory_used_bytes() / KB);
}
