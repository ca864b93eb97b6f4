#include "classloading/metadata.h"

#include "gc/gc.h"
#include "support/atomic.h"
#include "support/memory.h"

// A cycle is due when metadata has grown by half, but never for less than this: a program's start would pay for it.
#define SMALLEST_GROWTH_BYTES (8 * MB)
// A class can come to this many times the size of its file, most of it the interpreter's form of its code.
#define GROWTH_FACTOR 10

static AtomicWord used_bytes, reserved_bytes, peak_bytes, freed_bytes;
static AtomicWord cycle_due_bytes = {SMALLEST_GROWTH_BYTES};
static size_t limit_bytes = SIZE_MAX;

static void count_reserved(size_t size_bytes) {
    size_t now = word_add_acq_rel(&reserved_bytes, (intptr_t)size_bytes) + size_bytes;
    size_t peak = word_load(&peak_bytes);
    while (peak < now && !word_try_cas_acq_rel(&peak_bytes, peak, now)) peak = word_load(&peak_bytes);
}

void *metadata_allocate(Metadata *metadata, size_t size_bytes) {
    size_t reserved_before = metadata->arena.reserved_bytes;
    void *block = arena_allocate(&metadata->arena, size_bytes);
    if (metadata->arena.reserved_bytes != reserved_before)
        count_reserved(metadata->arena.reserved_bytes - reserved_before);
    metadata->used_bytes += size_bytes;
    word_add_acq_rel(&used_bytes, (intptr_t)size_bytes);
    return block;
}

void metadata_merge(Metadata *into, Metadata *from) {
    arena_merge(&into->arena, &from->arena);
    into->used_bytes += from->used_bytes;
    from->used_bytes = 0;
}

void metadata_free(Metadata *metadata) {
    word_add_acq_rel(&used_bytes, -(intptr_t)metadata->used_bytes);
    word_add_acq_rel(&reserved_bytes, -(intptr_t)metadata->arena.reserved_bytes);
    word_add_acq_rel(&freed_bytes, (intptr_t)metadata->arena.reserved_bytes);
    metadata->used_bytes = 0;
    arena_free(&metadata->arena);
}

MetadataUsage metadata_usage(void) {
    size_t reserved = word_load(&reserved_bytes);
    size_t used = word_load(&used_bytes); // Perhaps of a later moment.
    return (MetadataUsage){MIN(used, reserved), reserved, word_load(&peak_bytes), limit_bytes, word_load(&freed_bytes)};
}

// Under a limit, a cycle starts halfway to it, so that it may end before a definition has to wait.
static size_t next_cycle_due_bytes(size_t now_bytes) {
    size_t growth = MAX(now_bytes / 2, SMALLEST_GROWTH_BYTES);
    size_t room = limit_bytes > now_bytes ? limit_bytes - now_bytes : 0;
    return now_bytes + MIN(growth, MAX(room / 2, limit_bytes / 16));
}

void metadata_restart_growth(void) { word_store(&cycle_due_bytes, next_cycle_due_bytes(word_load(&reserved_bytes))); }

void metadata_set_limit(size_t max_bytes) {
    limit_bytes = max_bytes;
    metadata_restart_growth();
}

bool metadata_check_room(size_t size_bytes, LoadError *error) {
    return (word_load(&reserved_bytes) + size_bytes <= limit_bytes && memory_has_room(GROWTH_FACTOR * size_bytes)) ||
           load_fail(error, LOAD_OUT_OF_METADATA, "Metaspace");
}

void metadata_request_cycle_if_due(void) {
    size_t now = word_load(&reserved_bytes), due = word_load(&cycle_due_bytes);
    if (now >= due && word_try_cas_acq_rel(&cycle_due_bytes, due, next_cycle_due_bytes(now)))
        gc_request(GC_CAUSE_METADATA);
}
