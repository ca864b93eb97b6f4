#include "classloading/unloading.h"

#include "classloading/dictionary.h"
#include "classloading/link/hierarchy.h"
#include "classloading/modules.h"
#include "logging/log.h"

#include <inttypes.h>

enum { DEFERRED_BYTES_PER_SAFEPOINT = 64 * KB, DEFERRED_SEEN_PER_SAFEPOINT = 64 };

static Lock freeing_lock = LOCK_INITIALIZER(RANK_FREEING); // Held by whoever frees CLDs.

// Between Unlink and Purge. Only the thread that drives the cycle uses it.
static Cld *unlinked;

// Those that were still pinned at their Purge, oldest first. Under the lock.
static Cld *deferred, **deferred_end = &deferred;
static AtomicWord deferred_count;

void unloading_each_dead_class(ClassVisitor *visit, void *context) {
    for (Cld *cld = unlinked; cld; cld = cld->next_unlinked) cld_each_class(cld, visit, context);
}

static void note_unloaded(Class *class, void *context) {
    if (class->kind != CLASS_INSTANCE) return;
    word_add_acq_rel(&class_counters.classes_unloaded, 1);
    LOG_INFO(TAGS_CLASS_UNLOAD, "unloading class %s 0x%016" PRIxPTR, class_java_name(class), (uintptr_t) class);
}

// Each lock is taken once for each CLD or class, so that threads that are loading never wait for long.

bool unloading_unlink_dictionary(void) {
    ASSERT(!unlinked, "the last cycle did not purge");
    unlinked = cld_graph_remove_dead();
    if (!unlinked) return false;
    unloading_each_dead_class(note_unloaded, NULL);
    for (Cld *cld = unlinked; cld; cld = cld->next_unlinked) {
        LOCKED_SCOPE(&dictionary_lock);
        constraints_unlink_locked(cld);
    }
    LOCKED_SCOPE(&dictionary_lock);
    modules_unlink_dead_locked();
    return true;
}

static void unlink_from_hierarchy(Class *class, void *context) { hierarchy_remove(class); }

void unloading_unlink_class_links(void) { unloading_each_dead_class(unlink_from_hierarchy, NULL); }

static void defer_locked(Cld *cld) {
    cld->next_unlinked = NULL;
    *deferred_end = cld;
    deferred_end = &cld->next_unlinked;
    word_add_acq_rel(&deferred_count, 1);
}

static Cld *take_deferred_locked(void) {
    Cld *cld = deferred;
    deferred = cld->next_unlinked;
    if (!deferred) deferred_end = &deferred;
    word_add_acq_rel(&deferred_count, -1);
    return cld;
}

// Freeing takes time in proportion to the metadata, which is what the budget counts.
static bool free_or_defer_locked(Cld *cld, size_t *budget_bytes) {
    if (u32_load_acquire(&cld->pins) || sizeof *cld + cld->metadata.arena.reserved_bytes > *budget_bytes) {
        defer_locked(cld);
        return false;
    }
    *budget_bytes -= sizeof *cld + cld->metadata.arena.reserved_bytes;
    cld_free(cld);
    return true;
}

// Looks at no CLD twice.
static size_t retry_deferred_locked(size_t most_seen, size_t budget_bytes) {
    size_t freed_count = 0;
    for (size_t left = MIN(most_seen, word_load(&deferred_count)); left; left--)
        freed_count += free_or_defer_locked(take_deferred_locked(), &budget_bytes);
    return freed_count;
}

// In HotSpot's form, which has a space of its own for classes.
static void log_metadata_change(MetadataUsage before, MetadataUsage after) {
    SCOPED_TEXT(change);
    text_printf(&change, "%zuK(%zuK)->%zuK(%zuK)", before.used_bytes / KB, before.reserved_bytes / KB,
                after.used_bytes / KB, after.reserved_bytes / KB);
    LOG_INFO(TAGS_GC_METASPACE, "Metaspace: %s NonClass: %s Class: 0K(0K)->0K(0K)", change.chars, change.chars);
}

void unloading_purge(void) {
    MetadataUsage before = metadata_usage();
    lock_acquire(&freeing_lock);
    retry_deferred_locked(SIZE_MAX, SIZE_MAX);
    for (size_t budget_bytes = SIZE_MAX; unlinked;) {
        Cld *cld = unlinked;
        unlinked = cld->next_unlinked;
        free_or_defer_locked(cld, &budget_bytes);
    }
    lock_release(&freeing_lock);
    metadata_restart_growth();
    if (log_is_enabled(LEVEL_INFO, TAGS_GC_METASPACE)) log_metadata_change(before, metadata_usage());
}

bool unloading_try_suspend_freeing(void) { return lock_try_acquire(&freeing_lock); }
void unloading_resume_freeing(void) { lock_release(&freeing_lock); }

DeferredPurge unloading_purge_deferred(void) {
    size_t freed_count = 0;
    if (lock_try_acquire(&freeing_lock)) { // A pause does not wait for a thread that is at it already.
        freed_count = retry_deferred_locked(DEFERRED_SEEN_PER_SAFEPOINT, DEFERRED_BYTES_PER_SAFEPOINT);
        lock_release(&freeing_lock);
    }
    return (DeferredPurge){freed_count, word_load(&deferred_count)};
}

size_t unloading_purge_all_deferred(void) {
    LOCKED_SCOPE(&freeing_lock);
    return retry_deferred_locked(SIZE_MAX, SIZE_MAX);
}

bool unloading_has_deferred(void) { return word_load(&deferred_count); }
