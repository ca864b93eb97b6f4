// The stack traces of throwables.
#include "vm/jdk/results.h"
#include "vm/runtime/backtrace.h"

EXPORT void JVM_FillInStackTrace(JNIEnv *env, jobject throwable) {
    VM_ENTRY(env);
    throwable_fill_in_trace(thread, handle_from_jni(thread, throwable));
}

EXPORT void JVM_InitStackTraceElementArray(JNIEnv *env, jobjectArray elements, jobject throwable) {
    VM_ENTRY(env);
    Handle element = handle_new(thread, NULL_REF);
    for (int32_t i = 0; i < array_length(from_jni(elements)) && !has_exception(thread); i++) {
        // Another thread may have filled in a shorter trace since the array was made.
        if (i >= throwable_trace_depth(from_jni(throwable))) {
            throw_plain(thread, "IndexOutOfBoundsException");
            return;
        }
        handle_set(element, array_get(from_jni(elements), i));
        trace_element_fill(thread, element, throwable_trace_frame(from_jni(throwable), i));
    }
}
