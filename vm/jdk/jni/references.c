// JNI: local, global and weak references, and what works on any object.
#include "support/memory.h"
#include "vm/jdk/jni/table.h"
#include "vm/runtime/threads/monitor.h"

#include <stdlib.h>

__thread LocalFrame local_frame;

static uintptr_t tag_of(jobject object) { return (uintptr_t)object & JOBJECT_TAGS; }
static Slot *slot_of(jobject object) { return (Slot *)((char *)object - tag_of(object)); }

jobject local_new(JavaThread *thread, Ref object) {
    if (LIKELY(!local_frame.hole_count) || ref_is_null(object)) return to_jni(thread, object);
    for (Root *cell = local_frame.lowest_hole; cell < thread->handles_top; cell++) {
        if (!ref_is_null(root_get(*cell))) continue;
        *cell = root_of(object);
        local_frame.lowest_hole = cell + 1;
        local_frame.hole_count--;
        return (jobject)cell;
    }
    local_frame.hole_count = 0;
    return to_jni(thread, object);
}

static jobject new_local_ref(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    return local_new(thread, from_jni(object));
}

static bool is_on_handle_stack(const JavaThread *thread, jobject object) {
    return (Root *)object >= thread->handles_base && (Root *)object < thread->handles_top;
}

// An argument is a slot of the method's frame.
static bool is_argument(const JavaThread *thread, jobject object) {
    return (Value *)object >= thread->stack_base && (Value *)object < thread->stack_end;
}

static void delete_local_ref(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    Root *cell = (Root *)object;
    if (tag_of(object) || !(is_argument(thread, object) || is_on_handle_stack(thread, object))) return;
    *cell = root_of(NULL_REF);
    if (is_argument(thread, object) || cell < local_frame.floor) return;
    if (!local_frame.hole_count++ || cell < local_frame.lowest_hole) local_frame.lowest_hole = cell;
}

static jint ensure_local_capacity(JNIEnv *env, jint capacity) {
    VM_ENTRY(env);
    if (capacity < 0) return JNI_ERR;
    if (capacity <= spare_handle_count(thread)) return JNI_OK;
    throw_new(thread, "OutOfMemoryError", "no room for %d more JNI local references", capacity);
    return JNI_ENOMEM;
}

static jint push_local_frame(JNIEnv *env, jint capacity) {
    jint status = ensure_local_capacity(env, capacity);
    if (status != JNI_OK) return status;
    LocalFrame *outer = NEW(LocalFrame);
    *outer = local_frame_open(env_thread(env));
    local_frame.pushed_over = outer;
    return JNI_OK;
}

static void pop_pushed_frame(void) {
    LocalFrame *outer = local_frame.pushed_over;
    local_frame = *outer;
    free(outer);
}

void local_frames_pop_pushed(void) {
    while (local_frame.pushed_over) pop_pushed_frame();
}

static jobject pop_local_frame(JNIEnv *env, jobject result) {
    VM_ENTRY(env);
    Ref kept = from_jni(result);
    if (local_frame.pushed_over) {
        thread->handles_top = local_frame.floor;
        pop_pushed_frame();
    }
    return local_new(thread, kept);
}

static jobject new_global_ref(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    Ref target = from_jni(object);
    return ref_is_null(target) ? NULL : (jobject)((char *)strong_handle_new(target) + JOBJECT_GLOBAL);
}

static jweak new_weak_global_ref(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    Ref target = from_jni(object);
    return ref_is_null(target) ? NULL : (jweak)((char *)weak_handle_new(target) + JOBJECT_WEAK);
}

static void delete_global_or_weak_ref(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    if (tag_of(object) == JOBJECT_GLOBAL) strong_handle_release(slot_of(object));
    if (tag_of(object) == JOBJECT_WEAK) weak_handle_release(slot_of(object));
}

static jobjectRefType get_object_ref_type(JNIEnv *env, jobject object) {
    static const jobjectRefType BY_TAG[] = {JNILocalRefType, JNIGlobalRefType, JNIWeakGlobalRefType, JNIInvalidRefType};
    const JavaThread *thread = env_thread(env);
    return tag_of(object) || is_argument(thread, object) || is_on_handle_stack(thread, object) ? BY_TAG[tag_of(object)]
                                                                                               : JNIInvalidRefType;
}

// Native code polls a weak reference by comparing it with null, which must not keep its object alive.
static Ref peek(jobject object) {
    return tag_of(object) == JOBJECT_WEAK ? gc_load_weak(slot_of(object), WEAK_PHANTOM_PEEK) : from_jni(object);
}

static jboolean is_same_object(JNIEnv *env, jobject one, jobject other) {
    VM_ENTRY(env);
    return ref_same(peek(one), peek(other));
}

static jint enter_monitor(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    Ref target = from_jni(object);
    if (ref_is_null(target)) {
        throw_null_pointer(thread);
        return JNI_ERR;
    }
    monitor_enter(thread, target);
    return JNI_OK;
}

static jint exit_monitor(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    Ref target = from_jni(object);
    if (!ref_is_null(target) && monitor_try_exit(thread, target)) return JNI_OK;
    take_exception(thread); // This is one of the few functions that may be called with one pending.
    if (ref_is_null(target))
        throw_null_pointer(thread);
    else
        throw_illegal_monitor_state(thread);
    return JNI_ERR;
}

void jni_install_references(JniTable *table) {
    table->NewLocalRef = new_local_ref;
    table->DeleteLocalRef = delete_local_ref;
    table->EnsureLocalCapacity = ensure_local_capacity;
    table->PushLocalFrame = push_local_frame;
    table->PopLocalFrame = pop_local_frame;
    table->NewGlobalRef = new_global_ref;
    table->NewWeakGlobalRef = new_weak_global_ref;
    table->DeleteGlobalRef = delete_global_or_weak_ref;
    table->DeleteWeakGlobalRef = delete_global_or_weak_ref;
    table->GetObjectRefType = get_object_ref_type;
    table->IsSameObject = is_same_object;
    table->MonitorEnter = enter_monitor;
    table->MonitorExit = exit_monitor;
}
