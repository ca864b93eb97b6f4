#include "support/lock.h"

#include "support/check.h"
#include "support/clock.h"
#include "support/mutator.h"

#include <errno.h>

// How many locks of each rank this thread holds. Kept only in the checked build.
static __thread uint8_t held_counts[RANK_COUNT];

static int highest_held_rank(void) {
    int rank = RANK_COUNT - 1;
    while (rank >= 0 && !held_counts[rank]) rank--;
    return rank;
}

void lock_init(Lock *lock, LockRank rank) { *lock = (Lock)LOCK_INITIALIZER(rank); }

Lock *lock_acquire(Lock *lock) {
    ASSERT(highest_held_rank() < (int)lock->rank, "a lock of rank %d is taken under one of rank %d", lock->rank,
           highest_held_rank());
    pthread_mutex_lock(&lock->mutex);
    if (RAPIDAN_CHECKED) held_counts[lock->rank]++;
    return lock;
}

// Never waits, so it cannot deadlock and any rank will do.
bool lock_try_acquire(Lock *lock) {
    if (pthread_mutex_trylock(&lock->mutex)) return false;
    if (RAPIDAN_CHECKED) held_counts[lock->rank]++;
    return true;
}

void lock_release(Lock *lock) {
    ASSERT(held_counts[lock->rank], "a lock of rank %d is released but not held", lock->rank);
    if (RAPIDAN_CHECKED) held_counts[lock->rank]--;
    pthread_mutex_unlock(&lock->mutex);
}

bool lock_any_held(void) { return RAPIDAN_CHECKED && highest_held_rank() >= 0; }

// A running mutator that waits would hold up a safepoint, unless the wait is part of the safepoint's own protocol.
static bool may_wait_under(const Lock *lock) {
    if (!current_mutator || u32_load(&current_mutator->state) == MUTATOR_BLOCKED) return true;
    return lock->rank <= RANK_THREAD || held_counts[RANK_WORLD] || world_is_stopped_by_me();
}

bool condition_wait_until(Condition *condition, Lock *lock, int64_t deadline_ns) {
    ASSERT(may_wait_under(lock), "a running thread waits for a condition under a lock of rank %d", lock->rank);
    if (deadline_ns == NO_DEADLINE) {
        pthread_cond_wait(&condition->variable, &lock->mutex);
        return true;
    }
    if (deadline_ns <= 0) return false;
    struct timespec deadline = {.tv_sec = deadline_ns / NS_PER_SECOND, .tv_nsec = deadline_ns % NS_PER_SECOND};
    return pthread_cond_clockwait(&condition->variable, &lock->mutex, CLOCK_MONOTONIC, &deadline) != ETIMEDOUT;
}

void condition_wait(Condition *condition, Lock *lock) { condition_wait_until(condition, lock, NO_DEADLINE); }
void condition_signal(Condition *condition) { pthread_cond_signal(&condition->variable); }
void condition_broadcast(Condition *condition) { pthread_cond_broadcast(&condition->variable); }
