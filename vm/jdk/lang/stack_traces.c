// The stack traces of throwables.
#include "vm/jdk/entry.h"
#include "vm/runtime/frames/backtrace.h"
#include "vm/runtime/objects/results.h"

EXPORT void JVM_FillInStackTrace(JNIEnv *env, jobject throwable) {
    VM_ENTRY(env);
    throwable_fill_in_trace(thread, handle_from_jni(thread, throwable));
}
