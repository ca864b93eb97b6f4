// java.lang.reflect.Array and System.arraycopy().
#include "vm/jdk/builtins.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/reflect/widening.h"
#include "vm/runtime/classes/loading.h"
#include "vm/runtime/objects/results.h"

#include <string.h>

enum { MAX_DIMENSIONS = 255 };

// The component type; or NULL, having thrown, if this is no array.
static const Class *component_of(JavaThread *thread, Ref array) {
    if (ref_is_null(array))
        throw_plain(thread, "NullPointerException");
    else if (!class_is_array(object_class(array)))
        throw_new(thread, "IllegalArgumentException", "Argument is not an array");
    return has_exception(thread) ? NULL : object_class(array)->component;
}

static int32_t checked_length(JavaThread *thread, Ref array) {
    return component_of(thread, array) ? array_length(array) : 0;
}

typedef struct {
    void *address; // NULL if finding the element has thrown.
    const Class *type;
} Element;

static Element element_at(JavaThread *thread, Ref array, int32_t index, bool must_be_primitive) {
    const Class *type = component_of(thread, array);
    if (!type) return (Element){0};
    if (must_be_primitive && !class_is_primitive(type))
        throw_new(thread, "IllegalArgumentException", "Argument is not an array of primitive type");
    else if (index < 0 || index >= array_length(array))
        throw_plain(thread, "ArrayIndexOutOfBoundsException");
    if (has_exception(thread)) return (Element){0};
    return (Element){(char *)array_data(array) + ((size_t)index << type_size_shift(type->basic_type)), type};
}

EXPORT jint JVM_GetArrayLength(JNIEnv *env, jobject array) {
    VM_ENTRY(env);
    return checked_length(thread, from_jni(array));
}

EXPORT jobject JVM_GetArrayElement(JNIEnv *env, jobject array, jint index) {
    VM_ENTRY(env);
    Element element = element_at(thread, from_jni(array), index, false);
    if (!element.address) return NULL;
    BasicType type = element.type->basic_type;
    return to_jni(thread, box_new(thread, type, value_load(element.address, type)));
}

EXPORT void JVM_SetArrayElement(JNIEnv *env, jobject array, jint index, jobject given) {
    VM_ENTRY(env);
    Element element = element_at(thread, from_jni(array), index, false);
    if (!element.address) return;
    Ref object = from_jni(given);
    Value value = ref_value(object);
    if (class_is_primitive(element.type)) {
        if (!unbox_and_widen(thread, object, element.type->basic_type, &value)) return;
    } else if (!ref_is_null(object) && !class_is_subtype(object_class(object), element.type)) {
        throw_new(thread, "IllegalArgumentException", "array element type mismatch");
        return;
    }
    value_store(element.address, element.type->basic_type, value);
}

// The type codes of these two are BasicTypes.
EXPORT jvalue JVM_GetPrimitiveArrayElement(JNIEnv *env, jobject array, jint index, jint wanted_type) {
    VM_ENTRY(env);
    Element element = element_at(thread, from_jni(array), index, true);
    if (!element.address) return (jvalue){0};
    Value value = value_load(element.address, element.type->basic_type);
    return (jvalue){.j = widen(thread, &value, element.type->basic_type, wanted_type) ? value.as_long : 0};
}

EXPORT void JVM_SetPrimitiveArrayElement(JNIEnv *env, jobject array, jint index, jvalue given, uint8_t given_type) {
    VM_ENTRY(env);
    Element element = element_at(thread, from_jni(array), index, true);
    Value value = value_load(&given, given_type);
    if (element.address && widen(thread, &value, given_type, element.type->basic_type))
        value_store(element.address, element.type->basic_type, value);
}

// The class with `dimensions` more than the component has, or NULL having thrown.
static Class *checked_array_class(JavaThread *thread, Ref component, size_t dimensions) {
    Class *class = ref_is_null(component) ? NULL : mirror_class(component);
    if (!class || class->basic_type == TYPE_VOID || strspn(class->name->text, "[") + dimensions > MAX_DIMENSIONS) {
        throw_plain(thread, class ? "IllegalArgumentException" : "NullPointerException");
        return NULL;
    }
    for (; class && dimensions > 0; dimensions--) class = array_class_of(thread, class);
    return class;
}

static Ref checked_array_new(JavaThread *thread, Ref component, int32_t length) {
    Class *class = checked_array_class(thread, component, 1);
    return class ? array_new(thread, class, length) : NULL_REF;
}

EXPORT jobject JVM_NewArray(JNIEnv *env, jclass component, jint length) {
    VM_ENTRY(env);
    return to_jni(thread, checked_array_new(thread, from_jni(component), length));
}

EXPORT jobject JVM_NewMultiArray(JNIEnv *env, jclass component, jintArray given_lengths) {
    VM_ENTRY(env);
    int32_t dimensions = checked_length(thread, from_jni(given_lengths));
    if (has_exception(thread)) return NULL;
    if (dimensions == 0 || dimensions > MAX_DIMENSIONS) {
        throw_plain(thread, "IllegalArgumentException");
        return NULL;
    }
    int32_t lengths[MAX_DIMENSIONS];
    memcpy(lengths, array_data(from_jni(given_lengths)), sizeof(int32_t) * (size_t)dimensions);
    Class *class = checked_array_class(thread, from_jni(component), dimensions);
    return class ? to_jni(thread, array_new_multi(thread, class, lengths, dimensions)) : NULL;
}

EXPORT void JVM_ArrayCopy(JNIEnv *env, jclass system, jobject from, jint from_index, jobject to, jint to_index,
                          jint length) {
    VM_ENTRY(env);
    array_copy(thread, from_jni(from), from_index, from_jni(to), to_index, length);
}

static Value copy(JavaThread *thread, Value *arguments) {
    array_copy(thread, value_ref(arguments[0]), arguments[1].as_int, value_ref(arguments[2]), arguments[3].as_int,
               arguments[4].as_int);
    return NO_VALUE;
}

static Value new_array(JavaThread *thread, Value *arguments) {
    return ref_value(checked_array_new(thread, value_ref(arguments[0]), arguments[1].as_int));
}

static Value get_length(JavaThread *thread, Value *arguments) {
    return int_value(checked_length(thread, value_ref(arguments[0])));
}

const BuiltinRow array_builtins[] = {
    {"java/lang/System", "arraycopy", copy},
    {"java/lang/reflect/Array", "newArray", new_array},
    {"java/lang/reflect/Array", "getLength", get_length},
    {0},
};
