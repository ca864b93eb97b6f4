#include "vm/runtime/threads/thread.h"

#include "support/clock.h"
#include "support/memory.h"
#include "vm/runtime/frames/stack_walk.h"
#include "vm/runtime/host.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/options/options.h"
#include "vm/runtime/threads/stacks.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_LOCK_CAPACITY = 16 };

static Lock spare_lock = LOCK_INITIALIZER(RANK_LEAF);
static JavaThread *spare_threads;
static AtomicU32 last_hash_seed;

static JavaThread *take_record(void) {
    LOCKED_SCOPE(&spare_lock);
    JavaThread *thread = spare_threads;
    if (!thread) return NEW(JavaThread);
    spare_threads = thread->next;
    return memset(thread, 0, sizeof *thread);
}

static void return_record(JavaThread *thread) {
    LOCKED_SCOPE(&spare_lock);
    thread->next = spare_threads;
    spare_threads = thread;
}

JavaThread *thread_new(size_t stack_bytes) {
    if (!memory_has_room(0)) return NULL;
    JavaThread *thread = take_record();
    if (!stacks_try_reserve(thread, stack_bytes)) {
        return_record(thread);
        return NULL;
    }
    thread->locks_base = thread->locks_top = NEW_ARRAY(HeldLock, FIRST_LOCK_CAPACITY);
    thread->locks_end = thread->locks_base + FIRST_LOCK_CAPACITY;
    thread->self = thread;
    thread->hash_seed = (u32_add_acq_rel(&last_hash_seed, 1) + 1) * 0x9e3779b9U;
    return thread;
}

void thread_delete(JavaThread *thread) {
    stacks_release(thread);
    free(thread->locks_base);
    VECTOR_FREE(&thread->saved_words);
    return_record(thread);
}

void thread_attach(JavaThread *thread) {
    thread->os_id = gettid();
    stacks_measure_native(thread);
    host_thread_attaching(thread);
    gc_thread_attach(&thread->gc);
}

JavaThread *thread_attach_bare(void) {
    JavaThread *thread = thread_new(options.thread_stack_bytes);
    if (thread) thread_attach(thread);
    return thread;
}

void thread_detach_bare(JavaThread *thread) {
    gc_thread_detach(&thread->gc);
    host_thread_detaching(thread);
    thread_delete(thread);
}

static void update_delays(Delays *delays, bool is_delayed) {
    if (is_delayed == (delays->since_ns != 0)) return;
    int64_t now_ns = clock_now_ns();
    if (is_delayed)
        delays->count++;
    else
        delays->total_ns += now_ns - delays->since_ns;
    delays->since_ns = is_delayed ? now_ns : 0;
}

void thread_count_delays(JavaThread *thread, ThreadStatus new_status) {
    update_delays(&thread->blocked, new_status == THREAD_BLOCKED);
    update_delays(&thread->waited, new_status != THREAD_BLOCKED && new_status != THREAD_RUNNABLE);
}

Ref thread_fields(Ref object) { return known.Thread_holder ? get_ref(object, known.Thread_holder) : object; }

void thread_object_set_status(Ref object, ThreadStatus status) {
    Ref fields = thread_fields(object);
    if (!ref_is_null(fields)) u32_store_release(ref_data(fields, known.Thread_threadStatus), status);
}

void thread_set_status(JavaThread *thread, ThreadStatus status) {
    thread_count_delays(thread, status);
    Ref object = thread_object(thread);
    if (!ref_is_null(object)) thread_object_set_status(object, status);
}

void thread_visit_roots(JavaThread *thread, RootVisitor *visitor) {
    visitor->visit_root(visitor, &thread->object);
    visitor->visit_root(visitor, &thread->current);
    visitor->visit_root(visitor, &thread->scoped_value_cache);
    visitor->visit_root(visitor, &thread->pending_exception);
    visitor->visit_root(visitor, &thread->awaited_object);
    for (Root *handle = thread->handles_base; handle < thread->handles_top; handle++)
        visitor->visit_root(visitor, handle);
    for (HeldLock *lock = thread->locks_base; lock < thread->locks_top; lock++)
        visitor->visit_root(visitor, &lock->object);
    stack_visit_roots(thread, visitor);
}
