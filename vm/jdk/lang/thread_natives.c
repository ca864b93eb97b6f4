// The natives of java.lang.Thread, and parking.
#include "logging/recorder.h"
#include "vm/diagnostics/thread_snapshot.h"
#include "vm/jdk/builtins.h"
#include "vm/jdk/entry.h"
#include "vm/runtime/classes/loading.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/objects/results.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/threads/monitor.h"
#include "vm/runtime/threads/parking.h"
#include "vm/runtime/threads/suspension.h"
#include "vm/runtime/threads/threads.h"

#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

EXPORT jobject JVM_CurrentThread(JNIEnv *env, jclass class) {
    VM_ENTRY(env);
    return to_jni(thread, root_get(thread->current));
}

EXPORT void JVM_StartThread(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    thread_start(thread, handle_from_jni(thread, object));
}

// The earlier updates of JDK 17 ask the VM. Later ones read Thread.eetop themselves.
EXPORT jboolean JVM_IsThreadAlive(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    return thread_is_alive(from_jni(object));
}

EXPORT void JVM_Yield(JNIEnv *env, jclass class) { sched_yield(); }

EXPORT void JVM_SleepNanos(JNIEnv *env, jclass class, jlong nanoseconds) {
    VM_ENTRY(env);
    thread_sleep(thread, nanoseconds, 1);
}

EXPORT void JVM_Interrupt(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    thread_interrupt(from_jni(object));
}

EXPORT void JVM_StopThread(JNIEnv *env, jobject object, jobject exception) {
    VM_ENTRY(env);
    thread_stop(thread, from_jni(object), from_jni(exception));
}

EXPORT jboolean JVM_HoldsLock(JNIEnv *env, jclass class, jobject object) {
    VM_ENTRY(env);
    return argument_is_present(thread, ref_value(from_jni(object))) && monitor_is_held(thread, from_jni(object));
}

// Linux gives priorities no effect unless the process is privileged, so `java` too only records them.
EXPORT void JVM_SetThreadPriority(JNIEnv *env, jobject object, jint priority) {}

// A thread names only itself, and never the process.
EXPORT void JVM_SetNativeThreadName(JNIEnv *env, jobject object, jstring name) {
    VM_ENTRY(env);
    if (!ref_same(from_jni(object), thread_object(thread)) || thread->os_id == getpid()) return;
    SCOPED_TEXT(text);
    string_print(&text, from_jni(name));
    recorder_name_thread(text_chars(&text), true);
    prctl(PR_SET_NAME, text_chars(&text));
}

EXPORT jobjectArray JVM_GetAllThreads(JNIEnv *env, jclass class) {
    VM_ENTRY(env);
    return to_jni(thread, threads_all(thread));
}

static int64_t id_of(jobjectArray objects, int32_t index) {
    return FIELD(int64_t, array_get(from_jni(objects), index), known.Thread_tid);
}

// A stack trace for each thread; null for one that is not alive.
EXPORT jobjectArray JVM_DumpThreads(JNIEnv *env, jclass class, jobjectArray objects) {
    VM_ENTRY(env);
    int32_t count = array_length(from_jni(objects));
    SCOPED_SNAPSHOTS taken =
        count == 1 ? snapshots_take_one(thread, id_of(objects, 0), SIZE_MAX) : snapshots_take(thread, SIZE_MAX);
    HandleMark list = handle_mark(thread);
    for (int32_t i = 0; i < count; i++) {
        const ThreadSnapshot *snapshot = snapshots_find(&taken, id_of(objects, i));
        if (!list_add(thread, snapshot ? snapshot_stack_trace(thread, snapshot) : NULL_REF)) return NULL;
    }
    Class *element = KNOWN(thread, StackTraceElement);
    return to_jni(thread, list_to_array(list, element ? array_class_of(thread, element) : NULL));
}

