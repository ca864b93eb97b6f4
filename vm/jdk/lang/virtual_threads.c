// The natives of continuations, virtual threads and scoped values.
#include "vm/jdk/builtins.h"
#include "vm/runtime/continuations/continuation.h"
#include "vm/runtime/continuations/virtual_thread.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/frames/stack_walk.h"
#include "vm/runtime/library/intrinsics.h"
#include "vm/runtime/objects/object.h"

#define THREAD "java/lang/Thread"
#define VIRTUAL_THREAD "java/lang/VirtualThread"
#define CONTINUATION "jdk/internal/vm/Continuation"

static Value enter(JavaThread *thread, Value *arguments) {
    continuation_enter(thread, arguments[1].as_int, arguments[2].as_int);
    return NO_VALUE;
}

// Returns only if it cannot yield. The library then parks the carrier, which also serves if the heap is full.
static Value yield(JavaThread *thread, Value *arguments) {
    Ref saved = continuation_try_save(thread, NULL);
    if (!ref_is_null(saved)) continuation_leave(thread, saved);
    return int_value((int32_t)(continuation_pinning(thread, thread->mount) ?: PINNED_BY_NATIVE));
}

static Value is_pinned(JavaThread *thread, Value *arguments) {
    return int_value((int32_t)continuation_pinning(thread, mount_with_scope(thread, value_ref(arguments[0]))));
}

static Value pin(JavaThread *thread, Value *arguments) {
    if (thread->mount) thread->mount->pin_count++;
    return NO_VALUE;
}

static Value unpin(JavaThread *thread, Value *arguments) {
    if (thread->mount && !thread->mount->pin_count) throw_new(thread, "IllegalStateException", "Not pinned");
    if (thread->mount && !has_exception(thread)) thread->mount->pin_count--;
    return NO_VALUE;
}

static Value carrier(JavaThread *thread, Value *arguments) { return (Value){.as_root = thread->object}; }

static Value set_current(JavaThread *thread, Value *arguments) {
    thread->current = arguments[1].as_root;
    return NO_VALUE;
}

static Value take_unblocked(JavaThread *thread, Value *arguments) {
    return ref_value(virtual_threads_take_unblocked(thread));
}

static Value cache(JavaThread *thread, Value *arguments) { return (Value){.as_root = thread->scoped_value_cache}; }

static Value set_cache(JavaThread *thread, Value *arguments) {
    thread->scoped_value_cache = arguments[0].as_root;
    return NO_VALUE;
}

// The library asks after a stack overflow. Each runWith() keeps its first parameter live for this.
static Value find_bindings(JavaThread *thread, Value *arguments) {
    JavaFrame frame;
    for (StackWalk walk = stack_walk_start(thread); stack_walk_next(&walk, &frame);)
        if (frame.method->intrinsic == INTRINSIC_RUN_WITH_BINDINGS ||
            frame.method->intrinsic == INTRINSIC_RUN_WITH_SNAPSHOT)
            return ref_value(stack_walk_read_local(&walk, frame, 1));
    return NO_VALUE;
}

const BuiltinRow virtual_thread_builtins[] = {
    {CONTINUATION, "registerNatives", builtin_nothing},
    {CONTINUATION, "enterSpecial", enter},
    {CONTINUATION, "doYield", yield},
    {CONTINUATION, "isPinned0", is_pinned},
    {CONTINUATION, "pin", pin},
    {CONTINUATION, "unpin", unpin},
    {THREAD, "currentCarrierThread", carrier},
    {THREAD, "setCurrentThread", set_current},
    {THREAD, "scopedValueCache", cache},
    {THREAD, "setScopedValueCache", set_cache},
    {THREAD, "findScopedValueBindings", find_bindings},
    {THREAD, "ensureMaterializedForStackWalk", builtin_nothing}, // Being passed to a native method is enough.
    {VIRTUAL_THREAD, "registerNatives", builtin_nothing},
    {VIRTUAL_THREAD, "takeVirtualThreadListToUnblock", take_unblocked},
    // These tell a debugger and the flight recorder.
    {VIRTUAL_THREAD, "notifyJvmtiStart", builtin_nothing},
    {VIRTUAL_THREAD, "notifyJvmtiEnd", builtin_nothing},
    {VIRTUAL_THREAD, "notifyJvmtiMount", builtin_nothing},
    {VIRTUAL_THREAD, "notifyJvmtiUnmount", builtin_nothing},
    {VIRTUAL_THREAD, "notifyJvmtiHideFrames", builtin_nothing},
    {VIRTUAL_THREAD, "notifyJvmtiDisableSuspend", builtin_nothing},
    {VIRTUAL_THREAD, "postPinnedEvent", builtin_nothing},
    {0},
};
