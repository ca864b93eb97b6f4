// What ThreadMXBean asks about threads. It names them by Thread.getId(), and the calling thread by 0.
#include "gc/gc.h"
#include "support/clock.h"
#include "vm/jdk/management.h"
#include "vm/jdk/results.h"
#include "vm/jdk/thread_snapshot.h"
#include "vm/runtime/call.h"
#include "vm/runtime/threads.h"

#include <time.h>

enum { STATE_IN_NATIVE = 0x400000, NOT_MEASURED = -1 };

static int64_t id_at(jlongArray ids, int32_t index) { return ((int64_t *)array_data(from_jni(ids)))[index]; }
static Value slot_value(Slot *slot) { return slot ? ref_value(gc_load(slot)) : NO_VALUE; }

typedef struct {
    bool with_monitors, with_synchronizers;
} Details;

static bool is_really_held(const ThreadSnapshot *snapshot, const LockedMonitor *monitor) {
    return snapshot_is_parked(snapshot) || !snapshot_awaits(snapshot, gc_load(monitor->object));
}

// Sets `objects` to an Object[] and `depths` to an int[].
static bool make_monitors(JavaThread *thread, const ThreadSnapshot *snapshot, Handle objects, Handle depths) {
    const LockedMonitor *first = snapshot->monitors.items, *end = first + snapshot->monitors.count;
    HandleMark list = handle_mark(thread);
    for (const LockedMonitor *monitor = first; monitor < end; monitor++)
        if (is_really_held(snapshot, monitor)) list_add(thread, gc_load(monitor->object));
    handle_set(objects, list_to_array(list, known.Object));
    if (has_exception(thread)) return false;
    handle_set(depths, primitive_array_new(thread, TYPE_INT, array_length(deref(objects))));
    if (has_exception(thread)) return false;
    int32_t *depth = array_data(deref(depths));
    for (const LockedMonitor *monitor = first; monitor < end; monitor++)
        if (is_really_held(snapshot, monitor)) *depth++ = monitor->depth;
    return true;
}

// Those that some thread is parked on. Finding the others would take a walk of the whole heap.
static Ref contended_synchronizers(JavaThread *thread, const Snapshots *all, const ThreadSnapshot *owner) {
    HandleMark list = handle_mark(thread);
    for (const ThreadSnapshot *waiter = all->items; waiter < all->items + all->count; waiter++) {
        if (waiter->owner != owner || !snapshot_is_parked(waiter)) continue;
        size_t seen = 0;
        while (seen < list_length(list) && !snapshot_awaits(waiter, root_get(list.top[seen]))) seen++;
        if (seen == list_length(list)) list_add(thread, gc_load(waiter->awaited));
    }
    return list_to_array(list, known.Object);
}

static Ref make_info(JavaThread *thread, const Snapshots *all, const ThreadSnapshot *snapshot, Details details) {
    HANDLE_SCOPE(thread);
    Handle monitors = handle_new(thread, NULL_REF), depths = handle_new(thread, NULL_REF);
    if (details.with_monitors && !make_monitors(thread, snapshot, monitors, depths)) return NULL_REF;
    Handle synchronizers =
        handle_new(thread, details.with_synchronizers ? contended_synchronizers(thread, all, snapshot) : NULL_REF);
    Handle trace = handle_new(thread, snapshot_stack_trace(thread, snapshot));
    if (has_exception(thread)) return NULL_REF;
    Handle info = result_new(thread, KNOWN(thread, ThreadInfo));
    if (has_exception(thread)) return NULL_REF;
    CALL(thread, known.ThreadInfo_new, handle_value(info), slot_value(snapshot->object),
         int_value((int32_t)snapshot->status | (snapshot->is_in_native ? STATE_IN_NATIVE : 0)),
         slot_value(snapshot->awaited), slot_value(snapshot->owner ? snapshot->owner->object : NULL),
         {snapshot->blocked_count}, long_value(NOT_MEASURED), {snapshot->waited_count}, long_value(NOT_MEASURED),
         handle_value(trace), handle_value(monitors), handle_value(depths), handle_value(synchronizers));
    return deref(info);
}

// A ThreadInfo[] with null for each id whose thread is not alive. Null `ids` mean all threads.
static Ref make_infos(JavaThread *thread, jlongArray ids, jint max_depth, Details details) {
    SCOPED_SNAPSHOTS all = snapshots_take(thread, max_depth < 0 ? SIZE_MAX : (size_t)max_depth);
    int32_t count = ids ? array_length(from_jni(ids)) : (int32_t)all.count;
    HandleMark list = handle_mark(thread);
    for (int32_t i = 0; i < count; i++) {
        size_t found = ids ? 0 : (size_t)i;
        while (ids && found < all.count && all.items[found].id != id_at(ids, i)) found++;
        Ref info = found < all.count ? make_info(thread, &all, &all.items[found], details) : NULL_REF;
        if (!list_add(thread, info)) return NULL_REF;
    }
    return list_to_array(list, KNOWN(thread, ThreadInfo));
}

