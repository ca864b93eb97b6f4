#include "vm/runtime/threads/suspension.h"

#include "support/clock.h"
#include "vm/runtime/frames/stack_walk.h"
#include "vm/runtime/threads/parking.h"
#include "vm/runtime/threads/threads.h"

void thread_await_resumption(JavaThread *self) {
    self->awaits_resumption = true;
    while (self->is_suspended) thread_await(self, WAKE_RESUME, NO_DEADLINE);
    self->awaits_resumption = false;
}

static void mark_suspended(JavaThread *target, void *context) {
    target->is_suspended = true;
    mutator_alert(thread_mutator(target));
}

// Anywhere else, as in an allocation, it would run a few more bytecodes before it came to a poll.
static void see_if_settled(JavaThread *target, void *is_settled) {
    *(bool *)is_settled = !target->is_suspended || target->awaits_resumption ||
                          !ref_is_null(root_get(target->awaited_object)) || stack_top_is_native(target);
}

static void give_way(JavaThread *thread) { thread_await(thread, 0, deadline_after_ms(1)); }

void thread_suspend(JavaThread *thread, Handle object) {
    // One that has only just been started cannot be reached yet.
    while (!thread_inspect(thread, object, mark_suspended, NULL) && thread_is_alive(deref(object))) give_way(thread);
    bool is_settled = false;
    while (thread_inspect(thread, object, see_if_settled, &is_settled) && !is_settled) give_way(thread);
}

static void mark_resumed(JavaThread *target, void *context) {
    target->is_suspended = false;
    thread_wake(target, WAKE_RESUME);
}

void thread_resume(JavaThread *thread, Handle object) { thread_inspect(thread, object, mark_resumed, NULL); }
