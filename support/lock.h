// Ranked locks.
//
// Invariant: a thread takes locks in rising rank, and holds none across a poll. So a running thread may wait for a
// lock, whose holder never waits for a safepoint; it waits for a condition only inside a BLOCKED_SCOPE. The checked
// build enforces both rules.
#pragma once

#include "support/base.h"

#include <pthread.h>

typedef enum {
    RANK_WORLD,       // Whoever stops the world or runs a handshake. Held across the polls of others, never its own.
    RANK_THREAD_LIST, // Attaching and detaching.
    RANK_THREAD,      // One thread's stack, while it is processed or read.
    RANK_FREEING,     // Freeing dead classes.
    RANK_RUNTIME,     // vm/: monitors, interned strings, initialization, queues.
    RANK_NAMING,      // Giving a name its class, from the check to the dictionary entry.
    RANK_HIERARCHY,   // The class hierarchy, and the assumptions that compiled code makes of it.
    RANK_CODE_CACHE,
    RANK_CLD_GRAPH,
    RANK_DICTIONARY,
    RANK_CLD,
    RANK_SYMBOLS,
    RANK_GC_CONTROL,
    RANK_FROZEN_SLOTS,
    RANK_HANDLES,
    RANK_HEAP,
    RANK_LEAF, // Nothing is taken under it but the log.
    RANK_LOG,
    RANK_LOG_QUEUE,
    RANK_COUNT,
} LockRank;

typedef struct {
    pthread_mutex_t mutex;
    LockRank rank;
} Lock;
// All zeroes is ready for use.
typedef struct {
    pthread_cond_t variable;
} Condition;

#define LOCK_INITIALIZER(lock_rank) \
    { .mutex = PTHREAD_MUTEX_INITIALIZER, .rank = (lock_rank) }

void lock_init(Lock *lock, LockRank rank);
Lock *lock_acquire(Lock *lock); // Returns its argument.
bool lock_try_acquire(Lock *lock);
void lock_release(Lock *lock);
bool lock_any_held(void); // By this thread. Known only in the checked build; false in others.

// May wake early. Returns false once the deadline, on the clock of clock_now_ns(), has passed.
bool condition_wait_until(Condition *condition, Lock *lock, int64_t deadline_ns);
void condition_wait(Condition *condition, Lock *lock);
void condition_signal(Condition *condition);
void condition_broadcast(Condition *condition);

static inline void lock_scope_end(Lock **lock) { lock_release(*lock); }
#define LOCKED_SCOPE(lock) SCOPED(lock_scope_end, Lock *) = lock_acquire(lock)
