#include "logging/pools.h"

#include "support/atomic.h"
#include "support/clock.h"
#include "support/lock.h"

typedef struct {
    AtomicWord now, peak;
} Figure;

typedef struct {
    Figure used, committed;
    AtomicWord threshold_bytes; // This and the rest are written under the lock.
    AtomicByte is_above;
    uint64_t crossing_count;
    PoolLevel at_last_crossing;
} Gauge;

static Gauge gauges[POOL_COUNT];

static Lock lock = LOCK_INITIALIZER(RANK_LEAF);
static Condition has_news;
static bool have_crossings_changed;
static Collection last_collections[COLLECTION_KIND_COUNT];
static Collection *queue; // A ring, or NULL while there is no reader.
static size_t queue_first, queue_count;

static void raise_peak(Figure *figure, size_t now) {
    size_t peak = word_load(&figure->peak);
    while (peak < now && !word_try_cas_acq_rel(&figure->peak, peak, now)) peak = word_load(&figure->peak);
}

static void figure_add(Figure *figure, intptr_t change) {
    raise_peak(figure, word_add_acq_rel(&figure->now, change) + (size_t)change);
}

static bool has_reached_threshold(const Gauge *gauge) {
    size_t threshold_bytes = word_load(&gauge->threshold_bytes);
    return threshold_bytes && word_load(&gauge->used.now) >= threshold_bytes;
}

// A thread may change the use while this one changes `is_above`, and see no reason to come here. So look again after
// the store; the fence pairs with the addition in pool_add_used().
static void note_crossing_locked(Pool pool) {
    Gauge *gauge = &gauges[pool];
    for (bool is_above; fence_full(), (is_above = has_reached_threshold(gauge)) != byte_load(&gauge->is_above);) {
        byte_store(&gauge->is_above, is_above);
        gauge->crossing_count += is_above;
        if (is_above) gauge->at_last_crossing = pool_level(pool);
        have_crossings_changed = true;
        condition_signal(&has_news);
    }
}

void pool_add_used(Pool pool, intptr_t change_bytes) {
    Gauge *gauge = &gauges[pool];
    figure_add(&gauge->used, change_bytes);
    if (LIKELY(has_reached_threshold(gauge) == byte_load(&gauge->is_above))) return;
    LOCKED_SCOPE(&lock);
    note_crossing_locked(pool);
}

void pool_add_committed(Pool pool, intptr_t change_bytes) { figure_add(&gauges[pool].committed, change_bytes); }

void pool_set_used(Pool pool, size_t used_bytes) {
    pool_add_used(pool, (intptr_t)(used_bytes - pool_level(pool).used_bytes));
}

void pool_set_committed(Pool pool, size_t committed_bytes) {
    pool_add_committed(pool, (intptr_t)(committed_bytes - pool_level(pool).committed_bytes));
}

PoolLevel pool_level(Pool pool) {
    return (PoolLevel){word_load(&gauges[pool].used.now), word_load(&gauges[pool].committed.now)};
}

PoolLevel pool_peak(Pool pool) {
    PoolLevel now = pool_level(pool); // Its owner may not have raised the peak yet.
    raise_peak(&gauges[pool].used, now.used_bytes);
    raise_peak(&gauges[pool].committed, now.committed_bytes);
    return (PoolLevel){word_load(&gauges[pool].used.peak), word_load(&gauges[pool].committed.peak)};
}

void pool_reset_peak(Pool pool) {
    word_store(&gauges[pool].used.peak, 0);
    word_store(&gauges[pool].committed.peak, 0);
    pool_peak(pool);
}

size_t pool_set_threshold(Pool pool, size_t threshold_bytes) {
    LOCKED_SCOPE(&lock);
    size_t old_bytes = word_exchange_acq_rel(&gauges[pool].threshold_bytes, threshold_bytes);
    note_crossing_locked(pool);
    return old_bytes;
}

Crossings pool_crossings(Pool pool) {
    LOCKED_SCOPE(&lock);
    const Gauge *gauge = &gauges[pool];
    return (Crossings){byte_load(&gauge->is_above), gauge->crossing_count, gauge->at_last_crossing};
}

static void read_levels(PoolLevel levels[POOL_COUNT]) {
    for (Pool pool = 0; pool < POOL_COUNT; pool++) levels[pool] = pool_level(pool);
}

Collection collection_begin(CollectionKind kind, const char *action, const char *cause) {
    Collection collection = {.kind = kind, .action = action, .cause = cause, .start_ns = clock_uptime_ns()};
    read_levels(collection.before);
    return collection;
}

// A reader that keeps up uses only the start of the ring, so the rest of it is never touched.
static Collection take_oldest_locked(void) {
    Collection oldest = queue[queue_first];
    queue_first = --queue_count ? (queue_first + 1) % MOST_QUEUED_COLLECTIONS : 0;
    return oldest;
}

void collection_end(Collection *collection) {
    collection->end_ns = clock_uptime_ns();
    read_levels(collection->after);
    LOCKED_SCOPE(&lock);
    collection->number = last_collections[collection->kind].number + 1;
    last_collections[collection->kind] = *collection;
    if (!queue) return;
    if (queue_count == MOST_QUEUED_COLLECTIONS) take_oldest_locked();
    queue[(queue_first + queue_count++) % MOST_QUEUED_COLLECTIONS] = *collection;
    condition_signal(&has_news);
}

Collection collection_last(CollectionKind kind) {
    LOCKED_SCOPE(&lock);
    return last_collections[kind];
}

void pools_start_news(void) {
    static Collection ring[MOST_QUEUED_COLLECTIONS];
    LOCKED_SCOPE(&lock);
    queue = ring;
}

bool pools_await_news(Collection *collection) {
    LOCKED_SCOPE(&lock);
    while (!queue_count && !have_crossings_changed) condition_wait(&has_news, &lock);
    if (have_crossings_changed) {
        have_crossings_changed = false;
        return false;
    }
    *collection = take_oldest_locked();
    return true;
}