static jint thread_infos(JNIEnv *env, jlongArray ids, jint max_depth, jobjectArray results) {
    VM_ENTRY(env);
    Ref infos = make_infos(thread, ids, max_depth, (Details){0});
    if (!ref_is_null(infos)) array_copy(thread, infos, 0, from_jni(results), 0, array_length(infos));
    return 0;
}

static jobjectArray dump_threads(JNIEnv *env, jlongArray ids, jboolean with_monitors, jboolean with_synchronizers,
                                 jint max_depth) {
    VM_ENTRY(env);
    return to_jni(thread, make_infos(thread, ids, max_depth, (Details){with_monitors, with_synchronizers}));
}

static jobjectArray deadlocks(JNIEnv *env, jboolean only_monitors) {
    VM_ENTRY(env);
    SCOPED_SNAPSHOTS all = snapshots_take(thread, 0);
    if (snapshots_find_deadlocks(&all, !only_monitors) == 0) return NULL;
    HandleMark list = handle_mark(thread);
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].is_deadlocked) list_add(thread, gc_load(all.items[i].object));
    return to_jni(thread, list_to_array(list, known.Thread));
}

static jobjectArray monitor_deadlocks(JNIEnv *env) { return deadlocks(env, true); }

// Each stores one figure of a stopped thread into an int64_t.
typedef void Meter(JavaThread *target, void *result);

static void read_allocated_bytes(JavaThread *target, void *result) {
    *(int64_t *)result = (int64_t)gc_thread_allocated_bytes(&target->gc);
}

// The low two bits of a Linux CPU clock's id say what it counts.
enum { CLOCK_KIND_BITS = 3, CLOCK_OF_USER_TIME = 1, CLOCK_OF_ALL_TIME = 2 };

static int64_t cpu_time_ns(const JavaThread *target, int kind) {
    clockid_t clock;
    struct timespec time;
    if (pthread_getcpuclockid(target->os_thread, &clock) || clock_gettime((clock & ~CLOCK_KIND_BITS) | kind, &time))
        return NOT_MEASURED;
    return time.tv_sec * NS_PER_SECOND + time.tv_nsec;
}

static void read_cpu_time(JavaThread *target, void *result) {
    *(int64_t *)result = cpu_time_ns(target, CLOCK_OF_ALL_TIME);
}
static void read_user_time(JavaThread *target, void *result) {
    *(int64_t *)result = cpu_time_ns(target, CLOCK_OF_USER_TIME);
}

static int64_t measure(JavaThread *thread, int64_t id, Meter *meter) {
    HANDLE_SCOPE(thread);
    HandleMark list = handle_mark(thread);
    if (id == 0)
        list_add(thread, thread_object(thread));
    else
        threads_push_handles(thread);
    for (size_t i = 0; i < list_length(list); i++) {
        if (id != 0 && FIELD(int64_t, root_get(list.top[i]), known.Thread_tid) != id) continue;
        int64_t result = 0; // Of a thread that has been started but has not yet run.
        thread_inspect(thread, (Handle){&list.top[i]}, meter, &result);
        return result;
    }
    return NOT_MEASURED;
}

static void measure_each(JNIEnv *env, jlongArray ids, jlongArray results, Meter *meter) {
    VM_ENTRY(env);
    for (int32_t i = 0; i < array_length(from_jni(ids)); i++) {
        int64_t result = measure(thread, id_at(ids, i), meter);
        ((int64_t *)array_data(from_jni(results)))[i] = result;
    }
}

static jlong allocated_bytes(JNIEnv *env, jlong id) {
    VM_ENTRY(env);
    return measure(thread, id, read_allocated_bytes);
}

static void each_allocated_bytes(JNIEnv *env, jlongArray ids, jlongArray results) {
    measure_each(env, ids, results, read_allocated_bytes);
}

static jlong total_allocated_bytes(JNIEnv *env) { return (jlong)gc_usage().allocated_bytes; }

static jlong cpu_time(JNIEnv *env, jlong id, jboolean with_system) {
    VM_ENTRY(env);
    return measure(thread, id, with_system ? read_cpu_time : read_user_time);
}

static void each_cpu_time(JNIEnv *env, jlongArray ids, jlongArray results, jboolean with_system) {
    measure_each(env, ids, results, with_system ? read_cpu_time : read_user_time);
}

void management_install_threads(ManagementTable *table) {
    table->thread_infos = thread_infos;
    table->dump_threads = dump_threads;
    table->deadlocks = deadlocks;
    table->monitor_deadlocks = monitor_deadlocks;
    table->allocated_bytes = allocated_bytes;
    table->each_allocated_bytes = each_allocated_bytes;
    table->total_allocated_bytes = total_allocated_bytes;
    table->cpu_time = cpu_time;
    table->each_cpu_time = each_cpu_time;
}
