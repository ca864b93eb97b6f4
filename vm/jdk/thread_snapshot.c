#include "vm/jdk/thread_snapshot.h"

#include "classloading/cld.h"
#include "support/clock.h"
#include "vm/jdk/lock_owners.h"
#include "vm/jdk/results.h"
#include "vm/runtime/backtrace.h"
#include "vm/runtime/frame_locks.h"
#include "vm/runtime/safepoint.h"
#include "vm/runtime/threads.h"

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
    for (StackWalk walk = stack_walk_start(target); max_depth > 0 && stack_walk_next(&walk, &frame);) {
        bool is_shown = !(frame.method->traits & TRAIT_HIDDEN) && snapshot->frames.count < max_depth;
        for (size_t count = locks_taken_at(frame.method, frame.bci); count > 0; count--)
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

static DelayTotals totals_so_far(Delays delays) {
    return (DelayTotals){delays.count, delays.total_ns + (delays.since_ns ? clock_now_ns() - delays.since_ns : 0)};
}

static void capture(JavaThread *target, void *context) {
    const Capture *request = context;
    ThreadSnapshot *snapshot = request->snapshot;
    Ref object = thread_object(target);
    snapshot->status = FIELD(int32_t, object, known.Thread_threadStatus);
    snapshot->is_in_native =
        snapshot->status == THREAD_RUNNABLE && target != request->asker && stack_top_is_native(target);
    snapshot->os_id = target->os_id;
    snapshot->is_suspended = target->is_suspended;
    snapshot->blocked = totals_so_far(target->blocked);
    snapshot->waited = totals_so_far(target->waited);
    Ref awaited =
        snapshot_is_parked(snapshot) ? get_ref(object, known.Thread_parkBlocker) : root_get(target->awaited_object);
    if (!ref_is_null(awaited)) snapshot->awaited = strong_handle_new(awaited);
    capture_stack(target, snapshot, request->max_depth);
}

// A thread that has been started but has not yet run is alive, with an empty stack.
static void add_if_alive(JavaThread *thread, Handle object, size_t max_depth, Snapshots *snapshots) {
    ThreadSnapshot snapshot = {.status = THREAD_RUNNABLE, .id = FIELD(int64_t, deref(object), known.Thread_tid)};
    bool was_running = thread_inspect(thread, object, capture, &(Capture){&snapshot, max_depth, thread});
    if (!was_running && !thread_is_alive(deref(object))) return;
    snapshot.object = strong_handle_new(deref(object));
    VECTOR_PUSH(snapshots, snapshot);
}

static void index_by_id(Snapshots *snapshots) {
    for (size_t i = 0; i < snapshots->count; i++)
        table_add(&snapshots->by_id, thread_id_hash(snapshots->items[i].id), &snapshots->items[i]);
}

static bool has_id(const void *snapshot, const void *id) {
    return ((const ThreadSnapshot *)snapshot)->id == *(const int64_t *)id;
}

ThreadSnapshot *snapshots_find(const Snapshots *snapshots, int64_t id) {
    return table_find(&snapshots->by_id, thread_id_hash(id), has_id, &id);
}

typedef struct {
    JavaThread *thread;
    size_t max_depth;
    const int64_t *only_id; // NULL if all stacks are wanted.
    Snapshots snapshots;
} Census;

static void take_all(void *context) {
    Census *census = context;
    JavaThread *thread = census->thread;
    HANDLE_SCOPE(thread);
    HandleMark list = handle_mark(thread);
    threads_push_handles(thread);
    for (size_t i = 0; i < list_length(list); i++) {
        Handle object = {&list.top[i]};
        bool wants_stack = !census->only_id || *census->only_id == FIELD(int64_t, deref(object), known.Thread_tid);
        add_if_alive(thread, object, wants_stack ? census->max_depth : 0, &census->snapshots);
    }
    index_by_id(&census->snapshots);
    snapshots_find_owners(thread, &census->snapshots);
}

static Snapshots take_census(Census census) {
    safepoint_run("ThreadDump", take_all, &census);
    return census.snapshots;
}

Snapshots snapshots_take(JavaThread *thread, size_t max_depth) {
    return take_census((Census){.thread = thread, .max_depth = max_depth});
}

Snapshots snapshots_take_around(JavaThread *thread, int64_t id, size_t max_depth) {
    return take_census((Census){.thread = thread, .max_depth = max_depth, .only_id = &id});
}

Snapshots snapshots_take_one(JavaThread *thread, int64_t id, size_t max_depth) {
    HANDLE_SCOPE(thread);
    Snapshots snapshots = {0};
    Handle object = handle_new(thread, thread_with_id(id));
    if (!handle_is_null(object)) add_if_alive(thread, object, max_depth, &snapshots);
    index_by_id(&snapshots);
    return snapshots;
}

static void snapshot_free(ThreadSnapshot *snapshot) {
    strong_handle_release(snapshot->object);
    if (snapshot->awaited) strong_handle_release(snapshot->awaited);
    while (snapshot->monitors.count) strong_handle_release(VECTOR_POP(&snapshot->monitors).object);
    while (snapshot->mirrors.count) strong_handle_release(VECTOR_POP(&snapshot->mirrors));
    VECTOR_FREE(&snapshot->frames);
    VECTOR_FREE(&snapshot->monitors);
    VECTOR_FREE(&snapshot->mirrors);
    VECTOR_FREE(&snapshot->synchronizers);
}

void snapshots_free(Snapshots *snapshots) {
    for (size_t i = 0; i < snapshots->count; i++) snapshot_free(&snapshots->items[i]);
    VECTOR_FREE(snapshots);
    table_free(&snapshots->by_id);
}

bool snapshot_still_holds(const ThreadSnapshot *snapshot, const LockedMonitor *monitor) {
    return !snapshot->awaited || snapshot_is_parked(snapshot) ||
           !ref_same(gc_load(snapshot->awaited), gc_load(monitor->object));
}

Ref snapshot_stack_trace(JavaThread *thread, const ThreadSnapshot *snapshot) {
    HANDLE_SCOPE(thread);
    Handle trace = result_array_new(thread, KNOWN(thread, StackTraceElement), snapshot->frames.count);
    for (size_t i = 0; i < snapshot->frames.count && !has_exception(thread); i++) {
        HANDLE_SCOPE(thread);
        Handle element = result_new(thread, known.StackTraceElement);
        if (result_set_element(thread, trace, i, deref(element)))
            trace_element_fill(thread, element, snapshot->frames.items[i]);
    }
    return has_exception(thread) ? NULL_REF : deref(trace);
}