// Null if it is not alive.
EXPORT jobject JVM_GetStackTrace(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    SCOPED_SNAPSHOTS taken = snapshots_take_of(thread, handle_from_jni(thread, object));
    return taken.count ? to_jni(thread, snapshot_stack_trace(thread, taken.items)) : NULL;
}

static Ref locks_of(JavaThread *thread, const ThreadSnapshot *snapshot) {
    HandleMark list = handle_mark(thread);
    for (size_t i = 0; i < snapshot->monitors.count; i++) {
        const LockedMonitor *monitor = &snapshot->monitors.items[i];
        if (snapshot->status == THREAD_BLOCKED && !snapshot_still_holds(snapshot, monitor)) continue;
        Handle lock = result_new(thread, KNOWN(thread, SnapshotLock));
        if (!result_set(thread, lock, known.SnapshotLock_obj, gc_load(monitor->object))) return NULL_REF;
        FIELD(int32_t, deref(lock), known.SnapshotLock_depth) = monitor->depth;
    }
    return list_length(list) ? list_to_array(list, known.SnapshotLock) : NULL_REF;
}

// For the library's own thread dumps, which have the virtual threads too.
EXPORT jobject JVM_CreateThreadSnapshot(JNIEnv *env, jobject object) {
    enum { BLOCKER_PARKS, BLOCKER_LOCKS, BLOCKER_WAITS };
    VM_ENTRY(env);
    SCOPED_SNAPSHOTS taken = snapshots_take_of(thread, handle_from_jni(thread, object));
    if (!taken.count) return NULL;
    const ThreadSnapshot *snapshot = taken.items;
    Handle result = result_new(thread, KNOWN(thread, Snapshot));
    if (!result_set(thread, result, known.Snapshot_name, get_ref(from_jni(object), known.Thread_name)) ||
        !result_set(thread, result, known.Snapshot_stackTrace, snapshot_stack_trace(thread, snapshot)) ||
        !result_set(thread, result, known.Snapshot_locks, locks_of(thread, snapshot)))
        return NULL;
    CALL(thread, known.StackTraceElement_format, ref_value(get_ref(deref(result), known.Snapshot_stackTrace)));
    if (has_exception(thread)) return NULL;
    Ref made = deref(result);
    FIELD(int32_t, made, known.Snapshot_threadStatus) = snapshot->status;
    FIELD(int32_t, made, known.Snapshot_blockerTypeOrdinal) = snapshot_is_parked(snapshot)         ? BLOCKER_PARKS
                                                              : snapshot->status == THREAD_BLOCKED ? BLOCKER_LOCKS
                                                                                                   : BLOCKER_WAITS;
    if (snapshot->awaited) set_ref(made, known.Snapshot_blockerObject, gc_load(snapshot->awaited));
    if (object_class(from_jni(object)) == known.VirtualThread)
        set_ref(made, known.Snapshot_carrierThread, get_ref(from_jni(object), known.VirtualThread_carrierThread));
    return to_jni(thread, made);
}

EXPORT void JVM_SuspendThread(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    thread_suspend(thread, handle_from_jni(thread, object));
}

EXPORT void JVM_ResumeThread(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    thread_resume(thread, handle_from_jni(thread, object));
}

static Value current(JavaThread *thread, Value *arguments) { return (Value){.as_root = thread->current}; }

static Value park(JavaThread *thread, Value *arguments) {
    thread_park(thread, arguments[1].as_int, arguments[2].as_long);
    return NO_VALUE;
}

static Value unpark(JavaThread *thread, Value *arguments) {
    if (!ref_is_null(value_ref(arguments[1]))) thread_unpark(value_ref(arguments[1]));
    return NO_VALUE;
}

const BuiltinRow thread_builtins[] = {
    {"java/lang/Thread", "currentThread", current},
    {"java/lang/Thread", "clearInterruptEvent", builtin_nothing},
    {UNSAFE, "park", park},
    {UNSAFE, "unpark", unpark},
    {0},
};
