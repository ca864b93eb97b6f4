#include "support/clock.h"
#include "support/futex.h"
#include "support/lock.h"

#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <errno.h>
#include <signal.h>

static Lock outer = LOCK_INITIALIZER(RANK_RUNTIME);
static Lock inner = LOCK_INITIALIZER(RANK_LEAF);

Test(lock, taking_locks_against_their_rank_is_fatal, .signal = SIGABRT, .disabled = !RAPIDAN_CHECKED,
     .init = cr_redirect_stderr) {
    LOCKED_SCOPE(&inner);
    LOCKED_SCOPE(&outer);
}

Test(lock, a_scope_releases_its_lock) {
    {
        LOCKED_SCOPE(&outer);
        LOCKED_SCOPE(&inner);
        cr_assert_not(lock_try_acquire(&outer));
        cr_assert_eq(lock_any_held(), RAPIDAN_CHECKED);
    }
    cr_assert_not(lock_any_held());
    cr_assert(lock_try_acquire(&outer));
    lock_release(&outer);
}

Test(lock, a_wait_gives_up_only_after_its_deadline, .timeout = 30) {
    Condition never = {0};
    int64_t deadline_ns = clock_now_ns() + 5 * NS_PER_MS;
    LOCKED_SCOPE(&outer);
    while (condition_wait_until(&never, &outer, deadline_ns)) continue;
    cr_assert_geq(clock_now_ns(), deadline_ns);
    cr_assert_not(condition_wait_until(&never, &outer, INT64_MIN));
}

Test(futex, a_wait_that_the_kernel_refuses_or_ends_keeps_errno, .timeout = 20) {
    AtomicU32 word = {1};
    errno = ENOENT;
    bool saw_other_value = futex_wait(&word, 0, NO_DEADLINE), timed_out = !futex_wait(&word, 1, clock_now_ns());
    int errno_after = errno;
    cr_assert(saw_other_value && timed_out);
    cr_assert_eq(errno_after, ENOENT);
}
