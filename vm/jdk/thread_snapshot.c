#include "vm/jdk/thread_snapshot.h"

#include "classloading/bytecodes.h"
#include "classloading/cld.h"
#include "vm/jdk/results.h"
#include "vm/runtime/backtrace.h"
#include "vm/runtime/monitor.h"
#include "vm/runtime/options.h"
#include "vm/runtime/safepoint.h"
#include "vm/runtime/threads.h"

// Compilers guard a synchronized block by a handler that starts by unlocking: at most a store and a load come first.
static bool handler_unlocks(const Method *method, unsigned bci) {
    for (int seen = 0; seen < 3 && bci < method->code_length; seen++, bci += instruction_length(method->code, bci))
        if (method->code[bci] == OP_MONITOREXIT) return true;
    return false;
}

// A held lock does not record its frame, which would slow every lock for the sake of a dump.
static size_t locks_taken_by(JavaFrame frame) {
    const Method *method = frame.method;
    size_t count = method->access & ACC_SYNCHRONIZED ? 1 : 0;
    for (const ExceptionHandler *row = method->handlers; row < method->handlers + method->handler_count; row++)
        count += row->start_bci <= frame.bci && frame.bci < row->end_bci && handler_unlocks(method, row->handler_bci);
    return count;
}

typedef struct {
    ThreadSnapshot *snapshot;
    size_t max_depth;
    const JavaThread *asker;
} Capture;

static void add_frame(ThreadSnapshot *snapshot, JavaFrame frame) {
    const Class *holder = frame.method->holder;
    VECTOR_PUSH(&snapshot->frames, frame);
    if (!holder->cld->is_permanent) VECTOR_PUSH(&snapshot->mirrors, strong_handle_new(class_mirror(holder)));
}

// Pairs locks with frames from the oldest up: the newest frame may still be waiting for its own.
static void capture_stack(JavaThread *target, ThreadSnapshot *snapshot, size_t max_depth) {
    VECTOR(int32_t) depths = {0};
    JavaFrame frame;
    for (StackWalk walk = stack_walk_start(target); stack_walk_next(&walk, &frame);) {
        bool is_shown = !(frame.method->traits & TRAIT_HIDDEN) && snapshot->frames.count < max_depth;
        for (size_t count = locks_taken_by(frame); count > 0; count--)
            VECTOR_PUSH(&depths, is_shown ? (int32_t)snapshot->frames.count : UNKNOWN_DEPTH);
        if (is_shown) add_frame(snapshot, frame);
    }
    for (size_t older = (size_t)(target->locks_top - target->locks_base); older-- > 0;) {
        int32_t depth = older < depths.count ? depths.items[depths.count - 1 - older] : UNKNOWN_DEPTH;
        Slot *object = strong_handle_new(root_get(target->locks_base[older].object));
        VECTOR_PUSH(&snapshot->monitors, (LockedMonitor){object, depth});
    }
    VECTOR_FREE(&depths);
}

static bool runs_native_code(JavaThread *target) {
    JavaFrame frame;
    StackWalk walk = stack_walk_start(target);
    return stack_walk_next(&walk, &frame) && method_is_native(frame.method);
}

static void capture(JavaThread *target, void *context) {
    const Capture *request = context;
    ThreadSnapshot *snapshot = request->snapshot;
    Ref object = thread_object(target);
    snapshot->status = FIELD(int32_t, object, known.Thread_threadStatus);
    snapshot->is_in_native =
        snapshot->status == THREAD_RUNNABLE && target != request->asker && runs_native_code(target);
    snapshot->os_id = target->os_id;
    snapshot->blocked_count = target->blocked_count;
    snapshot->waited_count = target->waited_count;
    Ref awaited =
        snapshot_is_parked(snapshot) ? get_ref(object, known.Thread_parkBlocker) : root_get(target->awaited_object);
    if (!ref_is_null(awaited)) snapshot->awaited = strong_handle_new(awaited);
    capture_stack(target, snapshot, request->max_depth);
}

// A thread that has been started but has not yet run is alive, with an empty stack.
static bool take(JavaThread *thread, Handle object, size_t max_depth, ThreadSnapshot *snapshot) {
    *snapshot = (ThreadSnapshot){.status = THREAD_RUNNABLE};
    bool was_running = thread_inspect(thread, object, capture, &(Capture){snapshot, max_depth, thread});
    if (!was_running && !FIELD(int64_t, deref(object), known.Thread_eetop)) return false;
    snapshot->object = strong_handle_new(deref(object));
    snapshot->id = FIELD(int64_t, deref(object), known.Thread_tid);
    return true;
}

