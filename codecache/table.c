#include "codecache/table.h"

#include "codecache/code_cache.h"
#include "gc/gc.h"
#include "logging/log.h"

enum { LEAST_GROWTH_SHARE = 16 }; // Growth by less than one part in this many of the cache starts no cycle.

NMethodTable nmethod_table;

// Under the code cache's lock.
static size_t peak_used_bytes, cycle_threshold_bytes;
static uint64_t installed_count;

static size_t size_bytes(void) {
    return (code_memory.code.granule_count << CODE_GRANULE_SHIFT) +
           (code_memory.data.granule_count << DATA_GRANULE_SHIFT);
}

bool table_try_reserve(void) {
    nmethod_table.entries = (NMethod **)memory_try_reserve(code_memory.data.granule_count * sizeof(NMethod *));
    table_end_cycle_locked();
    return nmethod_table.entries != NULL;
}

void table_end_cycle_locked(void) {
    size_t used = code_memory_used_bytes();
    size_t half_of_the_room = (size_bytes() - used) / 2;
    cycle_threshold_bytes = used + MAX(MIN(used, half_of_the_room), size_bytes() / LEAST_GROWTH_SHARE);
}

void table_add_nmethod_locked(NMethod *nmethod) {
    nmethod->details->table_index = (uint32_t)nmethod_table.count;
    nmethod_table.entries[nmethod_table.count++] = nmethod;
    installed_count++;
    peak_used_bytes = MAX(peak_used_bytes, code_memory_used_bytes());
    if (code_memory_used_bytes() < cycle_threshold_bytes) return;
    cycle_threshold_bytes = SIZE_MAX;
    gc_request(GC_CAUSE_CODE_CACHE);
}

void table_remove_nmethod_locked(NMethod *nmethod) {
    ASSERT(!nmethod_table.is_unloading, "nmethod %u is freed under the workers", nmethod->details->compile_id);
    NMethod *last = nmethod_table.entries[--nmethod_table.count];
    last->details->table_index = nmethod->details->table_index;
    nmethod_table.entries[last->details->table_index] = last;
}

CodeCacheUsage code_cache_usage(void) {
    LOCKED_SCOPE(&code_cache_lock);
    return (CodeCacheUsage){
        .size_bytes = size_bytes(),
        .used_bytes = code_memory_used_bytes(),
        .peak_used_bytes = MAX(peak_used_bytes, code_memory_used_bytes()),
        .freed_bytes = code_memory.code.freed_bytes + code_memory.data.freed_bytes,
        .nmethod_count = nmethod_table.count,
        .nmethods_installed = installed_count,
        .nmethods_freed = installed_count - nmethod_table.count,
    };
}

void code_cache_print_usage(void) {
    CodeCacheUsage usage = code_cache_usage();
    log_print_plain("CodeCache: size=%zuKb used=%zuKb max_used=%zuKb free=%zuKb", usage.size_bytes / KB,
                    usage.used_bytes / KB, usage.peak_used_bytes / KB, (usage.size_bytes - usage.used_bytes) / KB);
    log_print_plain(" nmethods=%zu installed=%lu freed=%lu", usage.nmethod_count, usage.nmethods_installed,
                    usage.nmethods_freed);
}

void code_cache_visit_oops(void (*visit)(Slot *slot, void *context), void *context) {
    for (size_t i = 0; i < nmethod_table.count; i++) {
        NMethod *nmethod = nmethod_table.entries[i];
        for (size_t index = 0; index < nmethod->oop_count; index++) visit(nmethod_oop(nmethod, index), context);
    }
}
