#include "codecache/inline_cache.h"

#include "classloading/cld_graph.h"
#include "codecache/code_cache.h"
#include "codecache/host.h"
#include "codecache/table.h"
#include "logging/log.h"
#include "support/work.h"

enum {
    RECORDS_PER_SAFEPOINT = 128,
    RETIRED_WORTH_A_SAFEPOINT = 64,
};

CacheStubs inline_cache_stubs;

// Under the code cache's lock.
typedef struct {
    CacheRecord *first, *last;
    size_t count;
} Records;
static Records retired; // Threads may be reading these,
static Records unread;  // but a safepoint has passed since these were replaced.

static void move_all(Records *to, Records *from) {
    if (!from->count) return;
    from->last->next_retired = to->first;
    *to = (Records){from->first, to->count ? to->last : from->last, to->count + from->count};
    *from = (Records){0};
}

static size_t free_some(Records *records, size_t most) {
    size_t count = MIN(records->count, most);
    for (size_t i = 0; i < count; i++) {
        CacheRecord *record = records->first;
        records->first = record->next_retired;
        free(record);
    }
    records->count -= count;
    work_count(count);
    return count;
}

void inline_cache_initialize(NMethod *nmethod, size_t index, CallTarget target) {
    InlineCache *cache = &nmethod->details->inline_caches[index];
    cache->is_through_interface = class_is_interface(target.named);
    bool needs_check = cache->is_through_interface && target.named != target.resolved->holder;
    cache->clean = (CacheRecord){
        .entry = inline_cache_stubs.miss,
        .table_index = target.resolved->table_index,
        .method = target.resolved,
        .interface = needs_check ? target.named : NULL,
        .cache = cache,
    };
    cache->nmethod = nmethod;
    cache->word = &nmethod_cache_words(nmethod)[index];
    pointer_store(cache->word, &cache->clean);
}

// Release publishes the record; pairs with the site's load of the word.
static bool try_replace(InlineCache *cache, CacheRecord *old, CacheRecord *record) {
    if (!pointer_try_cas_acq_rel(cache->word, old, record)) return false;
    if (old == &cache->clean) return true;
    LOCKED_SCOPE(&code_cache_lock);
    move_all(&retired, &(Records){old, old, 1});
    if (retired.count == RETIRED_WORTH_A_SAFEPOINT) codecache_host_cleanup_wanted();
    return true;
}

void inline_cache_update(InlineCache *cache, const Class *receiver, Method *target) {
    CacheRecord *old = pointer_load_acquire(cache->word);
    bool is_clean = old == &cache->clean;
    if (!is_clean && (old->class_id == NO_CLASS_ID || old->class_id == receiver->id)) return; // Another thread did it.
    if (!is_clean && old->table_index == NO_TABLE_INDEX) return;

    CacheRecord *record = NEW(CacheRecord);
    *record = cache->clean;
    if (is_clean) {
        record->class_id = receiver->id;
        record->method = target;
        if (!receiver->cld->is_permanent) byte_store(&cache->nmethod->has_weak_caches, true);
    } else {
        bool is_interface = class_is_interface(record->method->holder);
        record->entry = is_interface ? inline_cache_stubs.itable_dispatch : inline_cache_stubs.vtable_dispatch;
    }
    if (!try_replace(cache, old, record)) free(record);
}

void inline_caches_clean(NMethod *nmethod) {
    for (size_t i = 0; i < nmethod->details->inline_cache_count; i++) {
        CacheRecord *record = pointer_load_acquire(&nmethod_cache_words(nmethod)[i]);
        // If a thread replaces the record first, it does so by one that names no dead class.
        if (record->class_id != NO_CLASS_ID && class_id_is_dead(record->class_id))
            try_replace(record->cache, record, &record->cache->clean);
    }
}

void inline_caches_free(NMethod *nmethod) {
    for (size_t i = 0; i < nmethod->details->inline_cache_count; i++) {
        CacheRecord *record = pointer_load(&nmethod_cache_words(nmethod)[i]);
        if (record != &record->cache->clean) free(record);
    }
}

void code_cache_update_inline_caches(void) {
    LOCKED_SCOPE(&code_cache_lock);
    // A safepoint does not stop the workers, who read records while they unlink.
    if (!nmethod_table.is_unloading) move_all(&unread, &retired);
    size_t count = free_some(&unread, RECORDS_PER_SAFEPOINT), pending_count = retired.count + unread.count;
    if (pending_count >= RETIRED_WORTH_A_SAFEPOINT) codecache_host_cleanup_wanted();
    LOG_DEBUG(TAGS_SAFEPOINTCLEANUP, "updating inline caches: %zu transitions finished, %zu pending", count,
              pending_count);
}

void code_cache_free_unread_records(void) {
    Records taken = {0};
    lock_acquire(&code_cache_lock);
    move_all(&taken, &unread);
    lock_release(&code_cache_lock);
    free_some(&taken, SIZE_MAX);
}
