// The natives of java.lang.Thread, and parking.
#include "logging/recorder.h"
#include "vm/jdk/builtins.h"
#include "vm/jdk/results.h"
#include "vm/jdk/thread_snapshot.h"
#include "vm/runtime/loading.h"
#include "vm/runtime/monitor.h"
#include "vm/runtime/parking.h"
#include "vm/runtime/strings.h"
#include "vm/runtime/suspension.h"
#include "vm/runtime/threads.h"

#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

EXPORT jobject JVM_CurrentThread(JNIEnv *env, jclass class) {
    VM_ENTRY(env);
    return to_jni(thread, thread_object(thread));
}

EXPORT void JVM_StartThread(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    thread_start(thread, handle_from_jni(thread, object));
}

EXPORT void JVM_Yield(JNIEnv *env, jclass class) { sched_yield(); }

EXPORT void JVM_Sleep(JNIEnv *env, jclass class, jlong milliseconds) {
    VM_ENTRY(env);
    thread_sleep(thread, milliseconds);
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

EXPORT void JVM_SuspendThread(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    thread_suspend(thread, handle_from_jni(thread, object));
}

EXPORT void JVM_ResumeThread(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    thread_resume(thread, handle_from_jni(thread, object));
}

static Value current(JavaThread *thread, Value *arguments) { return (Value){.as_root = thread->object}; }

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
