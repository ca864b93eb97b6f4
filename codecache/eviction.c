#include "codecache/eviction.h"

#include "codecache/host.h"
#include "codecache/table.h"
#include "logging/log.h"
#include "support/work.h"

enum { SLICE_NMETHODS = 128 };

bool code_cache_is_short(void) {
    LOCKED_SCOPE(&code_cache_lock);
    return code_memory_used_bytes() > code_memory.size_bytes / 4 * 3;
}

static void set_idle_locked(NMethod *nmethod, bool is_idle) {
    NMethodDetails *details = nmethod->details;
    byte_store(&details->is_idle, is_idle);
    if (details->osr_bci == NO_OSR_BCI)
        pointer_store_release(&details->method->entry, (void *)(is_idle ? codecache_host_idle_entry() : details->code));
}

void nmethod_note_use_slow(NMethod *nmethod) {
    LOCKED_SCOPE(&code_cache_lock);
    if (!nmethod_is_invalid(nmethod)) set_idle_locked(nmethod, false);
}

// Gives the victims among the next few. Nmethods that are freed meanwhile reorder the table, so a few may be passed
// over.
static size_t inspect_slice(size_t *index, uint64_t sweep, size_t *wanted_bytes, NMethod **victims) {
    LOCKED_SCOPE(&code_cache_lock);
    size_t count = 0;
    for (size_t end = MIN(*index + SLICE_NMETHODS, nmethod_table.count); *index < end; ++*index) {
        NMethod *nmethod = nmethod_table.entries[*index];
        if (nmethod_is_invalid(nmethod)) continue;
        if (!byte_load(&nmethod->details->is_idle)) {
            set_idle_locked(nmethod, true);
        } else if (*wanted_bytes && word_load(&nmethod->details->seen_in_sweep) < sweep) {
            *wanted_bytes -= MIN(*wanted_bytes, nmethod->details->code_bytes + sizeof *nmethod);
            victims[count++] = nmethod;
        }
    }
    if (*index >= nmethod_table.count) *index = SIZE_MAX;
    return count;
}

size_t code_cache_evict_idle(uint64_t sweep_seen, bool is_fragmented) {
    lock_acquire(&code_cache_lock);
    size_t used_bytes = code_memory_used_bytes();
    size_t wanted_bytes = used_bytes - MIN(used_bytes, (is_fragmented ? used_bytes : code_memory.size_bytes) / 2);
    lock_release(&code_cache_lock);
    size_t evicted_count = 0;
    for (size_t index = 0; index != SIZE_MAX; mutator_poll(current_mutator)) {
        NMethod *victims[SLICE_NMETHODS];
        size_t count = inspect_slice(&index, sweep_seen, &wanted_bytes, victims);
        for (size_t i = 0; i < count; i++) evicted_count += nmethod_invalidate(victims[i], "it is cold");
    }
    LOG_INFO(TAGS_CODECACHE, "Evicted %zu cold nmethods", evicted_count);
    return evicted_count;
}
