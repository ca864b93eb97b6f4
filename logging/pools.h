// What the management beans say of memory: how full each pool is, and what each pause and cycle did to them all.
//
// Invariant: whoever owns a pool tells of each change as it is made, so no peak and no crossing of a threshold is
// missed. Nothing here reaches a safepoint, and the owners may call under any lock that is no leaf.
#pragma once

#include "support/base.h"

typedef enum { CODE_POOL, METADATA_POOL, HEAP_POOL, POOL_COUNT } Pool;

typedef struct {
    size_t used_bytes, committed_bytes;
} PoolLevel;

// For the owners. Threads may race to add; setting is for a figure that a lock guards.
void pool_add_used(Pool pool, intptr_t change_bytes);
void pool_add_committed(Pool pool, intptr_t change_bytes);
void pool_set_used(Pool pool, size_t used_bytes);
void pool_set_committed(Pool pool, size_t committed_bytes);

PoolLevel pool_level(Pool pool);
PoolLevel pool_peak(Pool pool); // The most of each since the start, or the last reset.
void pool_reset_peak(Pool pool);
// Returns what it was. Zero is none. One that is set at or below the pool's use counts as crossed.
size_t pool_set_threshold(Pool pool, size_t threshold_bytes);

typedef struct {
    bool is_above;
    uint64_t count;    // Of the times that the pool has risen to its threshold.
    PoolLevel at_last; // Of those times.
} Crossings;

Crossings pool_crossings(Pool pool);

typedef enum { COLLECTION_PAUSE, COLLECTION_CYCLE, COLLECTION_KIND_COUNT } CollectionKind;

typedef struct {
    CollectionKind kind;
    uint64_t number;            // From 1, among those of its kind.
    const char *action, *cause; // In the words of HotSpot's beans.
    int64_t start_ns, end_ns;   // As uptimes.
    PoolLevel before[POOL_COUNT], after[POOL_COUNT];
} Collection;

// For the collector.
Collection collection_begin(CollectionKind kind, const char *action, const char *cause);
void collection_end(Collection *collection);

Collection collection_last(CollectionKind kind); // All zeroes if none has ended.

// From now on collections are queued, for one reader. If it falls this far behind, the oldest are dropped: the
// collector never waits for it.
enum { MOST_QUEUED_COLLECTIONS = 4096 };
void pools_start_news(void);
// Waits until a collection is queued, and takes it; or until some pool's Crossings change, and returns false.
bool pools_await_news(Collection *collection);
