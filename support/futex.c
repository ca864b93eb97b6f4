#include "support/futex.h"

#include "support/clock.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// Returns the error, or zero.
static int futex(AtomicU32 *word, int operation, uint32_t value, const struct timespec *deadline) {
    int callers_errno = errno;
    int error = syscall(SYS_futex, word, operation, value, deadline, NULL, FUTEX_BITSET_MATCH_ANY) < 0 ? errno : 0;
    errno = callers_errno;
    return error;
}

// A wait with a bit set takes a deadline, where the plain one takes a duration.
bool futex_wait(AtomicU32 *word, uint32_t expected, int64_t deadline_ns) {
    int operation = FUTEX_WAIT_BITSET_PRIVATE | (deadline_ns < 0 ? FUTEX_CLOCK_REALTIME : 0);
    struct timespec deadline = {labs(deadline_ns) / NS_PER_SECOND, labs(deadline_ns) % NS_PER_SECOND};
    return futex(word, operation, expected, deadline_ns == NO_DEADLINE ? NULL : &deadline) != ETIMEDOUT;
}

void futex_wake_all(AtomicU32 *word) { futex(word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL); }
