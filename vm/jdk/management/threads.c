// What ThreadMXBean asks about threads. It names them by Thread.getId(), and the calling thread by 0.
#include "vm/runtime/threads/threads.h"
#include "gc/gc.h"
#include "support/clock.h"
#include "vm/diagnostics/lock_owners.h"
#include "vm/diagnostics/thread_snapshot.h"
#include "vm/jdk/management/management.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/objects/results.h"
#include "vm/runtime/safepoint.h"

#include <time.h>

enum { STATE_SUSPENDED = 0x100000, STATE_IN_NATIVE = 0x400000, NOT_MEASURED = -1 };

static int64_t id_at(jlongArray ids, int32_t index) { return ((int64_t *)array_data(from_jni(ids)))[index]; }
static Value slot_value(Slot *slot) { return slot ? ref_value(gc_load(slot)) : NO_VALUE; }

typedef struct {
    bool with_monitors, with_synchronizers;
} Details;

// Sets `objects` to an Object[] and `depths` to an int[].
static bool make_monitors(JavaThread *thread, const ThreadSnapshot *snapshot, Handle objects, Handle depths) {
    const LockedMonitor *first = snapshot->monitors.items, *end = first + snapshot->monitors.count;
    HandleMark list = handle_mark(thread);
    for (const LockedMonitor *monitor = first; monitor < end; monitor++)
        if (snapshot_still_holds(snapshot, monitor)) list_add(thread, gc_load(monitor->object));
    handle_set(objects, list_to_array(list, known.Object));
    if (has_exception(thread)) return false;
    handle_set(depths, primitive_array_new(thread, TYPE_INT, array_length(deref(objects))));
    if (has_exception(thread)) return false;
    int32_t *depth = array_data(deref(depths));
    for (const LockedMonitor *monitor = first; monitor < end; monitor++)
        if (snapshot_still_holds(snapshot, monitor)) *depth++ = monitor->depth;
    return true;
}

static Ref owned_synchronizers(JavaThread *thread, const ThreadSnapshot *owner) {
    HandleMark list = handle_mark(thread);
    for (size_t i = 0; i < owner->synchronizers.count; i++) list_add(thread, gc_load(owner->synchronizers.items[i]));
    return list_to_array(list, known.Object);
}

static Value state_of(const ThreadSnapshot *snapshot) {
    if (snapshot->carried) return int_value(THREAD_WAITING);
    return int_value((int32_t)snapshot->status | (snapshot->is_in_native ? STATE_IN_NATIVE : 0) |
                     (snapshot->is_suspended ? STATE_SUSPENDED : 0));
}

static Value time_of(DelayTotals delays) {
    return long_value(management_reports_contention() ? delays.total_ns / NS_PER_MS : NOT_MEASURED);
}

static Ref make_info(JavaThread *thread, const ThreadSnapshot *snapshot, Details details) {
    HANDLE_SCOPE(thread);
    Handle monitors = handle_new(thread, NULL_REF), depths = handle_new(thread, NULL_REF);
    if (details.with_monitors && !make_monitors(thread, snapshot, monitors, depths)) return NULL_REF;
    Handle synchronizers =
        handle_new(thread, details.with_synchronizers ? owned_synchronizers(thread, snapshot) : NULL_REF);
    if (has_exception(thread)) return NULL_REF;
    Handle trace = handle_new(thread, snapshot_stack_trace(thread, snapshot));
    if (has_exception(thread)) return NULL_REF;
    Handle info = result_new(thread, KNOWN(thread, ThreadInfo));
    if (has_exception(thread)) return NULL_REF;
    // A carrier is said to wait for its virtual thread.
    Slot *awaited = snapshot->carried ? snapshot->carried->object : snapshot->awaited;
    const ThreadSnapshot *owner = snapshot->carried ?: snapshot->owner;
    CALL(thread, known.ThreadInfo_new, handle_value(info), slot_value(snapshot->object), state_of(snapshot),
         slot_value(awaited), slot_value(owner ? owner->object : NULL), {snapshot->blocked.count},
         time_of(snapshot->blocked), {snapshot->waited.count}, time_of(snapshot->waited), handle_value(trace),
         handle_value(monitors), handle_value(depths), handle_value(synchronizers));
    return deref(info);
}

