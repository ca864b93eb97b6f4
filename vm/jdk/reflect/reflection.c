#include "vm/jdk/reflect/reflection.h"

#include "classloading/versions.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/reflect/annotations.h"
#include "vm/runtime/classes/initialization.h"
#include "vm/runtime/classes/loading.h"
#include "vm/runtime/objects/results.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/resolution/resolution.h"

Ref described_mirror(JavaThread *thread, Class *context, DescribedType type) {
    return mirror_or_null(load_described_class(thread, context, type));
}

Ref reflect_field(JavaThread *thread, Field *field) {
    HANDLE_SCOPE(thread);
    Class *holder = field->holder, *source = reflect_newest(thread, holder);
    Attributes attributes = source->fields[field - holder->fields].attributes;
    Handle result = result_new(thread, KNOWN(thread, Field));
    DescribedType type = descriptor_type_at(field->descriptor->text);
    bool is_made = !handle_is_null(result) && result_set(thread, result, known.Field_clazz, class_mirror(holder)) &&
                   result_set(thread, result, known.Field_name, string_intern_symbol(thread, field->name)) &&
                   result_set(thread, result, known.Field_type, described_mirror(thread, holder, type)) &&
                   result_set(thread, result, known.Field_signature, generic_signature(thread, source, attributes)) &&
                   result_set(thread, result, known.Field_annotations, annotation_bytes(thread, source, attributes));
    if (!is_made) return NULL_REF;
    FIELD(int32_t, deref(result), known.Field_slot) = (int32_t)(field - holder->fields);
    FIELD(int32_t, deref(result), known.Field_modifiers) = field->access;
    FIELD(bool, deref(result), known.Field_trustedFinal) = field_is_trusted_final(field);
    return deref(result);
}

static Ref parameter_types(JavaThread *thread, const Method *method) {
    HANDLE_SCOPE(thread);
    HandleMark list = handle_mark(thread);
    for (DescribedType parameter = {0}; descriptor_next_parameter(method->descriptor->text, &parameter);)
        if (!list_add(thread, described_mirror(thread, method->holder, parameter))) return NULL_REF;
    return list_to_array(list, known.Class);
}

static Ref exception_types(JavaThread *thread, const Method *method) {
    HANDLE_SCOPE(thread);
    HandleMark list = handle_mark(thread);
    const uint8_t *listing = class_find_attribute(method_source(method), method->attributes, "Exceptions").start;
    for (size_t i = 0; listing && i < read_u2(listing); i++) {
        Class *thrown = resolve_class(thread, method_source(method), read_u2(listing + 2 + 2 * i));
        if (!list_add(thread, mirror_or_null(thrown))) return NULL_REF;
    }
    return list_to_array(list, known.Class);
}

// Method and Constructor each declare these fields for themselves.
typedef struct {
    uint32_t clazz, slot, modifiers, parameter_types, exception_types, signature, annotations, parameter_annotations;
} ExecutableLayout;

