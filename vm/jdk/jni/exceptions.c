// JNI: throwing and catching.
#include "support/console.h"
#include "support/text.h"
#include "vm/jdk/jni/table.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/threads/async_exception.h"
#include "vm/runtime/threads/threads.h"

static jint throw_object(JNIEnv *env, jthrowable exception) {
    VM_ENTRY(env);
    set_exception(thread, from_jni(exception));
    return has_exception(thread) ? JNI_OK : JNI_ERR;
}

static jint throw_with_message(JNIEnv *env, jclass mirror, const char *message) {
    VM_ENTRY(env);
    Class *class = class_from_jni(mirror);
    throw_instance_of(thread, class, message);
    // Making it can fail, with another exception: it may have no such constructor, or the heap may be full.
    return object_class(pending_exception(thread)) == class ? JNI_OK : JNI_ERR;
}

// This and the next are how native code that runs for long learns of an asynchronous exception.
static jthrowable exception_occurred(JNIEnv *env) {
    VM_ENTRY(env);
    async_exception_try_throw(thread);
    return local_new(thread, pending_exception(thread));
}

static jboolean exception_check(JNIEnv *env) {
    VM_ENTRY(env);
    return async_exception_try_throw(thread) || has_exception(thread);
}

static void exception_clear(JNIEnv *env) {
    VM_ENTRY(env);
    take_exception(thread);
}

static void exception_describe(JNIEnv *env) {
    VM_ENTRY(env);
    if (!has_exception(thread)) return;
    HANDLE_SCOPE(thread);
    Handle exception = handle_new(thread, take_exception(thread));
    SCOPED_TEXT(name);
    thread_print_name(&name, thread_object(thread));
    console_error("Exception in thread \"%s\" ", text_chars(&name));
    CALL_VIRTUAL(thread, known.Throwable_printStackTrace, handle_value(exception));
    if (!ref_is_null(take_exception(thread))) exception_print(deref(exception));
}

static void fatal_error(JNIEnv *env, const char *message) {
    FATAL("native code called FatalError: %s", message ? message : "no message");
}

void jni_install_exceptions(JniTable *table) {
    table->Throw = throw_object;
    table->ThrowNew = throw_with_message;
    table->ExceptionOccurred = exception_occurred;
    table->ExceptionCheck = exception_check;
    table->ExceptionClear = exception_clear;
    table->ExceptionDescribe = exception_describe;
    table->FatalError = fatal_error;
}