static void snapshot_free(ThreadSnapshot *snapshot) {
    strong_handle_release(snapshot->object);
    if (snapshot->awaited) strong_handle_release(snapshot->awaited);
    while (snapshot->monitors.count) strong_handle_release(VECTOR_POP(&snapshot->monitors).object);
    while (snapshot->mirrors.count) strong_handle_release(VECTOR_POP(&snapshot->mirrors));
    VECTOR_FREE(&snapshot->frames);
    VECTOR_FREE(&snapshot->monitors);
    VECTOR_FREE(&snapshot->mirrors);
}

void snapshots_free(Snapshots *snapshots) {
    for (size_t i = 0; i < snapshots->count; i++) snapshot_free(&snapshots->items[i]);
    VECTOR_FREE(snapshots);
}

bool snapshot_awaits(const ThreadSnapshot *snapshot, Ref object) {
    return snapshot->awaited && ref_same(gc_load(snapshot->awaited), object);
}

static Ref exclusive_owner(Ref blocker) {
    bool can_be_owned = known.Synchronizer && class_is_subtype(object_class(blocker), known.Synchronizer);
    return can_be_owned ? get_ref(blocker, known.Synchronizer_exclusiveOwnerThread) : NULL_REF;
}

static bool owns_what_is_awaited(const ThreadSnapshot *candidate, const ThreadSnapshot *waiter) {
    Ref awaited = gc_load(waiter->awaited);
    if (snapshot_is_parked(waiter)) return ref_same(exclusive_owner(awaited), gc_load(candidate->object));
    for (size_t i = 0; i < candidate->monitors.count; i++)
        if (ref_same(gc_load(candidate->monitors.items[i].object), awaited))
            return snapshot_is_parked(candidate) || !snapshot_awaits(candidate, awaited);
    return false;
}

static void find_owner(ThreadSnapshot *waiter, const Snapshots *all) {
    if (!waiter->awaited) return;
    // Idle threads, of which there may be thousands, wait for something that nobody owns.
    Ref awaited = gc_load(waiter->awaited);
    if (snapshot_is_parked(waiter) ? ref_is_null(exclusive_owner(awaited))
                                   : !(u32_load(object_status(awaited)) & STATUS_LOCKED))
        return;
    for (size_t i = 0; i < all->count && !waiter->owner; i++)
        if (owns_what_is_awaited(&all->items[i], waiter)) waiter->owner = &all->items[i];
}

typedef struct {
    JavaThread *thread;
    size_t max_depth;
    Snapshots snapshots;
} Census;

static void take_all(void *context) {
    Census *census = context;
    JavaThread *thread = census->thread;
    HANDLE_SCOPE(thread);
    HandleMark list = handle_mark(thread);
    threads_push_handles(thread);
    for (size_t i = 0; i < list_length(list); i++) {
        ThreadSnapshot snapshot;
        if (take(thread, (Handle){&list.top[i]}, census->max_depth, &snapshot))
            VECTOR_PUSH(&census->snapshots, snapshot);
    }
    for (size_t i = 0; i < census->snapshots.count; i++) find_owner(&census->snapshots.items[i], &census->snapshots);
}

Snapshots snapshots_take(JavaThread *thread, size_t max_depth) {
    Census census = {.thread = thread, .max_depth = max_depth};
    safepoint_run("ThreadDump", take_all, &census);
    return census.snapshots;
}

size_t snapshots_find_deadlocks(Snapshots *snapshots, bool counts_synchronizers) {
    size_t found = 0;
    for (ThreadSnapshot *start = snapshots->items; start < snapshots->items + snapshots->count; start++) {
        const ThreadSnapshot *waiter = start;
        // A chain that runs into some other circle ends when it is longer than any circle can be.
        for (size_t length = 0; waiter && length < snapshots->count && !start->is_deadlocked; length++) {
            waiter = counts_synchronizers || !snapshot_is_parked(waiter) ? waiter->owner : NULL;
            start->is_deadlocked = waiter == start;
        }
        found += start->is_deadlocked;
    }
    return found;
}

Ref snapshot_stack_trace(JavaThread *thread, const ThreadSnapshot *snapshot) {
    HandleMark list = handle_mark(thread);
    for (size_t i = 0; i < snapshot->frames.count && !has_exception(thread); i++) {
        Handle element = result_new(thread, KNOWN(thread, StackTraceElement));
        if (!handle_is_null(element)) trace_element_fill(thread, element, snapshot->frames.items[i]);
    }
    return list_to_array(list, has_exception(thread) ? NULL : KNOWN(thread, StackTraceElement));
}

Ref thread_stack_trace(JavaThread *thread, Ref object) {
    HANDLE_SCOPE(thread);
    ThreadSnapshot snapshot;
    size_t max_depth = options.max_trace_depth ? options.max_trace_depth : SIZE_MAX;
    if (!take(thread, handle_new(thread, object), max_depth, &snapshot)) return NULL_REF;
    Ref trace = snapshot_stack_trace(thread, &snapshot);
    snapshot_free(&snapshot);
    return trace;
}
