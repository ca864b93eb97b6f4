#include "codecache/table.h"

#include "codecache/code_cache.h"
#include "gc/code_roots.h"
#include "gc/gc.h"
#include "logging/log.h"

enum { LEAST_GROWTH_SHARE = 16 }; // Growth by less than one part in this many of the cache starts no cycle.

NMethodTable nmethod_table;

// Under the code cache's lock.
static size_t cycle_threshold_bytes;
static uint64_t installed_count;

bool table_try_reserve(void) {
    nmethod_table.entries = (NMethod **)memory_try_reserve(code_memory.data.granule_count * sizeof(NMethod *));
    table_end_cycle_locked();
    return nmethod_table.entries != NULL;
}

void table_end_cycle_locked(void) {
    size_t used = code_memory_used_bytes();
    size_t half_of_the_room = (code_memory.size_bytes - used) / 2;
    cycle_threshold_bytes = used + MAX(MIN(used, half_of_the_room), code_memory.size_bytes / LEAST_GROWTH_SHARE);
}

void table_add_nmethod_locked(NMethod *nmethod) {
    nmethod->details->table_index = (uint32_t)nmethod_table.count;
    nmethod_table.entries[nmethod_table.count++] = nmethod;
    installed_count++;
    if (code_memory_used_bytes() < cycle_threshold_bytes) return;
    cycle_threshold_bytes = SIZE_MAX;
    gc_request(GC_CAUSE_CODE_CACHE);
}

static void swap_locked(size_t one, size_t other) {
    NMethod **entries = nmethod_table.entries, *first = entries[one];
    entries[one] = entries[other];
    entries[other] = first;
    entries[one]->details->table_index = (uint32_t)one;
    entries[other]->details->table_index = (uint32_t)other;
}

void table_remove_nmethod_locked(NMethod *nmethod) {
    const NMethodDetails *details = nmethod->details;
    ASSERT(!nmethod_table.is_armed, "nmethod %u is freed under the workers", details->compile_id);
    if (details->table_index < nmethod_table.first_young)
        swap_locked(details->table_index, --nmethod_table.first_young);
    swap_locked(details->table_index, --nmethod_table.count);
}

// An oop never becomes young again, so an nmethod that has none leaves the young end for good.
void code_cache_visit_young_oops(void (*visit)(Slot *slot, void *context), void *context) {
    LOCKED_SCOPE(&code_cache_lock);
    for (size_t i = nmethod_table.first_young; i < nmethod_table.count; i++) {
        NMethod *nmethod = nmethod_table.entries[i];
        bool has_young = false;
        for (size_t index = 0; index < nmethod->oop_count; index++) {
            if (!code_root_is_young(nmethod_oop(nmethod, index))) continue;
            visit(nmethod_oop(nmethod, index), context);
            has_young = true;
        }
        if (!has_young) swap_locked(i, nmethod_table.first_young++);
    }
}

CodeCacheUsage code_cache_usage(void) {
    LOCKED_SCOPE(&code_cache_lock);
    return (CodeCacheUsage){
        .size_bytes = code_memory.size_bytes,
        .used_bytes = code_memory_used_bytes(),
        .peak_used_bytes = code_memory.peak_used_bytes,
        .freed_bytes = code_memory_freed_bytes(),
        .nmethod_count = nmethod_table.count,
        .nmethods_installed = installed_count,
        .nmethods_freed = installed_count - nmethod_table.count,
    };
}

void code_cache_describe_usage(Text *text) {
    CodeCacheUsage usage = code_cache_usage();
    text_printf(text, "CodeCache: size=%zuKb used=%zuKb max_used=%zuKb free=%zuKb\n", usage.size_bytes / KB,
                usage.used_bytes / KB, usage.peak_used_bytes / KB, (usage.size_bytes - usage.used_bytes) / KB);
    text_printf(text, " nmethods=%zu installed=%lu freed=%lu", usage.nmethod_count, usage.nmethods_installed,
                usage.nmethods_freed);
}

void code_cache_each_locked(void (*visit)(NMethod *nmethod)) {
    for (size_t i = 0; i < nmethod_table.count; i++) visit(nmethod_table.entries[i]);
}

void code_cache_visit_oops(void (*visit)(Slot *slot, void *context), void *context) {
    for (size_t i = 0; i < nmethod_table.count; i++) {
        NMethod *nmethod = nmethod_table.entries[i];
        for (size_t index = 0; index < nmethod->oop_count; index++) visit(nmethod_oop(nmethod, index), context);
    }
}