#define LAYOUT_OF(Type)                                                                                             \
    ((ExecutableLayout){known.Type##_clazz, known.Type##_slot, known.Type##_modifiers, known.Type##_parameterTypes, \
                        known.Type##_exceptionTypes, known.Type##_signature, known.Type##_annotations,              \
                        known.Type##_parameterAnnotations})

static ExecutableLayout layout_of(Ref executable) {
    return object_class(executable) == known.Method ? LAYOUT_OF(Method) : LAYOUT_OF(Constructor);
}

static bool fill_executable(JavaThread *thread, Handle result, const Method *method, ptrdiff_t slot) {
    Class *holder = method->holder, *source = method_source(method);
    ExecutableLayout layout = layout_of(deref(result));
    FIELD(int32_t, deref(result), layout.slot) = (int32_t)slot;
    FIELD(int32_t, deref(result), layout.modifiers) = (int32_t)method_modifiers(method);
    return result_set(thread, result, layout.clazz, class_mirror(holder)) &&
           result_set(thread, result, layout.parameter_types, parameter_types(thread, method)) &&
           result_set(thread, result, layout.exception_types, exception_types(thread, method)) &&
           result_set(thread, result, layout.signature, generic_signature(thread, source, method->attributes)) &&
           result_set(thread, result, layout.annotations, annotation_bytes(thread, source, method->attributes)) &&
           result_set(thread, result, layout.parameter_annotations,
                      attribute_bytes(thread, source, method->attributes, "RuntimeVisibleParameterAnnotations"));
}

static bool fill_method(JavaThread *thread, Handle result, const Method *method) {
    DescribedType result_type = descriptor_result(method->descriptor->text);
    return result_set(thread, result, known.Method_name, string_intern_symbol(thread, method->name)) &&
           result_set(thread, result, known.Method_returnType, described_mirror(thread, method->holder, result_type)) &&
           result_set(thread, result, known.Method_annotationDefault,
                      attribute_bytes(thread, method_source(method), method->attributes, "AnnotationDefault"));
}

Ref reflect_method(JavaThread *thread, Method *method) {
    HANDLE_SCOPE(thread);
    bool is_constructor = method->traits & TRAIT_CONSTRUCTOR;
    Handle result = result_new(thread, is_constructor ? KNOWN(thread, Constructor) : KNOWN(thread, Method));
    reflect_newest(thread, method->holder);
    const Method *newest = method_newest(method);
    bool is_made = !handle_is_null(result) &&
                   fill_executable(thread, result, newest, method - method->holder->methods) &&
                   (is_constructor || fill_method(thread, result, newest));
    return is_made ? deref(result) : NULL_REF;
}

Field *reflected_field(Ref field) {
    return &mirror_class(get_ref(field, known.Field_clazz))->fields[FIELD(int32_t, field, known.Field_slot)];
}

Method *reflected_method(Ref method_or_constructor) {
    ExecutableLayout layout = layout_of(method_or_constructor);
    Class *holder = mirror_class(get_ref(method_or_constructor, layout.clazz));
    return &holder->methods[FIELD(int32_t, method_or_constructor, layout.slot)];
}

EXPORT jobjectArray JVM_GetClassDeclaredFields(JNIEnv *env, jclass mirror, jboolean public_only) {
    VM_ENTRY(env);
    Class *class = class_from_jni(mirror);
    if (!link_class(thread, class)) return NULL;
    HandleMark list = handle_mark(thread);
    for (unsigned i = 0; i < class->field_count; i++) {
        Field *field = &class->fields[i];
        if (field->traits & TRAIT_INJECTED || (public_only && !(field->access & ACC_PUBLIC))) continue;
        if (!list_add(thread, reflect_field(thread, field))) return NULL;
    }
    return to_jni(thread, list_to_array(list, KNOWN(thread, Field)));
}

static Ref declared_executables(JavaThread *thread, Class *class, bool constructors, bool public_only) {
    if (!link_class(thread, class)) return NULL_REF;
    HandleMark list = handle_mark(thread);
    for (unsigned i = 0; i < class->method_count; i++) {
        Method *method = &class->methods[i];
        bool is_wanted = constructors ? method->traits & TRAIT_CONSTRUCTOR : method->name->text[0] != '<';
        if (!is_wanted || (public_only && !(method->access & ACC_PUBLIC))) continue;
        if (!list_add(thread, reflect_method(thread, method))) return NULL_REF;
    }
    return list_to_array(list, constructors ? KNOWN(thread, Constructor) : KNOWN(thread, Method));
}

EXPORT jobjectArray JVM_GetClassDeclaredMethods(JNIEnv *env, jclass mirror, jboolean public_only) {
    VM_ENTRY(env);
    return to_jni(thread, declared_executables(thread, class_from_jni(mirror), false, public_only));
}

EXPORT jobjectArray JVM_GetClassDeclaredConstructors(JNIEnv *env, jclass mirror, jboolean public_only) {
    VM_ENTRY(env);
    return to_jni(thread, declared_executables(thread, class_from_jni(mirror), true, public_only));
}
