// The natives of Object and String, and identity hashes.
#include "vm/jdk/builtins.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/threads/monitor.h"

EXPORT jint JVM_IHashCode(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    return object_identity_hash(thread, from_jni(object));
}

EXPORT jstring JVM_InternString(JNIEnv *env, jstring string) {
    VM_ENTRY(env);
    return string ? to_jni(thread, string_intern(thread, from_jni(string))) : NULL;
}

static Value get_class(JavaThread *thread, Value *arguments) {
    return ref_value(class_mirror(object_class(value_ref(arguments[0]))));
}

static Value hash_code(JavaThread *thread, Value *arguments) {
    return int_value(object_identity_hash(thread, value_ref(arguments[0])));
}

static Value clone_object(JavaThread *thread, Value *arguments) {
    return ref_value(object_clone(thread, argument_handle(arguments)));
}

static Value wait_for_notification(JavaThread *thread, Value *arguments) {
    monitor_wait(thread, argument_handle(arguments), arguments[1].as_long);
    return NO_VALUE;
}

static Value notify_one(JavaThread *thread, Value *arguments) {
    monitor_notify(thread, argument_handle(arguments), false);
    return NO_VALUE;
}

static Value notify_all(JavaThread *thread, Value *arguments) {
    monitor_notify(thread, argument_handle(arguments), true);
    return NO_VALUE;
}

static Value intern(JavaThread *thread, Value *arguments) {
    return ref_value(string_intern(thread, value_ref(arguments[0])));
}

const BuiltinRow object_builtins[] = {
    {"java/lang/Object", "getClass", get_class},
    {"java/lang/Object", "hashCode", hash_code},
    {"java/lang/Object", "clone", clone_object},
    {"java/lang/Object", "wait", wait_for_notification},
    {"java/lang/Object", "wait0", wait_for_notification},
    {"java/lang/Object", "notify", notify_one},
    {"java/lang/Object", "notifyAll", notify_all},
    {"java/lang/System", "identityHashCode", hash_code},
    {"java/lang/String", "intern", intern},
    {0},
};
