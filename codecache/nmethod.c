#include "codecache/nmethod.h"

#include "codecache/code_cache.h"
#include "codecache/entry_barrier.h"
#include "codecache/exception_cache.h"
#include "codecache/host.h"
#include "codecache/inline_cache.h"
#include "codecache/sweeper.h"
#include "codecache/table.h"
#include "gc/handles.h"
#include "support/memory.h"

#include <string.h>

static size_t data_bytes(size_t oop_count, size_t cache_count) {
    return sizeof(NMethod) + align_up(oop_count, 2) * SLOT_BYTES + cache_count * sizeof(AtomicPointer);
}

static NMethod *try_allocate(size_t size_bytes, size_t code_bytes, const uint8_t **code) {
    LOCKED_SCOPE(&code_cache_lock);
    uint8_t *data = code_data_try_allocate_locked(size_bytes);
    if (!data) return NULL;
    *code = code_try_allocate_locked(code_bytes, data);
    if (*code) return memset(data, 0, size_bytes);
    code_data_free_locked(data, size_bytes);
    return NULL;
}

static int by_return_offset(const void *one, const void *other) {
    return (int)((const SiteEntry *)one)->return_offset - (int)((const SiteEntry *)other)->return_offset;
}

static void *append(uint8_t **top, const void *bytes, size_t size_bytes) {
    void *copy = *top;
    if (size_bytes) memcpy(copy, bytes, size_bytes);
    *top += size_bytes;
    return copy;
}

// The details and their tables are one block.
static NMethodDetails *details_from(Draft *draft) {
    if (draft->sites.count) qsort(draft->sites.items, draft->sites.count, sizeof(SiteEntry), by_return_offset);
    size_t cache_bytes = draft->inline_caches.count * sizeof(InlineCache);
    size_t metadata_bytes = draft->metadata.count * sizeof(void *);
    size_t site_bytes = draft->sites.count * sizeof(SiteEntry);
    NMethodDetails *details =
        memory_allocate(sizeof(NMethodDetails) + cache_bytes + metadata_bytes + site_bytes + draft->stream.count);

    details->method = draft->method;
    details->frame_words = draft->frame_bytes / 8 + 1;
    details->compile_id = draft->compile_id;
    details->osr_bci = draft->osr_bci;
    details->site_count = (uint32_t)draft->sites.count;
    details->inline_cache_count = (uint32_t)draft->inline_caches.count;
    details->inline_caches = (InlineCache *)(details + 1);
    uint8_t *top = (uint8_t *)details->inline_caches + cache_bytes;
    details->metadata = append(&top, (const void *)draft->metadata.items, metadata_bytes);
    details->sites = append(&top, draft->sites.items, site_bytes);
    details->stream = append(&top, draft->stream.items, draft->stream.count);
    return details;
}

NMethod *nmethod_try_create(Draft *draft, size_t code_bytes, size_t oop_count) {
    CHECK(oop_count <= MAX_EMBEDDED_OOPS, "an nmethod cannot embed %zu oops", oop_count);
    const uint8_t *code = NULL;
    // A call may be the last instruction, and its return address must still belong to the nmethod.
    code_bytes++;
    NMethod *nmethod = try_allocate(data_bytes(oop_count, draft->inline_caches.count), code_bytes, &code);
    if (!nmethod) return NULL;

    nmethod->oop_count = (uint16_t)oop_count;
    nmethod->details = details_from(draft);
    nmethod->details->code = code;
    nmethod->details->code_bytes = (uint32_t)code_bytes;
    for (size_t i = 0; i < draft->inline_caches.count; i++)
        inline_cache_initialize(nmethod, i, draft->inline_caches.items[i]);
    return nmethod;
}

// Each release publishes the nmethod's data; it pairs with the load by which a caller finds the code.
static void join_method_locked(NMethod *nmethod) {
    NMethodDetails *details = nmethod->details;
    Method *method = details->method;
    if (details->osr_bci != NO_OSR_BCI) {
        pointer_store(&details->next_osr, pointer_load(&method->osr_nmethods));
        pointer_store_release(&method->osr_nmethods, nmethod);
        return;
    }
    ASSERT(!pointer_load(&method->nmethod), "%s already has an nmethod", method->name->text);
    pointer_store_release(&method->entry, (void *)details->code);
    pointer_store_release(&method->nmethod, nmethod);
}

