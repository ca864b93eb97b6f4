// The ways into the VM from the class library: through JNI and JVM_* functions, and through builtin natives.
//
// Invariant: native code runs blocked, and holds references only as jobjects. A local jobject is the address of a Root;
// a global or weak one is the address of a Slot, with a tag in its low bits.
#pragma once

#include "gc/handles.h"
#include "vm/jdk/jni/float_mode.h"
#include "vm/runtime/classes/mirror.h"
#include "vm/runtime/objects/handle.h"

#include <jni.h>

static inline JavaThread *env_thread(JNIEnv *env) { return CONTAINER_OF(env, JavaThread, jni_functions); }
static inline JNIEnv *thread_env(JavaThread *thread) { return (JNIEnv *)&thread->jni_functions; }

static inline JavaThread *vm_entry_begin(JNIEnv *env) {
    mutator_unblock(thread_mutator(env_thread(env)));
    return env_thread(env);
}
static inline void vm_entry_end(JavaThread *const *thread) { mutator_block(thread_mutator(*thread)); }
// Opens a function that native code calls: declares `thread`, which runs until the function returns. Handles made here
// last as long as the native call, so work that makes many belongs in a function with a HANDLE_SCOPE.
#define VM_ENTRY(env)        \
    JAVA_FLOAT_MODE_SCOPE(); \
    __attribute__((cleanup(vm_entry_end), unused)) JavaThread *const thread = vm_entry_begin(env)
// Marks what libjvm.so exports.
#define EXPORT __attribute__((visibility("default")))

enum { JOBJECT_GLOBAL = 1, JOBJECT_WEAK = 2, JOBJECT_TAGS = 3 };

static inline Ref from_jni(jobject object) {
    uintptr_t tag = (uintptr_t)object & JOBJECT_TAGS;
    if (LIKELY(!tag)) return object ? root_get(*(Root *)object) : NULL_REF;
    Slot *slot = (Slot *)((char *)object - tag);
    return tag == JOBJECT_GLOBAL ? gc_load(slot) : gc_load_weak(slot, WEAK_PHANTOM_KEEP_ALIVE);
}
static inline jobject to_jni(JavaThread *thread, Ref object) {
    return ref_is_null(object) ? NULL : (jobject)handle_new(thread, object).root;
}
static inline Handle handle_from_jni(JavaThread *thread, jobject object) {
    return handle_new(thread, from_jni(object));
}
static inline Class *class_from_jni(jclass mirror) { return mirror_class(from_jni(mirror)); }

// A native method that the VM implements itself. It runs as Java code does, with no transition, inside a handle scope.
// `arguments` are the locals of its frame: roots, with the receiver first, and two for a long or a double.
typedef Value Builtin(JavaThread *thread, Value *arguments);
static inline Handle argument_handle(Value *argument) { return (Handle){&argument->as_root}; }
// NULL if the VM has none for this method of a boot class. It wins over RegisterNatives.
Builtin *builtin_find(const Method *method);
