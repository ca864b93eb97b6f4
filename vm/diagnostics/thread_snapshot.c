#include "vm/diagnostics/thread_snapshot.h"

#include "classloading/cld.h"
#include "gc/handles.h"
#include "support/clock.h"
#include "vm/diagnostics/lock_owners.h"
#include "vm/runtime/classes/mirror.h"
#include "vm/runtime/continuations/continuation.h"
#include "vm/runtime/continuations/virtual_thread.h"
#include "vm/runtime/frames/backtrace.h"
#include "vm/runtime/frames/frame_locks.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/results.h"
#include "vm/runtime/safepoint.h"
#include "vm/runtime/threads/threads.h"

typedef struct {
    ThreadSnapshot *snapshot;
    size_t max_depth;
    const JavaThread *asker;
} Capture;

static void add_frame(ThreadSnapshot *snapshot, JavaFrame frame) {
    const Class *holder = method_source(frame.method);
    VECTOR_PUSH(&snapshot->frames, frame);
    if (!holder->cld->is_permanent) VECTOR_PUSH(&snapshot->mirrors, strong_handle_new(class_mirror(holder)));
}

// Pairs locks with frames from the oldest up: the newest frame may still be waiting for its own.
static void capture_stack(ThreadSnapshot *snapshot, StackWalk walk, const HeldLock *locks, size_t lock_count,
                          size_t max_depth) {
    VECTOR(int32_t) depths = {0};
    for (JavaFrame frame; max_depth > 0 && stack_walk_next(&walk, &frame);) {
        bool is_shown = !(frame.method->traits & TRAIT_HIDDEN) && snapshot->frames.count < max_depth;
        for (size_t count = locks_taken_at(frame.method, frame.bci); count > 0; count--)
            VECTOR_PUSH(&depths, is_shown ? (int32_t)snapshot->frames.count : UNKNOWN_DEPTH);
        if (is_shown) add_frame(snapshot, frame);
    }
    for (size_t older = lock_count; older-- > 0;) {
        int32_t depth = older < depths.count ? depths.items[depths.count - 1 - older] : UNKNOWN_DEPTH;
        Slot *object = strong_handle_new(root_get(locks[older].object));
        VECTOR_PUSH(&snapshot->monitors, (LockedMonitor){object, depth});
    }
    VECTOR_FREE(&depths);
}

static DelayTotals totals_so_far(Delays delays) {
    return (DelayTotals){delays.count, delays.total_ns + (delays.since_ns ? clock_now_ns() - delays.since_ns : 0)};
}

static void capture_awaited(ThreadSnapshot *snapshot, Ref object, Root monitor) {
    Ref awaited = snapshot_is_parked(snapshot) ? get_ref(object, known.Thread_parkBlocker) : root_get(monitor);
    if (!ref_is_null(awaited)) snapshot->awaited = strong_handle_new(awaited);
}

static ThreadSnapshot snapshot_of_virtual(Ref object, ThreadStatus status) {
    return (ThreadSnapshot){
        .object = strong_handle_new(object), .id = FIELD(int64_t, object, known.Thread_tid), .status = status};
}

// The first lock that belongs to the virtual thread that it carries, and not to the carrier. NULL if there is none.
static const HeldLock *first_carried_lock(const JavaThread *carrier) {
    const Mount *mount = virtual_thread_mount(carrier);
    return mount && object_class(root_get(carrier->current)) == known.VirtualThread
               ? carrier->locks_base + mount->first_lock
               : NULL;
}

static ThreadSnapshot capture_carried(JavaThread *carrier, size_t max_depth) {
    Ref object = root_get(carrier->current);
    ThreadSnapshot snapshot =
        snapshot_of_virtual(object, FIELD(int32_t, thread_fields(thread_object(carrier)), known.Thread_threadStatus));
    const HeldLock *locks = first_carried_lock(carrier);
    capture_awaited(&snapshot, object, carrier->awaited_object);
    capture_stack(&snapshot, stack_walk_start(carrier), locks, (size_t)(carrier->locks_top - locks), max_depth);
    return snapshot;
}

static void capture(JavaThread *target, void *context) {
    const Capture *request = context;
    ThreadSnapshot *snapshot = request->snapshot;
    Ref object = thread_object(target);
    snapshot->status = FIELD(int32_t, thread_fields(object), known.Thread_threadStatus);
    snapshot->is_in_native =
        snapshot->status == THREAD_RUNNABLE && target != request->asker && stack_top_is_native(target);
    snapshot->os_id = target->os_id;
    snapshot->is_suspended = target->is_suspended;
    snapshot->blocked = totals_so_far(target->blocked);
    snapshot->waited = totals_so_far(target->waited);
    const HeldLock *carried_locks = first_carried_lock(target);
    if (carried_locks)
        *(snapshot->carried = NEW(ThreadSnapshot)) = capture_carried(target, request->max_depth);
    else
        capture_awaited(snapshot, object, target->awaited_object);
    capture_stack(snapshot, stack_walk_start_on_carrier(target), target->locks_base,
                  (size_t)((carried_locks ?: target->locks_top) - target->locks_base), request->max_depth);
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
    const int64_t *ids;
    size_t id_count;
    Snapshots snapshots;
} Request;

