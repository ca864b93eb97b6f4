#include "vm/runtime/cleanup.h"

#include "classloading/metadata.h"
#include "classloading/unloading.h"
#include "codecache/code_cache.h"
#include "logging/timer.h"
#include "vm/runtime/compiler_host.h"
#include "vm/runtime/safepoint.h"
#include "vm/runtime/threads/monitor_table.h"

enum { MONITORS_PER_SAFEPOINT = 64 };

static void deflate_idle_monitors(void) {
    TIMED_SCOPE(TAGS_SAFEPOINTCLEANUP, "deflating idle monitors");
    size_t deflated = monitors_deflate_idle(MONITORS_PER_SAFEPOINT);
    LOG_DEBUG(TAGS_SAFEPOINTCLEANUP, "monitors: %zu deflated, %zu idle, %zu in all", deflated, monitors_idle_count(),
              monitors_count());
    if (monitors_idle_count() > 0) safepoint_cleanup_wanted();
}

static void update_inline_caches(void) {
    TIMED_SCOPE(TAGS_SAFEPOINTCLEANUP, "updating inline caches");
    code_cache_update_inline_caches();
}

static void run_compilation_policy(void) {
    TIMED_SCOPE(TAGS_SAFEPOINTCLEANUP, "compilation policy safepoint handler");
    compiler_host_at_safepoint();
}

static void mark_nmethods(void) {
    TIMED_SCOPE(TAGS_SAFEPOINTCLEANUP, "mark nmethods");
    code_cache_mark_nmethods();
}

static void purge_cld_graph(void) {
    TIMED_SCOPE(TAGS_SAFEPOINTCLEANUP, "purging class loader data graph");
    DeferredPurge purge = unloading_purge_deferred();
    LOG_DEBUG(TAGS_SAFEPOINTCLEANUP, "class loader data: %zu freed, %zu waiting", purge.freed_count,
              purge.waiting_count);
    if (purge.waiting_count > 0) safepoint_cleanup_wanted();
}

void cleanup_run_tasks(void) {
    deflate_idle_monitors();
    update_inline_caches();
    run_compilation_policy();
    mark_nmethods();
    purge_cld_graph();
}

// In slices, so that no stripe's lock is held for long.
static void deflate_remaining_monitors(void) {
    size_t deflated = 0;
    for (size_t left = monitors_idle_count(); left > 0; left -= MIN(left, MONITORS_PER_SAFEPOINT))
        deflated += monitors_deflate_idle(MONITORS_PER_SAFEPOINT);
    if (deflated) LOG_DEBUG(TAGS_MONITORINFLATION, "deflated %zu idle monitors concurrently", deflated);
}

void cleanup_finish_concurrently(void) {
    deflate_remaining_monitors();
    code_cache_free_unread_records();
    compiler_host_drop_stale_requests();
    size_t freed_count = unloading_purge_all_deferred();
    if (freed_count) LOG_DEBUG(TAGS_CLASS_LOADER_DATA, "freed %zu waiting CLDs concurrently", freed_count);
    metadata_return_memory();
    if (metadata_has_memory_to_return()) safepoint_cleanup_wanted();
}
