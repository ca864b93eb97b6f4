#include "classloading/metadata.h"

#include "gc/gc.h"
#include "logging/pools.h"
#include "support/atomic.h"
#include "support/memory.h"
#include "support/work.h"

#include <malloc.h>

// A cycle is due when metadata has grown by half, but never for less than this: a program's start would pay for it.
#define SMALLEST_GROWTH_BYTES (5 * MB)
// A class can come to this many times the size of its file, most of it the interpreter's form of its code.
#define GROWTH_FACTOR 10

// Freeing less than this gives nothing back to the system.
#define SMALLEST_RETURN_BYTES (4 * MB)

static AtomicWord freed_bytes, unloaded_bytes, peak_bytes;
static AtomicWord peak_since_return_bytes, recent_peak_bytes; // The second since metadata_return_memory() last looked.
static AtomicWord cycle_due_bytes = {SMALLEST_GROWTH_BYTES};
static size_t limit_bytes = SIZE_MAX;

static size_t reserved_bytes(void) { return pool_level(METADATA_POOL).committed_bytes; }

static void raise_to(AtomicWord *peak, size_t now) {
    for (size_t seen = word_load(peak); seen < now;) seen = word_cas_acq_rel(peak, seen, now);
}

void *metadata_allocate(Metadata *metadata, size_t size_bytes) {
    size_t reserved_before = metadata->arena.reserved_bytes;
    metadata->arena.is_frugal = true;
    void *block = arena_allocate(&metadata->arena, size_bytes);
    if (metadata->arena.reserved_bytes != reserved_before)
        pool_add_committed(METADATA_POOL, (intptr_t)(metadata->arena.reserved_bytes - reserved_before));
    metadata->used_bytes += size_bytes;
    pool_add_used(METADATA_POOL, (intptr_t)size_bytes);
    return block;
}

void metadata_merge(Metadata *into, Metadata *from) {
    arena_merge(&into->arena, &from->arena);
    into->used_bytes += from->used_bytes;
    from->used_bytes = 0;
}

void metadata_free(Metadata *metadata) {
    size_t before_bytes = reserved_bytes(); // A peak can only come just before something is freed.
    raise_to(&peak_bytes, before_bytes);
    raise_to(&peak_since_return_bytes, before_bytes);
    raise_to(&recent_peak_bytes, before_bytes);
    pool_add_used(METADATA_POOL, -(intptr_t)metadata->used_bytes);
    pool_add_committed(METADATA_POOL, -(intptr_t)metadata->arena.reserved_bytes);
    work_count_bytes(metadata->arena.reserved_bytes);
    word_add_acq_rel(&freed_bytes, (intptr_t)metadata->arena.reserved_bytes);
    metadata->used_bytes = 0;
    arena_free(&metadata->arena);
}

void metadata_unload(Metadata *metadata) {
    word_add_acq_rel(&unloaded_bytes, (intptr_t)metadata->arena.reserved_bytes);
    metadata_free(metadata);
}

bool metadata_has_memory_to_return(void) {
    return word_load(&peak_since_return_bytes) >= reserved_bytes() + SMALLEST_RETURN_BYTES;
}

// malloc() keeps what is freed in the middle of its heaps. A program that loads as much again at once needs it back, so
// only what has stayed unused between two calls counts.
void metadata_return_memory(void) {
    size_t now_bytes = reserved_bytes(), needed_bytes = word_exchange_acq_rel(&recent_peak_bytes, now_bytes);
    if (word_load(&peak_since_return_bytes) < MAX(needed_bytes, now_bytes) + SMALLEST_RETURN_BYTES) return;
    word_store(&peak_since_return_bytes, now_bytes);
    malloc_trim(0);
}

MetadataUsage metadata_usage(void) {
    PoolLevel level = pool_level(METADATA_POOL); // Its two figures may be of different moments.
    size_t peak = word_load(&peak_bytes);
    return (MetadataUsage){MIN(level.used_bytes, level.committed_bytes),
                           level.committed_bytes,
                           MAX(peak, level.committed_bytes),
                           limit_bytes,
                           word_load(&freed_bytes),
                           word_load(&unloaded_bytes)};
}

// Under a limit, a cycle starts halfway to it, so that it may end before a definition has to wait.
static size_t next_cycle_due_bytes(size_t now_bytes) {
    size_t growth = MAX(now_bytes / 2, SMALLEST_GROWTH_BYTES);
    size_t room = limit_bytes > now_bytes ? limit_bytes - now_bytes : 0;
    return now_bytes + MIN(growth, MAX(room / 2, limit_bytes / 16));
}

void metadata_restart_growth(void) { word_store(&cycle_due_bytes, next_cycle_due_bytes(reserved_bytes())); }

void metadata_set_limit(size_t max_bytes) {
    limit_bytes = max_bytes;
    metadata_restart_growth();
}

bool metadata_check_room(size_t size_bytes, LoadError *error) {
    return (reserved_bytes() + size_bytes <= limit_bytes && memory_has_room(GROWTH_FACTOR * size_bytes)) ||
           load_fail(error, LOAD_OUT_OF_METADATA, "Metaspace");
}

void metadata_request_cycle_if_due(void) {
    size_t now = reserved_bytes(), due = word_load(&cycle_due_bytes);
    if (now >= due && word_try_cas_acq_rel(&cycle_due_bytes, due, next_cycle_due_bytes(now)))
        gc_request(GC_CAUSE_METADATA);
}