static void leave_method_locked(NMethod *nmethod) {
    NMethodDetails *details = nmethod->details;
    Method *method = details->method;
    if (details->osr_bci == NO_OSR_BCI) {
        pointer_store_release(&method->nmethod, NULL);
        pointer_store_release(&method->entry, (void *)codecache_host_interpreter_entry());
        return;
    }
    AtomicPointer *link = &method->osr_nmethods;
    while (pointer_load(link) != nmethod) link = &((NMethod *)pointer_load(link))->details->next_osr;
    pointer_store_release(link, pointer_load(&details->next_osr));
}

void nmethod_verify_locked(NMethod *nmethod) {
    const NMethodDetails *details = nmethod->details;
    uint32_t id = details->compile_id;
    CHECK(nmethod_table.entries[details->table_index] == nmethod, "nmethod %u is not in the table", id);
    CHECK(nmethod_at(details->code) == nmethod && nmethod_at(details->code + details->code_bytes - 1) == nmethod,
          "a frame of nmethod %u would not find it", id);
    for (uint32_t i = 0; i < details->site_count; i++)
        CHECK(details->sites[i].return_offset <
                  (i + 1 < details->site_count ? details->sites[i + 1].return_offset : details->code_bytes),
              "site %u of nmethod %u is out of order, or outside the code", i, id);
    if (nmethod_is_invalid(nmethod)) return; // Its method may be gone.
    CHECK(details->osr_bci != NO_OSR_BCI || pointer_load(&details->method->nmethod) == nmethod,
          "nmethod %u is valid, but its method has another", id);
}

void nmethod_publish(NMethod *nmethod) {
    code_finish_writing(nmethod->details->code, nmethod->details->code_bytes);
    // Born disarmed: its oops came through the load barrier since the last safepoint.
    u32_store(&nmethod->guard, entry_key());
    LOCKED_SCOPE(&code_cache_lock);
    table_add_nmethod_locked(nmethod);
    join_method_locked(nmethod);
    if (RAPIDAN_CHECKED) nmethod_verify_locked(nmethod);
}

static bool invalidate_locked(NMethod *nmethod, const char *reason) {
    if (nmethod_is_invalid(nmethod)) return false;
    // In this order, a thread that is refused entry finds the method ready to be interpreted.
    leave_method_locked(nmethod);
    codecache_host_invalidated(nmethod, reason);
    uint32_t guard = u32_exchange_acq_rel(&nmethod->guard, GUARD_INVALID);
    if (guard == entry_key()) u32_store_release(&nmethod->details->healed_key, guard);
    sweeper_add_locked(nmethod, guard != entry_key() && nmethod_table.is_unloading);
    return true;
}

bool nmethod_invalidate(NMethod *nmethod, const char *reason) {
    LOCKED_SCOPE(&code_cache_lock);
    return invalidate_locked(nmethod, reason);
}

void code_cache_invalidate_all(const char *reason) {
    LOCKED_SCOPE(&code_cache_lock);
    for (size_t i = 0; i < nmethod_table.count; i++) invalidate_locked(nmethod_table.entries[i], reason);
}

void nmethod_free_locked(NMethod *nmethod) {
    NMethodDetails *details = nmethod->details;
    ASSERT(nmethod_is_invalid(nmethod), "nmethod %u is freed while it may be entered", details->compile_id);
    if (RAPIDAN_CHECKED) nmethod_verify_locked(nmethod);
    table_remove_nmethod_locked(nmethod);
    inline_caches_free(nmethod);
    exception_cache_free(nmethod);
    if (pointer_load(&details->keeper)) weak_handle_release(pointer_load(&details->keeper));
    code_free_locked(details->code, details->code_bytes);
    code_data_free_locked((uint8_t *)nmethod, data_bytes(nmethod->oop_count, details->inline_cache_count));
    free(details);
}

NMethod *nmethod_find_osr(const Method *method, int bci) {
    NMethod *nmethod = pointer_load_acquire(&method->osr_nmethods);
    while (nmethod && nmethod->details->osr_bci != bci) nmethod = pointer_load_acquire(&nmethod->details->next_osr);
    return nmethod;
}
