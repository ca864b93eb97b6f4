#include "vm/jdk/reflect/annotations.h"

#include "classloading/versions.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/runtime/objects/results.h"
#include "vm/runtime/objects/strings.h"

static Bytes find(const Class *class, Attributes attributes, const char *name) {
    if (class->kind != CLASS_INSTANCE) return (Bytes){0};
    return class_find_attribute(class, attributes, name);
}

Class *reflect_newest(JavaThread *thread, Class *class) {
    Class *newest = class_newest(class);
    if (newest != class) handle_new(thread, class_mirror(newest));
    return newest;
}

Ref attribute_bytes(JavaThread *thread, const Class *class, Attributes attributes, const char *name) {
    return bytes_or_null(thread, find(class, attributes, name));
}

Ref annotation_bytes(JavaThread *thread, const Class *class, Attributes attributes) {
    return attribute_bytes(thread, class, attributes, "RuntimeVisibleAnnotations");
}

Ref type_annotation_bytes(JavaThread *thread, const Class *class, Attributes attributes) {
    return attribute_bytes(thread, class, attributes, "RuntimeVisibleTypeAnnotations");
}

Ref generic_signature(JavaThread *thread, const Class *class, Attributes attributes) {
    const uint8_t *body = find(class, attributes, "Signature").start;
    return body ? string_intern_symbol(thread, constant_symbol(&class->pool, read_u2(body))) : NULL_REF;
}

EXPORT jstring JVM_GetClassSignature(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    Class *class = reflect_newest(thread, class_from_jni(mirror));
    return to_jni(thread, generic_signature(thread, class, class->attributes));
}

EXPORT jbyteArray JVM_GetClassAnnotations(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    Class *class = reflect_newest(thread, class_from_jni(mirror));
    return to_jni(thread, annotation_bytes(thread, class, class->attributes));
}

EXPORT jbyteArray JVM_GetClassTypeAnnotations(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    Class *class = reflect_newest(thread, class_from_jni(mirror));
    return to_jni(thread, type_annotation_bytes(thread, class, class->attributes));
}

EXPORT jbyteArray JVM_GetFieldTypeAnnotations(JNIEnv *env, jobject reflected) {
    VM_ENTRY(env);
    Field *field = reflected_field(from_jni(reflected));
    const Class *source = reflect_newest(thread, field->holder);
    return to_jni(thread,
                  type_annotation_bytes(thread, source, source->fields[field - field->holder->fields].attributes));
}

EXPORT jbyteArray JVM_GetMethodTypeAnnotations(JNIEnv *env, jobject reflected) {
    VM_ENTRY(env);
    Method *method = method_newest(reflected_method(from_jni(reflected)));
    return to_jni(thread, type_annotation_bytes(thread, reflect_newest(thread, method->holder), method->attributes));
}
