#include "vm/runtime/threads/parking.h"

#include "support/clock.h"
#include "support/futex.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/library/known.h"

enum { IS_ASLEEP = 16 }; // Beside the reasons: a waker must make the system call.

static unsigned take_reasons(JavaThread *thread, unsigned reasons) {
    for (;;) {
        uint32_t seen = u32_load(&thread->wakeups);
        if (!(seen & reasons)) return 0;
        if (u32_try_cas_acq_rel(&thread->wakeups, seen, seen & ~(reasons | IS_ASLEEP))) return seen & reasons;
    }
}

// False once the deadline has passed.
static bool sleep_unless(JavaThread *thread, unsigned reasons, int64_t deadline_ns) {
    uint32_t seen = u32_load(&thread->wakeups);
    if (seen & reasons || !u32_try_cas_acq_rel(&thread->wakeups, seen, seen | IS_ASLEEP)) return true;
    return futex_wait(&thread->wakeups, seen | IS_ASLEEP, deadline_ns);
}

unsigned thread_await(JavaThread *thread, unsigned reasons, int64_t deadline_ns) {
    BLOCKED_SCOPE(thread_mutator(thread));
    for (;;) {
        unsigned taken = take_reasons(thread, reasons);
        if (taken || !sleep_unless(thread, reasons, deadline_ns)) return taken;
    }
}

void thread_wake(JavaThread *target, unsigned reason) {
    uint32_t seen = u32_load(&target->wakeups);
    while (!u32_try_cas_acq_rel(&target->wakeups, seen, (seen | reason) & ~IS_ASLEEP))
        seen = u32_load(&target->wakeups);
    if (seen & IS_ASLEEP) futex_wake_all(&target->wakeups);
}

static AtomicByte *interrupt_flag(JavaThread *thread) {
    return ref_data(thread_object(thread), known.Thread_interrupted);
}

bool thread_is_interrupted(JavaThread *thread) { return byte_load_acquire(interrupt_flag(thread)); }

bool thread_take_interrupt(JavaThread *thread) {
    return thread_is_interrupted(thread) && byte_exchange_acq_rel(interrupt_flag(thread), false);
}

static int64_t deadline_after(int64_t amount, int64_t unit_ns) {
    const int64_t latest_ns = NO_DEADLINE - 1; // However long, the wait is a timed one, and the thread's state says so.
    int64_t deadline_ns = 0;
    if (__builtin_mul_overflow(amount, unit_ns, &deadline_ns)) return latest_ns;
    return __builtin_add_overflow(deadline_ns, clock_now_ns(), &deadline_ns) ? latest_ns : MIN(deadline_ns, latest_ns);
}

int64_t deadline_after_ms(int64_t milliseconds) { return deadline_after(milliseconds, NS_PER_MS); }

// WAKE_INTERRUPT may be left from an interrupt that Java has since cleared, so the flag decides.
static void await_or_interrupt(JavaThread *thread, unsigned reasons, int64_t deadline_ns, ThreadStatus status) {
    thread_set_status(thread, status);
    while (!thread_is_interrupted(thread))
        if (thread_await(thread, reasons | WAKE_INTERRUPT, deadline_ns) != WAKE_INTERRUPT) break;
    thread_set_status(thread, THREAD_RUNNABLE);
}

void thread_sleep(JavaThread *thread, int64_t amount, int64_t unit_ns) {
    if (amount < 0) {
        throw_new(thread, "IllegalArgumentException", "timeout value is negative");
        return;
    }
    await_or_interrupt(thread, 0, deadline_after(amount, unit_ns), THREAD_SLEEPING);
    if (thread_take_interrupt(thread)) throw_new(thread, "InterruptedException", "sleep interrupted");
}

void thread_park(JavaThread *thread, bool is_absolute, int64_t time) {
    if (take_reasons(thread, WAKE_PERMIT) || time < 0 || (is_absolute && time == 0)) return;
    if (time == 0) {
        await_or_interrupt(thread, WAKE_PERMIT, NO_DEADLINE, THREAD_PARKED);
        return;
    }
    int64_t deadline_ns =
        is_absolute ? deadline_on_wall_clock(MIN(time, INT64_MAX / NS_PER_MS) * NS_PER_MS) : deadline_after(time, 1);
    await_or_interrupt(thread, WAKE_PERMIT, deadline_ns, THREAD_TIMED_PARKED);
}
