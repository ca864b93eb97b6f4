#include "classloading/cld_graph.h"

#include "classloading/dictionary.h"
#include "classloading/probes.h"
#include "logging/log.h"

#include <inttypes.h>

ClassCounters class_counters;
Lock cld_graph_lock = LOCK_INITIALIZER(RANK_CLD_GRAPH);
// Every store to it, or to a `next`, releases; a walk acquires.
static AtomicPointer newest_cld;

static void log_change(const char *change, const Cld *cld) {
    if (!log_is_enabled(LEVEL_DEBUG, TAGS_CLASS_LOADER_DATA)) return;
    SCOPED_TEXT(text);
    cld_print(&text, cld);
    LOG_DEBUG(TAGS_CLASS_LOADER_DATA, "%s%s", change, text.chars);
}

void cld_graph_add_locked(Cld *cld) {
    cld->number = (uint32_t)word_add_acq_rel(&class_counters.clds_created, 1) + 1;
    pointer_store(&cld->next, pointer_load(&newest_cld));
    pointer_store_release(&newest_cld, cld);
    PROBE(cld_created, cld);
    word_add_acq_rel(&class_counters.loaders_created, cld->kind != CLD_WEAK_HIDDEN);
    log_change("create ", cld);
}

// A dead CLD keeps its `next`, so a walk that stands on one goes on to the living. Only the head is shared with
// threads that add, which therefore never wait for the rest of the search.
static void remove_from_graph(AtomicPointer **link, Cld *dead) {
    LOCKED_SCOPE(&cld_graph_lock);
    while (pointer_load(*link) != dead) *link = &((Cld *)pointer_load(*link))->next;
    pointer_store_release(*link, pointer_load(&dead->next));
}

Cld *cld_graph_remove_dead(void) {
    Cld *removed = NULL;
    size_t live_count = 0, dead_count = 0;
    AtomicPointer *link = &newest_cld;
    for (Cld *cld = pointer_load_acquire(link); cld; cld = pointer_load_acquire(&cld->next)) {
        if (!cld_is_dead(cld)) {
            link = &cld->next;
            live_count++;
            continue;
        }
        remove_from_graph(&link, cld);
        cld->next_unlinked = removed;
        removed = cld;
        dead_count++;
        word_add_acq_rel(&class_counters.loaders_unloaded, cld->kind != CLD_WEAK_HIDDEN);
        word_add_acq_rel(&class_counters.dependencies_unloaded, cld->dependencies.count);
        PROBE(cld_unloaded, cld);
        log_change("unload", cld);
    }
    word_add_acq_rel(&class_counters.clds_unloaded, (intptr_t)dead_count);
    LOG_DEBUG(TAGS_CLASS_LOADER_DATA, "do_unloading: loaders processed %zu, loaders removed %zu", live_count,
              dead_count);
    return removed;
}

void cld_graph_each(CldVisitor *visit, void *context) {
    for (Cld *cld = pointer_load_acquire(&newest_cld); cld; cld = pointer_load_acquire(&cld->next))
        if (!cld_is_dead(cld)) visit(cld, context);
}

Cld *cld_graph_find_dead_or_alive(bool (*test)(const Cld *cld, const void *key), const void *key) {
    Cld *cld = pointer_load_acquire(&newest_cld);
    while (cld && !test(cld, key)) cld = pointer_load_acquire(&cld->next);
    return cld;
}

void cld_each_class(Cld *cld, ClassVisitor *visit, void *context) {
    for (Class *class = pointer_load_acquire(&cld->classes); class; class = class->next_in_cld)
        if (!class->original) visit(class, context);
}

typedef struct {
    ClassVisitor *visit;
    void *context;
} ClassWalk;

static void walk_classes(Cld *cld, void *context) {
    const ClassWalk *walk = context;
    cld_each_class(cld, walk->visit, walk->context);
}

void cld_graph_each_class(ClassVisitor *visit, void *context) {
    cld_graph_each(walk_classes, &(ClassWalk){visit, context});
}

ClassStatistics class_statistics(void) {
    MetadataUsage usage = metadata_usage();
    ClassStatistics statistics = {
        .metadata_used_bytes = usage.used_bytes,
        .metadata_reserved_bytes = usage.reserved_bytes,
        .metadata_peak_bytes = usage.peak_bytes,
        .metadata_max_bytes = usage.max_bytes,
        .metadata_freed_bytes = usage.freed_bytes,
        .symbol_count = symbol_count(),
        .constraint_count = constraints_count(),
    };
    // Ends are read before beginnings, so that no difference is negative.
    statistics.classes_unloaded = word_load_acquire(&class_counters.classes_unloaded);
    statistics.classes_loaded = word_load_acquire(&class_counters.classes_loaded);
    statistics.clds_freed = word_load_acquire(&class_counters.clds_freed);
    statistics.clds_unloaded = word_load_acquire(&class_counters.clds_unloaded);
    statistics.clds_created = word_load_acquire(&class_counters.clds_created);
    statistics.loaders_unloaded = word_load_acquire(&class_counters.loaders_unloaded);
    statistics.loaders_created = word_load_acquire(&class_counters.loaders_created);
    statistics.dependencies_unloaded = word_load_acquire(&class_counters.dependencies_unloaded);
    for (int i = 0; i < DEPENDENCY_OUTCOME_COUNT; i++)
        statistics.dependencies[i] = word_load(&class_counters.dependencies[i]);
    return statistics;
}

void class_statistics_log_totals(void) {
    if (!log_is_enabled(LEVEL_INFO, TAGS_CLASS_LOADER_DATA)) return;
    ClassStatistics totals = class_statistics();
    LOG_INFO(TAGS_CLASS_LOADER_DATA,
             "Loader data: %" PRIu64 " created, %" PRIu64 " unloaded; classes: %" PRIu64 " loaded, %" PRIu64
             " unloaded",
             totals.clds_created, totals.clds_unloaded, totals.classes_loaded, totals.classes_unloaded);
    const uint64_t *counts = totals.dependencies;
    LOG_INFO(TAGS_CLASS_LOADER_DATA,
             "Dependencies: %" PRIu64 " recorded; skipped: %" PRIu64 " permanent, %" PRIu64 " same loader, %" PRIu64
             " ancestor, %" PRIu64 " duplicate",
             counts[DEPENDENCY_RECORDED], counts[DEPENDENCY_SKIPPED_PERMANENT], counts[DEPENDENCY_SKIPPED_SAME],
             counts[DEPENDENCY_SKIPPED_ANCESTOR], counts[DEPENDENCY_SKIPPED_DUPLICATE]);
}
