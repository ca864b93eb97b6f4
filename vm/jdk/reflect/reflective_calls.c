// Method.invoke() and Constructor.newInstance(), until the library has made an accessor class for them.
#include "vm/jdk/entry.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/jdk/reflect/widening.h"
#include "vm/runtime/classes/initialization.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/objects/results.h"

// Reaches a safepoint only to throw, so the references in `values` are good for the call that follows.
static bool convert_arguments(JavaThread *thread, Ref types, Ref given, Value *values) {
    if (array_length(types) != (ref_is_null(given) ? 0 : array_length(given))) {
        throw_new(thread, "IllegalArgumentException", "wrong number of arguments");
        return false;
    }
    for (int32_t i = 0; i < array_length(types); i++) {
        const Class *type = mirror_class(array_get(types, i));
        Ref argument = array_get(given, i);
        if (class_is_primitive(type)) {
            if (!unbox_and_widen(thread, argument, type->basic_type, &values[i])) return false;
        } else if (ref_is_null(argument) || class_is_subtype(object_class(argument), type)) {
            values[i] = ref_value(argument);
        } else {
            throw_argument_mismatch(thread);
            return false;
        }
    }
    return true;
}

static void wrap_target_exception(JavaThread *thread) {
    Handle target = handle_new(thread, take_exception(thread));
    Handle wrapper = result_new(thread, KNOWN(thread, InvocationTargetException));
    if (handle_is_null(wrapper)) return;
    CALL(thread, known.InvocationTargetException_new, handle_value(wrapper), handle_value(target));
    if (!has_exception(thread)) set_exception(thread, deref(wrapper));
}

// `receiver` is null for a static method.
static Value call_reflectively(JavaThread *thread, Method *method, Ref types, Ref receiver, Ref given) {
    Value values[method->argument_slots + 1];
    values[0] = ref_value(receiver);
    if (!convert_arguments(thread, types, given, values + 1)) return NO_VALUE;
    Value result = method_is_static(method)             ? call_method(thread, method, values + 1)
                   : method->traits & TRAIT_CONSTRUCTOR ? call_method(thread, method, values)
                                                        : call_virtual(thread, method, values);
    if (has_exception(thread)) wrap_target_exception(thread);
    return result;
}

static bool check_receiver(JavaThread *thread, const Method *method, Ref receiver) {
    if (ref_is_null(receiver))
        throw_plain(thread, "NullPointerException");
    else if (!class_is_subtype(object_class(receiver), method->holder))
        throw_new(thread, "IllegalArgumentException", "object is not an instance of declaring class");
    return !has_exception(thread);
}

EXPORT jobject JVM_InvokeMethod(JNIEnv *env, jobject reflected, jobject receiver, jobjectArray arguments) {
    VM_ENTRY(env);
    Method *method = reflected_method(from_jni(reflected));
    if (!initialize_class(thread, method->holder)) return NULL;
    if (!method_is_static(method) && !check_receiver(thread, method, from_jni(receiver))) return NULL;
    Ref types = get_ref(from_jni(reflected), known.Method_parameterTypes);
    Value result = call_reflectively(thread, method, types, from_jni(receiver), from_jni(arguments));
    if (has_exception(thread) || method->result_type == TYPE_VOID) return NULL;
    return to_jni(thread, box_new(thread, method->result_type, result));
}

EXPORT jobject JVM_NewInstanceFromConstructor(JNIEnv *env, jobject reflected, jobjectArray arguments) {
    VM_ENTRY(env);
    Method *constructor = reflected_method(from_jni(reflected));
    Handle instance = handle_new(thread, instantiate(thread, constructor->holder));
    if (handle_is_null(instance)) return NULL;
    Ref types = get_ref(from_jni(reflected), known.Constructor_parameterTypes);
    call_reflectively(thread, constructor, types, deref(instance), from_jni(arguments));
    return has_exception(thread) ? NULL : to_jni(thread, deref(instance));
}

Ref instantiate(JavaThread *thread, Class *class) {
    if (class->kind != CLASS_INSTANCE || class->access & (ACC_ABSTRACT | ACC_INTERFACE))
        throw_new(thread, "InstantiationException", "%s", class_java_name(class));
    else if (class == known.Class)
        throw_new(thread, "IllegalAccessException", "%s", class_java_name(class));
    return !has_exception(thread) && initialize_class(thread, class) ? object_new(thread, class) : NULL_REF;
}
