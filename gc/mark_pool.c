#include "gc/mark_pool.h"

#include "support/lock.h"
#include "support/vector.h"

static Lock lock = LOCK_INITIALIZER(RANK_LEAF);
static Condition changed;
static VECTOR(MarkTask) pool;
static unsigned busy_count;
static AtomicByte is_wanted;

void mark_pool_add(const MarkTask *tasks, size_t count) {
    if (!count) return;
    LOCKED_SCOPE(&lock);
    for (size_t i = 0; i < count; i++) VECTOR_PUSH(&pool, tasks[i]);
    byte_store(&is_wanted, false);
    condition_broadcast(&changed);
}

void mark_pool_add_object(uintptr_t object, Strength strength) {
    if (!object || !marks_try_set(object, strength)) return;
    MarkTask task = task_for_object(object, strength);
    mark_pool_add(&task, 1);
}

bool mark_pool_is_empty(void) {
    LOCKED_SCOPE(&lock);
    return !pool.count;
}

bool mark_pool_is_wanted(void) { return byte_load(&is_wanted); }

size_t mark_pool_begin_work(MarkTask *tasks, size_t max_count, bool may_wait) {
    LOCKED_SCOPE(&lock);
    while (!pool.count) {
        byte_store(&is_wanted, busy_count != 0);
        if (!busy_count || !may_wait) return 0;
        condition_wait(&changed, &lock);
    }
    size_t count = MIN((pool.count + 1) / 2, max_count);
    for (size_t i = count; i--;) tasks[i] = VECTOR_POP(&pool);
    busy_count++;
    return count;
}

void mark_pool_end_work(void) {
    LOCKED_SCOPE(&lock);
    if (!--busy_count) condition_broadcast(&changed);
}