static void take_all(void *context) {
    Request *request = context;
    JavaThread *thread = request->thread;
    HANDLE_SCOPE(thread);
    HandleMark list = handle_mark(thread);
    threads_push_handles(thread);
    for (size_t i = 0; i < list_length(list); i++)
        add_if_alive(thread, (Handle){&list.top[i]}, request->max_depth, &request->snapshots);
    index_by_id(&request->snapshots);
    snapshots_find_owners(thread, &request->snapshots);
}

Snapshots snapshots_take(JavaThread *thread, size_t max_depth) {
    Request request = {.thread = thread, .max_depth = max_depth};
    safepoint_run("ThreadDump", take_all, &request);
    return request.snapshots;
}

static void add_by_id(JavaThread *thread, int64_t id, size_t max_depth, Snapshots *snapshots) {
    for (size_t i = 0; i < snapshots->count; i++)
        if (snapshots->items[i].id == id) return;
    HANDLE_SCOPE(thread);
    Handle object = handle_new(thread, thread_with_id(id));
    if (!handle_is_null(object)) add_if_alive(thread, object, max_depth, snapshots);
}

static void take_listed(void *context) {
    Request *request = context;
    for (size_t i = 0; i < request->id_count; i++)
        add_by_id(request->thread, request->ids[i], request->max_depth, &request->snapshots);
}

Snapshots snapshots_take_some(JavaThread *thread, const int64_t *ids, size_t count, size_t max_depth) {
    Request request = {thread, max_depth, ids, count, .snapshots = {.count = 0}};
    count > 1 ? safepoint_run("ThreadDump", take_listed, &request) : take_listed(&request);
    Snapshots *taken = &request.snapshots;
    size_t waiter_count = taken->count;
    int64_t *owner_ids = NEW_ARRAY(int64_t, waiter_count);
    for (size_t i = 0; i < waiter_count; i++) {
        owner_ids[i] = snapshot_owner_id(thread, &taken->items[i]);
        if (owner_ids[i]) add_by_id(thread, owner_ids[i], 0, taken);
    }
    index_by_id(taken);
    // One that owns the lock itself has got it since its snapshot was taken.
    for (size_t i = 0; i < waiter_count; i++)
        if (owner_ids[i] != taken->items[i].id || snapshot_is_parked(&taken->items[i]))
            taken->items[i].owner = snapshots_find(taken, owner_ids[i]);
    free(owner_ids);
    return *taken;
}

Snapshots snapshots_take_one(JavaThread *thread, int64_t id, size_t max_depth) {
    Snapshots snapshots = {0};
    add_by_id(thread, id, max_depth, &snapshots);
    index_by_id(&snapshots);
    return snapshots;
}

static ThreadSnapshot capture_unmounted(JavaThread *thread, Ref object) {
    HANDLE_SCOPE(thread);
    ThreadSnapshot snapshot = snapshot_of_virtual(object, virtual_thread_status(object));
    Handle continuation = handle_new(thread, get_ref(object, known.VirtualThread_cont));
    size_t lock_count = 0;
    SavedMonitors *monitors = saved_monitors(deref(continuation), &lock_count);
    capture_awaited(&snapshot, object, monitors ? monitors->awaited : root_of(NULL_REF));
    capture_stack(&snapshot, stack_walk_start_unmounted(continuation), monitors ? monitors->locks : NULL, lock_count,
                  SIZE_MAX);
    free(monitors);
    return snapshot;
}

typedef struct {
    JavaThread *thread;
    Handle object;
    Snapshots snapshots;
} VirtualRequest;

static void take_if_carried(JavaThread *carrier, void *context) {
    VirtualRequest *request = context;
    if (first_carried_lock(carrier) && ref_same(root_get(carrier->current), deref(request->object)))
        VECTOR_PUSH(&request->snapshots, capture_carried(carrier, SIZE_MAX));
}

static void take_virtual(void *context) {
    VirtualRequest *request = context;
    JavaThread *thread = request->thread;
    HANDLE_SCOPE(thread);
    Handle carrier = handle_new(thread, get_ref(deref(request->object), known.VirtualThread_carrierThread));
    if (!handle_is_null(carrier)) thread_inspect(thread, carrier, take_if_carried, request);
    ThreadStatus status = virtual_thread_status(deref(request->object));
    if (!request->snapshots.count && status != THREAD_NEW && status != THREAD_TERMINATED)
        VECTOR_PUSH(&request->snapshots, capture_unmounted(thread, deref(request->object)));
}

Snapshots snapshots_take_of(JavaThread *thread, Handle object) {
    if (object_class(deref(object)) != known.VirtualThread)
        return snapshots_take_one(thread, FIELD(int64_t, deref(object), known.Thread_tid), SIZE_MAX);
    VirtualRequest request = {.thread = thread, .object = object};
    safepoint_run("ThreadDump", take_virtual, &request);
    return request.snapshots;
}

static void snapshot_free(ThreadSnapshot *snapshot) {
    if (snapshot->carried) snapshot_free(snapshot->carried);
    free(snapshot->carried);
    strong_handle_release(snapshot->object);
    if (snapshot->awaited) strong_handle_release(snapshot->awaited);
    while (snapshot->monitors.count) strong_handle_release(VECTOR_POP(&snapshot->monitors).object);
    while (snapshot->mirrors.count) strong_handle_release(VECTOR_POP(&snapshot->mirrors));
    while (snapshot->synchronizers.count) strong_handle_release(VECTOR_POP(&snapshot->synchronizers));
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
