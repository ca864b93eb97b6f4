// Functions that the class library calls: those whose meaning has changed under one name, and its questions about the
// VM.
#include "support/clock.h"
#include "vm/jdk/jni/table.h"
#include "vm/jdk/lang/stack_walker.h"
#include "vm/jdk/versions/versions.h"
#include "vm/runtime/frames/backtrace.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/options/flags.h"
#include "vm/runtime/threads/parking.h"

#include <string.h>

EXPORT void JVM_Sleep(JNIEnv *env, jclass class, jlong amount) {
    VM_ENTRY(env);
    thread_sleep(thread, amount, jdk_is_since(21) ? 1 : NS_PER_MS);
}

// From 21 the library passes the throwable's backtrace.
EXPORT void JVM_InitStackTraceElementArray(JNIEnv *env, jobjectArray elements, jobject source) {
    VM_ENTRY(env);
    Ref backtrace = jdk_is_since(21) ? from_jni(source) : get_ref(from_jni(source), known.Throwable_backtrace);
    backtrace_fill_elements(thread, handle_new(thread, backtrace), handle_from_jni(thread, elements));
}

// After the stream, the mode and the count to skip: from 21 a scope and a continuation; then the room, the start and
// the buffer.
EXPORT jobject JVM_CallStackWalk(JNIEnv *env, jobject stream, jint mode, jint skip_count, ...) {
    va_list rest;
    va_start(rest, skip_count);
    WalkRequest request = {.stream = stream, .skip_count = skip_count, .batch.mode = mode};
    if (jdk_is_since(21)) {
        request.scope = va_arg(rest, jobject);
        request.continuation = va_arg(rest, jobject);
    }
    request.batch.room = va_arg(rest, jint);
    request.batch.start = va_arg(rest, jint);
    request.batch.buffer = va_arg(rest, jobject);
    va_end(rest);
    return stack_walker_begin(env, &request);
}

EXPORT jint JVM_MoreStackWalk(JNIEnv *env, jobject stream, jint mode, jlong anchor, ...) {
    va_list rest;
    va_start(rest, anchor);
    if (jdk_is_since(25)) (void)va_arg(rest, jint); // The size of the last batch.
    Batch batch = {.mode = mode};
    batch.room = va_arg(rest, jint);
    batch.start = va_arg(rest, jint);
    batch.buffer = va_arg(rest, jobject);
    va_end(rest);
    return stack_walker_go_on(env, anchor, batch);
}

// The main thread has the id before the first.
EXPORT jlong JVM_GetNextThreadIdOffset(JNIEnv *env, jclass class) {
    static int64_t next_id;
    if (!next_id) next_id = jdk_is_since(25) ? 4 : 2;
    return (intptr_t)&next_id;
}

jint jni_newest_version(void) { return jdk_is_since(25) ? 0x180000 : jdk_is_since(21) ? 0x150000 : JNI_VERSION_10; }

static jboolean is_virtual_thread(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    return !ref_is_null(from_jni(object)) && object_class(from_jni(object)) == known.VirtualThread;
}

void jni_install_later_functions(void **slots) {
    slots[JNI_TABLE_SLOTS - 2] = is_virtual_thread;
    slots[JNI_TABLE_SLOTS - 1] = jni_string_utf_length;
}

jint management_interface_version(void) { return jdk_is_since(21) ? 0x20040000 : 0x20030000; }

void management_table_rearrange(void **slots) {
    enum { TOTAL_IN_21 = 9, TOTAL_IN_17 = 32 }; // Where the total of allocated bytes is.
    if (!jdk_is_since(21)) return;
    void *total = slots[TOTAL_IN_17];
    memmove((void *)&slots[TOTAL_IN_21 + 1], (void *)&slots[TOTAL_IN_21],
            (MANAGEMENT_SLOTS - 1 - TOTAL_IN_21) * sizeof(void *));
    slots[TOTAL_IN_21] = total;
}

EXPORT jboolean JVM_IsContinuationsSupported(void) { return true; }
EXPORT jboolean JVM_IsForeignLinkerSupported(void) { return true; }
EXPORT jboolean JVM_IsFinalizationEnabled(JNIEnv *env) { return !options.disable_finalization; }
EXPORT jboolean JVM_IsPreviewEnabled(void) { return options.enable_preview; }
EXPORT jboolean JVM_IsStaticallyLinked(void) { return false; }
EXPORT jboolean JVM_PrintWarningAtDynamicAgentLoad(void) {
    return !flags_value(flags_row_of("EnableDynamicAgentLoading")).was_given;
}
EXPORT void JVM_ReportFinalizationComplete(JNIEnv *env, jobject object) {} // It is for the flight recorder.

// libjava.so binds these as it loads, but a builtin serves each of their methods.
#define HAS_A_BUILTIN(name) \
    EXPORT void name(void) { FATAL("%s is called in place of its builtin", #name); }

HAS_A_BUILTIN(JVM_CurrentCarrierThread)
HAS_A_BUILTIN(JVM_EnsureMaterializedForStackWalk_func)
HAS_A_BUILTIN(JVM_FindScopedValueBindings)
HAS_A_BUILTIN(JVM_RegisterContinuationMethods)
HAS_A_BUILTIN(JVM_ScopedValueCache)
HAS_A_BUILTIN(JVM_SetCurrentThread)
HAS_A_BUILTIN(JVM_SetScopedValueCache)
HAS_A_BUILTIN(JVM_TakeVirtualThreadListToUnblock)
HAS_A_BUILTIN(JVM_VirtualThreadDisableSuspend)
HAS_A_BUILTIN(JVM_VirtualThreadEnd)
HAS_A_BUILTIN(JVM_VirtualThreadHideFrames)
HAS_A_BUILTIN(JVM_VirtualThreadMount)
HAS_A_BUILTIN(JVM_VirtualThreadPinnedEvent)
HAS_A_BUILTIN(JVM_VirtualThreadStart)
HAS_A_BUILTIN(JVM_VirtualThreadUnmount)
