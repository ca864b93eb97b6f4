#include "vm/runtime/threads/stacks.h"

#include "support/memory.h"
#include "vm/runtime/frames/frame.h"
#include "vm/runtime/frames/stack_walk.h"
#include "vm/runtime/options/options.h"

#include <pthread.h>
#include <unistd.h>

enum {
    // An interpreter frame here is larger than HotSpot's, and a given -Xss should allow the same depth. Each run of
    // compiled frames has a Frame too, but takes more than twice as much of the native stack.
    INTERPRETED_FACTOR = 2,
    MIXED_FACTOR = 3,
    INTERPRETED_FRACTION = 4, // Of the native stack. It is for class loading and native methods, deep in a recursion.
    STEP_BYTES = 16 * KB,
    SLACK_SLOTS = 512,          // Accessible past the limit, for a Frame and any arguments.
    CRITICAL_BYTES = 16 * KB,   // What a critical section may take past the limit of either stack,
    CRITICAL_SEARCH_DEPTH = 64, // and how many calls deep it may be.
};

static size_t stack_factor(void) { return options.use_compiler ? MIXED_FACTOR : INTERPRETED_FACTOR; }
static size_t bytes_between(const void *low, const void *high) {
    return (size_t)((const char *)high - (const char *)low);
}

static size_t bytes_to_commit(const JavaThread *thread, const Value *end) {
    size_t wanted_bytes = bytes_between(thread->stack_base, end + SLACK_SLOTS);
    return MIN(align_up(wanted_bytes + wanted_bytes / 2, STEP_BYTES),
               bytes_between(thread->stack_base, thread->stack_end));
}

static void note_committed(JavaThread *thread, size_t size_bytes) {
    Value *limit = thread->stack_base + size_bytes / sizeof(Value) - SLACK_SLOTS;
    thread->stack_limit = MIN(MAX(limit, thread->stack_limit), thread->stack_overflow_limit);
}

static bool try_commit(JavaThread *thread, const Value *end) {
    size_t size_bytes = bytes_to_commit(thread, end);
    if (!memory_try_commit(thread->stack_base, size_bytes)) return false;
    note_committed(thread, size_bytes);
    return true;
}

bool stacks_try_reserve(JavaThread *thread, size_t stack_bytes) {
    size_t slot_count = align_up(stack_factor() * stack_bytes, 4 * KB) / sizeof(Value);
    size_t total_bytes = (slot_count + JAVA_STACK_RESERVE_SLOTS) * sizeof(Value) + MAX_LOCAL_HANDLES * sizeof(Root);
    Value *stack = memory_try_reserve_inaccessible(total_bytes);
    if (!stack) return false;
    thread->stack_base = thread->stack_limit = stack;
    thread->stack_overflow_limit = stack + slot_count;
    thread->stack_end = thread->stack_overflow_limit + JAVA_STACK_RESERVE_SLOTS;
    thread->handles_base = thread->handles_top = (Root *)thread->stack_end;
    thread->handles_limit = thread->handles_base + STEP_BYTES / sizeof(Root);
    if (try_commit(thread, stack) && memory_try_commit(thread->handles_base, STEP_BYTES)) return true;
    stacks_release(thread);
    return false;
}

void stacks_release(JavaThread *thread) {
    memory_unreserve(thread->stack_base, bytes_between(thread->stack_base, thread->handles_base + MAX_LOCAL_HANDLES));
}

// The C library needs memory for its answer, and for a process's first thread a descriptor and /proc as well. With no
// answer, the stack is taken to start here, and to have the size that was asked for.
void stacks_measure_native(JavaThread *thread) {
    size_t asked_bytes = bytes_between(thread->stack_base, thread->stack_overflow_limit) / stack_factor();
    size_t size_bytes = asked_bytes;
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    void *bottom = (void *)(here - size_bytes);
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &bottom, &size_bytes);
        pthread_attr_destroy(&attributes);
    }
    thread->native_stack_top = (uintptr_t)bottom + size_bytes;
    thread->native_stack_bottom = (uintptr_t)bottom;
    // The first thread's stack grows on demand, under `ulimit -s unlimited` until the process has no memory left.
    if (thread->os_id == getpid())
        thread->native_stack_bottom = MAX((uintptr_t)bottom, here - asked_bytes - NATIVE_STACK_RESERVE_BYTES);
    size_bytes = thread->native_stack_top - thread->native_stack_bottom;
    size_t reserve_bytes = MIN(NATIVE_STACK_RESERVE_BYTES, size_bytes / 2);
    thread->native_stack_limit = thread->native_stack_bottom + reserve_bytes;
    thread->compiled_stack_limit =
        thread->native_stack_limit + MIN(size_bytes - reserve_bytes, asked_bytes) / INTERPRETED_FRACTION;
}

// The library marks the methods of its locks that must not be cut short: they would leave a lock held (JEP 270).
static bool is_in_critical_section(JavaThread *thread) {
    StackWalk walk = stack_walk_start(thread);
    JavaFrame frame;
    for (int depth = 0; depth < CRITICAL_SEARCH_DEPTH && stack_walk_next(&walk, &frame); depth++)
        if (frame.method->traits & TRAIT_RESERVED_STACK) return true;
    return false;
}

bool stacks_try_extend(JavaThread *thread, Frame *top_frame, const Value *end) {
    thread->top_frame = top_frame;
    bool is_allowed =
        end <= thread->stack_overflow_limit ||
        (bytes_between(thread->stack_overflow_limit, end) <= CRITICAL_BYTES && is_in_critical_section(thread));
    return is_allowed && try_commit(thread, end);
}

void stacks_extend(JavaThread *thread, const Value *end) {
    CHECK(end + SLACK_SLOTS <= thread->stack_end, "a frame passes the stack's reserve by %td slots",
          end - thread->stack_end);
    size_t size_bytes = bytes_to_commit(thread, end);
    memory_commit(thread->stack_base, size_bytes);
    note_committed(thread, size_bytes);
}

void stacks_extend_handles(JavaThread *thread) {
    CHECK(thread->handles_limit < thread->handles_base + MAX_LOCAL_HANDLES,
          "a thread holds more than %d local references", MAX_LOCAL_HANDLES);
    memory_commit(thread->handles_limit, STEP_BYTES);
    thread->handles_limit += STEP_BYTES / sizeof(Root);
}

bool stacks_find_room(JavaThread *thread) {
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if (here < thread->native_stack_limit &&
        (here + CRITICAL_BYTES < thread->native_stack_limit || !is_in_critical_section(thread)))
        return false;
    return stack_top(thread) <= thread->stack_limit || stacks_try_extend(thread, thread->top_frame, stack_top(thread));
}
