#include "vm/runtime/thread.h"

#include "support/clock.h"
#include "support/memory.h"
#include "vm/runtime/host.h"
#include "vm/runtime/known.h"
#include "vm/runtime/object.h"
#include "vm/runtime/options.h"
#include "vm/runtime/stack_walk.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_LOCAL_HANDLES = 1 << 22,
    FIRST_LOCK_CAPACITY = 16,
    // An interpreter frame here is larger than HotSpot's, and a given -Xss should allow the same depth.
    JAVA_STACK_FACTOR = 2,
};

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

// The interpreter's stack and the handles share one reservation, of which only the touched pages cost memory.
JavaThread *thread_new(size_t stack_bytes) {
    if (!memory_has_room(0)) return NULL;
    size_t stack_slots = JAVA_STACK_FACTOR * stack_bytes / sizeof(Value) + JAVA_STACK_RESERVE_SLOTS;
    Value *stack = memory_try_reserve(stack_slots * sizeof(Value) + MAX_LOCAL_HANDLES * sizeof(Root));
    if (!stack) return NULL;

    JavaThread *thread = take_record();
    thread->stack_base = stack;
    thread->stack_end = stack + stack_slots;
    thread->stack_limit = thread->stack_end - JAVA_STACK_RESERVE_SLOTS;
    thread->handles_base = thread->handles_top = (Root *)thread->stack_end;
    thread->handles_end = thread->handles_base + MAX_LOCAL_HANDLES;
    thread->locks_base = thread->locks_top = NEW_ARRAY(HeldLock, FIRST_LOCK_CAPACITY);
    thread->locks_end = thread->locks_base + FIRST_LOCK_CAPACITY;
    thread->hash_seed = (u32_add_acq_rel(&last_hash_seed, 1) + 1) * 0x9e3779b9U;
    return thread;
}

void thread_delete(JavaThread *thread) {
    memory_unreserve(thread->stack_base, (size_t)((char *)thread->handles_end - (char *)thread->stack_base));
    free(thread->locks_base);
    LOCKED_SCOPE(&spare_lock);
    thread->next = spare_threads;
    spare_threads = thread;
}

// The C library needs memory for its answer, and for a process's first thread a descriptor and /proc as well. With no
// answer, the stack is taken to start here, and to have the size that was asked for.
static void measure_native_stack(JavaThread *thread) {
    size_t size_bytes = (size_t)(thread->stack_limit - thread->stack_base) * sizeof(Value) / JAVA_STACK_FACTOR;
    void *bottom = (char *)__builtin_frame_address(0) - size_bytes;
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &bottom, &size_bytes);
        pthread_attr_destroy(&attributes);
    }
    thread->native_stack_bottom = (uintptr_t)bottom;
    thread->native_stack_top = (uintptr_t)bottom + size_bytes;
    thread->native_stack_limit = (uintptr_t)bottom + MIN(NATIVE_STACK_RESERVE_BYTES, size_bytes / 2);
}

void thread_attach(JavaThread *thread) {
    thread->os_id = gettid();
    measure_native_stack(thread);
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

void thread_set_status(JavaThread *thread, ThreadStatus status) {
    thread_count_delays(thread, status);
    Ref object = thread_object(thread);
    if (!ref_is_null(object)) u32_store_release(ref_data(object, known.Thread_threadStatus), status);
}

void thread_visit_roots(JavaThread *thread, RootVisitor *visitor) {
    visitor->visit_root(visitor, &thread->object);
    visitor->visit_root(visitor, &thread->pending_exception);
    visitor->visit_root(visitor, &thread->awaited_object);
    for (Root *handle = thread->handles_base; handle < thread->handles_top; handle++)
        visitor->visit_root(visitor, handle);
    for (HeldLock *lock = thread->locks_base; lock < thread->locks_top; lock++)
        visitor->visit_root(visitor, &lock->object);
    stack_visit_roots(thread, visitor);
}
