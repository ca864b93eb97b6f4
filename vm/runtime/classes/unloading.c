// Concurrent class unloading: unlink what is dead, wait until no thread can still be reading it, then free it.
#include "classloading/unloading.h"

#include "classloading/cld_graph.h"
#include "codecache/code_cache.h"
#include "gc/handles.h"
#include "gc/host.h"
#include "gc/probes.h"
#include "gc/safeguards.h"
#include "logging/log.h"
#include "logging/phases.h"
#include "vm/runtime/classes/slow_reader.h"
#include "vm/runtime/diagnostics_host.h"
#include "vm/runtime/frames/profile.h"
#include "vm/runtime/safepoint.h"
#include "vm/runtime/threads/monitor_table.h"

static bool unlink_dictionary(void) {
    PHASE_SCOPE(PHASE_UNLINK_DICTIONARY);
    return unloading_unlink_dictionary();
}

static void unlink_class_links(bool classes_died) {
    PHASE_SCOPE(PHASE_UNLINK_CLASS_LINKS);
    if (!classes_died) return;
    unloading_unlink_class_links();
    profiles_forget_dead_classes();
}

static void unlink_code_roots(bool classes_died) {
    PHASE_SCOPE(PHASE_UNLINK_CODE_ROOTS);
    code_cache_unlink(classes_died);
}

static void unlink_stale(void) {
    PHASE_SCOPE(PHASE_UNLINK);
    bool classes_died = unlink_dictionary();
    unlink_class_links(classes_died);
    unlink_code_roots(classes_died);
}

static void rendezvous(void) {
    if (safeguard_is_off(SAFEGUARD_RENDEZVOUS)) return;
    PHASE_SCOPE(PHASE_RENDEZVOUS);
    slow_reader_hurry();
    handshake_all(NULL, NULL);
}

static void timed(Phase phase, void (*step)(void)) {
    PHASE_SCOPE(phase);
    step();
}

// Code goes first, since nmethods point into the arenas of their classes.
static void purge_unlinked(void) {
    PHASE_SCOPE(PHASE_PURGE);
    timed(PHASE_PURGE_CODE_ROOTS, code_cache_purge);
    timed(PHASE_PURGE_CLDG, unloading_purge);
    timed(PHASE_PURGE_EXCEPTION_CACHES, code_cache_purge_exception_caches);
}

static void log_what_is_left(void) {
    if (!log_is_enabled(LEVEL_DEBUG, TAGS_GC_METASPACE)) return;
    ClassStatistics classes = class_statistics();
    CodeCacheUsage code = code_cache_usage();
    LOG_DEBUG(TAGS_GC_METASPACE,
              "Left: %lu CLDs, %lu classes, %zu symbols, %zu constraints, %zu metadata bytes, %zu nmethods, %zu code "
              "bytes, %zu strong handles, %zu weak handles, %zu monitors",
              classes.clds_created - classes.clds_freed, classes.classes_loaded - classes.classes_unloaded,
              classes.symbol_count, classes.constraint_count, classes.metadata_used_bytes, code.nmethod_count,
              code.used_bytes, strong_handle_count(), weak_handle_count(), monitors_count());
}

void gc_host_unload_classes(void) {
    diagnostics_host_before_unlinking();
    unlink_stale();
    PROBE(point, HOLD_BEFORE_RENDEZVOUS);
    rendezvous();
    diagnostics_host_before_purging();
    PROBE(point, HOLD_BEFORE_PURGE);
    purge_unlinked();
    log_what_is_left();
    if (unloading_has_deferred() || metadata_has_memory_to_return()) safepoint_cleanup_wanted();
}
