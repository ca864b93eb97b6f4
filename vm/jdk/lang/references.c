// What java.lang.ref asks of the collector.
#include "gc/gc.h"
#include "vm/jdk/builtins.h"

// Looking must not keep the referent alive, or a program that polls would never see it cleared.
static bool refers_to(Ref reference, Ref object, WeakMode peek) {
    return ref_same(gc_load_weak(ref_slot(reference, REFERENT_OFFSET), peek), object);
}

EXPORT jboolean JVM_ReferenceRefersTo(JNIEnv *env, jobject reference, jobject object) {
    VM_ENTRY(env);
    return refers_to(from_jni(reference), from_jni(object), WEAK_PEEK);
}

EXPORT jboolean JVM_PhantomReferenceRefersTo(JNIEnv *env, jobject reference, jobject object) {
    VM_ENTRY(env);
    return refers_to(from_jni(reference), from_jni(object), WEAK_PHANTOM_PEEK);
}

EXPORT void JVM_ReferenceClear(JNIEnv *env, jobject reference) {
    VM_ENTRY(env);
    gc_clear_referent(from_jni(reference));
}

EXPORT jobject JVM_GetAndClearReferencePendingList(JNIEnv *env) {
    VM_ENTRY(env);
    return to_jni(thread, gc_take_pending_references());
}

EXPORT jboolean JVM_HasReferencePendingList(JNIEnv *env) {
    VM_ENTRY(env);
    return gc_has_pending_references();
}

EXPORT void JVM_WaitForReferencePendingList(JNIEnv *env) {
    VM_ENTRY(env);
    gc_wait_for_pending_references();
}

// ThreadLocal and WeakHashMap ask at every look-up.
static Value weak_refers_to(JavaThread *thread, Value *arguments) {
    return int_value(refers_to(value_ref(arguments[0]), value_ref(arguments[1]), WEAK_PEEK));
}

const BuiltinRow reference_builtins[] = {
    {"java/lang/ref/Reference", "refersTo0", weak_refers_to},
    {0},
};