// Programs ask about each thread in turn, so a question about a few must not cost as much as one about all.
static Snapshots take_for(JavaThread *thread, jlongArray ids, size_t max_depth, Details details) {
    enum { FEW_THREADS = 16 };
    Synchronizers owned = details.with_synchronizers ? synchronizers_find_owned() : (Synchronizers){0};
    size_t count = ids ? (size_t)array_length(from_jni(ids)) : SIZE_MAX;
    int64_t few[FEW_THREADS];
    for (size_t i = 0; count <= FEW_THREADS && i < count; i++) few[i] = id_at(ids, (int32_t)i);
    Snapshots taken =
        count <= FEW_THREADS ? snapshots_take_some(thread, few, count, max_depth) : snapshots_take(thread, max_depth);
    snapshots_adopt_synchronizers(thread, &taken, &owned);
    return taken;
}

static bool check_ids(JavaThread *thread, jlongArray ids) {
    for (int32_t i = 0; ids && i < array_length(from_jni(ids)) && !has_exception(thread); i++)
        if (id_at(ids, i) <= 0) throw_new(thread, "IllegalArgumentException", "Invalid thread ID entry");
    return !has_exception(thread);
}

// A ThreadInfo[] with null for each id whose thread is not alive. Null `ids` mean all threads.
static Ref make_infos(JavaThread *thread, jlongArray ids, jint max_depth, Details details) {
    if (!check_ids(thread, ids)) return NULL_REF;
    SCOPED_SNAPSHOTS taken = take_for(thread, ids, max_depth < 0 ? SIZE_MAX : (size_t)max_depth, details);
    int32_t count = ids ? array_length(from_jni(ids)) : (int32_t)taken.count;
    Handle infos = result_array_new(thread, KNOWN(thread, ThreadInfo), count);
    for (int32_t i = 0; i < count && !has_exception(thread); i++) {
        const ThreadSnapshot *snapshot = ids ? snapshots_find(&taken, id_at(ids, i)) : &taken.items[i];
        if (snapshot) result_set_element(thread, infos, i, make_info(thread, snapshot, details));
    }
    return has_exception(thread) ? NULL_REF : deref(infos);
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

static void restart_clock(Delays *delays) {
    delays->total_ns = 0;
    if (delays->since_ns) delays->since_ns = clock_now_ns();
}

static void restart_clocks(Mutator *mutator, void *context) {
    restart_clock(&((JavaThread *)mutator)->blocked);
    restart_clock(&((JavaThread *)mutator)->waited);
}

// A handshake would not do: a thread that notifies another changes that one's figures.
static void restart_all_clocks(void *context) { handshake_all(restart_clocks, NULL); }
void management_reset_contention_times(void) { safepoint_run("ResetContentionTimes", restart_all_clocks, NULL); }

// Each stores one figure of a thread, which may be running, into an int64_t.
typedef void Meter(JavaThread *target, void *result);

static void read_allocated_bytes(JavaThread *target, void *result) {
    *(int64_t *)result = (int64_t)gc_thread_allocated_bytes(&target->gc);
}

// The id of a Linux CPU clock: the complement of a task's id, a bit for "this thread alone", and what it counts.
enum { CLOCK_TASK_SHIFT = 3, CLOCK_OF_THREAD = 4, CLOCK_OF_USER_TIME = 1, CLOCK_OF_ALL_TIME = 2 };

// It does not ask the C library, whose record is gone if a native thread has ended without detaching.
static int64_t cpu_time_ns(const JavaThread *target, unsigned kind) {
    if (!target->os_id) return 0; // It has been started, but has not yet run.
    struct timespec time;
    clockid_t clock = (clockid_t)(~(unsigned)target->os_id << CLOCK_TASK_SHIFT | CLOCK_OF_THREAD | kind);
    return clock_gettime(clock, &time) ? NOT_MEASURED : time.tv_sec * NS_PER_SECOND + time.tv_nsec;
}

static void read_cpu_time(JavaThread *target, void *result) {
    *(int64_t *)result = cpu_time_ns(target, CLOCK_OF_ALL_TIME);
}
static void read_user_time(JavaThread *target, void *result) {
    *(int64_t *)result = cpu_time_ns(target, CLOCK_OF_USER_TIME);
}

static int64_t measure(JavaThread *thread, int64_t id, Meter *meter) {
    int64_t result = NOT_MEASURED;
    if (id == 0)
        meter(thread, &result);
    else
        thread_glance_at(id, meter, &result);
    return result;
}

static void measure_each(JNIEnv *env, jlongArray ids, jlongArray results, Meter *meter) {
    VM_ENTRY(env);
    for (int32_t i = 0; i < array_length(from_jni(ids)); i++) {
        int64_t result = measure(thread, id_at(ids, i), meter);
        ((int64_t *)array_data(from_jni(results)))[i] = result;
        thread_poll(thread);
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
