// All CLDs that have not been unlinked, and the figures of class loading.
//
// Invariant: a walk takes no lock, skips what is dead and keeps nothing alive. The walker is a running mutator that
// does not poll, or the thread that unloads, so nothing that it meets is freed under it.
#pragma once

#include "classloading/cld.h"

typedef void CldVisitor(Cld *cld, void *context);
typedef void ClassVisitor(Class *class, void *context);

void cld_graph_each(CldVisitor *visit, void *context);
// The newest that passes the test, or NULL. This walk alone does not skip the dead, so the result is only to be read.
Cld *cld_graph_find_dead_or_alive(bool (*test)(const Cld *cld, const void *key), const void *key);
void cld_each_class(Cld *cld, ClassVisitor *visit, void *context); // Arrays and primitives too, but no versions.
void cld_graph_each_class(ClassVisitor *visit, void *context);

// For those who hold a CLD or a class id weakly. Such an id names its class until the rendezvous after it died.
static inline bool cld_is_dead(const Cld *cld) { return handle_area_is_dead(&cld->handles); }
static inline bool class_id_is_dead(ClassId id) { return !classes_by_id[id] || cld_is_dead(classes_by_id[id]->cld); }
// False, or NULL, if it is dead; otherwise it survives this cycle.
static inline bool cld_try_keep_alive(Cld *cld) { return handle_area_try_keep_alive(&cld->handles); }
static inline Class *class_try_keep_alive(ClassId id) {
    Class *class = classes_by_id[id];
    return class && cld_try_keep_alive(class->cld) ? class : NULL;
}

// A pin keeps a CLD's metadata readable without keeping it alive, as a queued compilation needs. Only a CLD that is
// known to be alive can be pinned. If it dies pinned, the first safepoint after the last unpin frees it.
static inline void cld_pin(Cld *cld) { u32_add_acq_rel(&cld->pins, 1); }
static inline void cld_unpin(Cld *cld) { u32_add_acq_rel(&cld->pins, -1); }

typedef enum {
    DEPENDENCY_RECORDED,
    DEPENDENCY_SKIPPED_PERMANENT,
    DEPENDENCY_SKIPPED_SAME,
    DEPENDENCY_SKIPPED_ANCESTOR,
    DEPENDENCY_SKIPPED_DUPLICATE,
    DEPENDENCY_OUTCOME_COUNT,
} DependencyOutcome;

typedef struct {
    uint64_t classes_loaded, classes_unloaded; // Ever. Arrays and primitives do not count.
    uint64_t clds_created, clds_unloaded, clds_freed;
    uint64_t loaders_created, loaders_unloaded; // The CLDs that are not of hidden classes.
    uint64_t dependencies_unloaded;
    size_t metadata_used_bytes, metadata_reserved_bytes, metadata_peak_bytes;
    size_t metadata_max_bytes; // SIZE_MAX if there is no limit.
    uint64_t metadata_freed_bytes;
    size_t symbol_count, constraint_count;
    uint64_t dependencies[DEPENDENCY_OUTCOME_COUNT];
} ClassStatistics;

ClassStatistics class_statistics(void);
void class_statistics_log_totals(void); // At exit.

// For classloading/ itself.
typedef struct {
    AtomicWord classes_loaded, classes_unloaded, clds_created, clds_unloaded, clds_freed;
    AtomicWord loaders_created, loaders_unloaded, dependencies_unloaded;
    AtomicWord dependencies[DEPENDENCY_OUTCOME_COUNT];
} ClassCounters;
EXTERN ClassCounters class_counters;
EXTERN Lock cld_graph_lock; // Held by whoever changes the graph.
void cld_graph_add_locked(Cld *cld);
Cld *cld_graph_remove_dead(void); // Returns them, chained through `next_unlinked`.
