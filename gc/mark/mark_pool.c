#include "gc/mark/mark_pool.h"

#include "support/lock.h"
#include "support/vector.h"

typedef struct {
    Lock lock;
    Condition changed;
    VECTOR(MarkTask) tasks;
    unsigned busy_count;
    AtomicByte is_wanted;
} Pool;

static Pool pools[GENERATION_COUNT] = {{.lock = LOCK_INITIALIZER(RANK_LEAF)}, {.lock = LOCK_INITIALIZER(RANK_LEAF)}};

void mark_pool_add(Generation generation, const MarkTask *tasks, size_t count) {
    if (!count) return;
    Pool *pool = &pools[generation];
    LOCKED_SCOPE(&pool->lock);
    for (size_t i = 0; i < count; i++) VECTOR_PUSH(&pool->tasks, tasks[i]);
    byte_store(&pool->is_wanted, false);
    condition_broadcast(&pool->changed);
}

void mark_pool_add_object(Generation generation, uintptr_t object, Strength strength) {
    if (!object || !marks_try_set(generation, object, strength)) return;
    MarkTask task = task_for_object(object, strength);
    mark_pool_add(generation, &task, 1);
}

void mark_batch_flush(MarkBatch *batch) {
    mark_pool_add(batch->generation, batch->tasks, batch->count);
    batch->total_count += batch->count;
    batch->count = 0;
}

void mark_batch_add(MarkBatch *batch, uintptr_t object) {
    if (!object || !marks_try_set(batch->generation, object, STRENGTH_STRONG)) return;
    batch->tasks[batch->count++] = task_for_object(object, STRENGTH_STRONG);
    if (batch->count == COUNT_OF(batch->tasks)) mark_batch_flush(batch);
}

bool mark_pool_is_empty(Generation generation) {
    LOCKED_SCOPE(&pools[generation].lock);
    return !pools[generation].tasks.count;
}

bool mark_pool_is_wanted(Generation generation) { return byte_load(&pools[generation].is_wanted); }

size_t mark_pool_begin_work(Generation generation, MarkTask *tasks, size_t max_count, bool may_wait) {
    Pool *pool = &pools[generation];
    LOCKED_SCOPE(&pool->lock);
    while (!pool->tasks.count) {
        byte_store(&pool->is_wanted, pool->busy_count != 0);
        if (!pool->busy_count || !may_wait) return 0;
        condition_wait(&pool->changed, &pool->lock);
    }
    size_t count = MIN((pool->tasks.count + 1) / 2, max_count);
    for (size_t i = count; i--;) tasks[i] = VECTOR_POP(&pool->tasks);
    pool->busy_count++;
    return count;
}

void mark_pool_end_work(Generation generation) {
    Pool *pool = &pools[generation];
    LOCKED_SCOPE(&pool->lock);
    if (!--pool->busy_count) condition_broadcast(&pool->changed);
}
