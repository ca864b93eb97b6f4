#include "codecache/exception_cache.h"

#include "classloading/cld_graph.h"
#include "codecache/code_cache.h"
#include "logging/log.h"

enum { MAX_ENTRIES = 16 }; // A longer list would be slower than the search that it saves.

typedef struct ExceptionEntry {
    AtomicPointer next;
    const uint8_t *pc, *landing;
    ClassId class_id;
    int32_t catch_index;
    struct ExceptionEntry *next_unlinked; // Apart from `next`, which a reader may still follow.
} ExceptionEntry;

static ExceptionEntry *unlinked_entries; // Under the code cache's lock.

static ExceptionEntry search(NMethod *nmethod, const uint8_t *pc, const Class *thrown) {
    ExceptionEntry found = {.pc = pc, .class_id = thrown->id, .catch_index = NOT_CAUGHT};
    Site site = site_at(nmethod, pc);
    Catch catch;
    for (int32_t index = 0; site_next_catch(&site, &catch); index++) {
        if (catch.class && !class_is_subtype(thrown, catch.class)) continue;
        found.catch_index = catch.is_compiled ? index : CAUGHT_BY_INTERPRETER;
        found.landing = nmethod->details->code + site.landing_offset;
        break;
    }
    return found;
}

int32_t exception_cache_find_catch(NMethod *nmethod, const uint8_t *pc, const Class *thrown, const uint8_t **landing) {
    AtomicPointer *head = &nmethod->details->exception_cache;
    ExceptionEntry *first = pointer_load_acquire(head);
    size_t length = 0;
    for (const ExceptionEntry *entry = first; entry; entry = pointer_load_acquire(&entry->next), length++) {
        if (entry->pc != pc || entry->class_id != thrown->id) continue;
        *landing = entry->landing;
        return entry->catch_index;
    }

    ExceptionEntry found = search(nmethod, pc, thrown);
    *landing = found.landing;
    if (length >= MAX_ENTRIES) return found.catch_index;
    ExceptionEntry *entry = NEW(ExceptionEntry);
    *entry = found;
    pointer_store(&entry->next, first);
    if (!thrown->cld->is_permanent) byte_store(&nmethod->has_weak_caches, true);
    // Fails if `first` has been unlinked meanwhile, so a dead entry is never linked again.
    if (!pointer_try_cas_acq_rel(head, first, entry)) free(entry);
    return found.catch_index;
}

void exception_cache_clean(NMethod *nmethod) {
    AtomicPointer *link = &nmethod->details->exception_cache;
    for (ExceptionEntry *entry; (entry = pointer_load_acquire(link));) {
        if (!class_id_is_dead(entry->class_id)) {
            link = &entry->next;
        } else if (pointer_try_cas_acq_rel(link, entry, pointer_load(&entry->next))) { // A push may move the head.
            LOCKED_SCOPE(&code_cache_lock);
            entry->next_unlinked = unlinked_entries;
            unlinked_entries = entry;
        }
    }
}

void exception_cache_free(NMethod *nmethod) {
    for (ExceptionEntry *entry = pointer_load(&nmethod->details->exception_cache), *next; entry; entry = next) {
        next = pointer_load(&entry->next);
        free(entry);
    }
}

void code_cache_purge_exception_caches(void) {
    LOCKED_SCOPE(&code_cache_lock);
    size_t count = 0;
    for (ExceptionEntry *entry; (entry = unlinked_entries); count++) {
        unlinked_entries = entry->next_unlinked;
        free(entry);
    }
    if (count) LOG_DEBUG(TAGS_CODECACHE, "Unloading freed %zu exception cache entries", count);
}
