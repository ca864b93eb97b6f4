// JNI: calling methods and constructors. Each of the 93 functions comes down to call_from_native().
#include "vm/jdk/jni/table.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/runtime/classes/initialization.h"
#include "vm/runtime/frames/call.h"

#include <stdarg.h>

typedef enum { CALL_KIND_VIRTUAL, CALL_KIND_NONVIRTUAL, CALL_KIND_STATIC, CALL_KIND_NEW } CallKind;

// Native code passes one or the other.
typedef struct {
    va_list *list;
    const jvalue *array;
} NativeArguments;

static jvalue next_argument(NativeArguments *source, BasicType type) {
    if (!source->list) return *source->array++;
    switch (type) {
    case TYPE_REFERENCE: return (jvalue){.l = va_arg(*source->list, jobject)};
    case TYPE_LONG: return (jvalue){.j = va_arg(*source->list, jlong)};
    case TYPE_DOUBLE: return (jvalue){.d = va_arg(*source->list, double)};
    case TYPE_FLOAT: return (jvalue){.f = (float)va_arg(*source->list, double)};
    default: return (jvalue){.i = va_arg(*source->list, int)};
    }
}

// `receiver` is null for a static method.
static Value invoke(JavaThread *thread, Method *method, bool selects, Ref receiver, NativeArguments source) {
    bool has_receiver = !method_is_static(method);
    if (has_receiver && ref_is_null(receiver)) {
        throw_null_pointer(thread);
        return NO_VALUE;
    }
    if (!selects && method->access & ACC_ABSTRACT) {
        throw_new(thread, "AbstractMethodError", "%s.%s", class_java_name(method->holder), method->name->text);
        return NO_VALUE;
    }
    Value arguments[method->argument_slots + 1];
    arguments[0] = ref_value(receiver);
    size_t count = has_receiver;
    for (DescribedType parameter = {0}; descriptor_next_parameter(method->descriptor->text, &parameter);)
        arguments[count++] = value_from_native(parameter.basic, next_argument(&source, parameter.basic));
    return selects && has_receiver ? call_virtual(thread, method, arguments) : call_method(thread, method, arguments);
}

static Ref construct(JavaThread *thread, Class *class, Method *constructor, NativeArguments source) {
    HANDLE_SCOPE(thread);
    Handle object = handle_new(thread, instantiate(thread, class));
    if (!handle_is_null(object)) invoke(thread, constructor, false, deref(object), source);
    return has_exception(thread) ? NULL_REF : deref(object);
}

// `target` is the receiver, or else the class.
static jvalue call_from_native(JNIEnv *env, CallKind kind, jobject target, jmethodID id, NativeArguments source) {
    JNI_ENTRY(env);
    Method *method = (Method *)id;
    if (kind == CALL_KIND_NEW)
        return (jvalue){.l = local_new(thread, construct(thread, class_from_jni(target), method, source))};
    if (kind == CALL_KIND_STATIC && !initialize_class(thread, method->holder)) return (jvalue){.j = 0};
    Ref receiver = kind == CALL_KIND_STATIC ? NULL_REF : from_jni(target);
    Value result = invoke(thread, method, kind == CALL_KIND_VIRTUAL, receiver, source);
    if (has_exception(thread)) return (jvalue){.j = 0};
    if (method->result_type == TYPE_REFERENCE) return (jvalue){.l = local_new(thread, value_ref(result))};
    return (jvalue){.j = result.as_long};
}

static jobject alloc_object(JNIEnv *env, jclass mirror) {
    JNI_ENTRY(env);
    return local_new(thread, instantiate(thread, class_from_jni(mirror)));
}

// The three forms of one function: with an array, with a va_list, and variadic. The trailing macro arguments are the
// parameters between `env` and `id`, the first of which is named `target`.
#define DEFINE_CALL(Name, Result, kind, ...)                                                        \
    static Result jni_##Name##A(JNIEnv *env, __VA_ARGS__, jmethodID id, const jvalue *array) {      \
        jvalue result = call_from_native(env, kind, target, id, (NativeArguments){.array = array}); \
        RETURN(Result, result);                                                                     \
    }                                                                                               \
    static Result jni_##Name##V(JNIEnv *env, __VA_ARGS__, jmethodID id, va_list given) {            \
        va_list list;                                                                               \
        va_copy(list, given);                                                                       \
        jvalue result = call_from_native(env, kind, target, id, (NativeArguments){.list = &list});  \
        va_end(list);                                                                               \
        RETURN(Result, result);                                                                     \
    }                                                                                               \
    static Result jni_##Name(JNIEnv *env, __VA_ARGS__, jmethodID id, ...) {                         \
        va_list list;                                                                               \
        va_start(list, id);                                                                         \
        jvalue result = call_from_native(env, kind, target, id, (NativeArguments){.list = &list});  \
        va_end(list);                                                                               \
        RETURN(Result, result);                                                                     \
    }

#define DEFINE_CALLS(Type, Result, ...)                                                                    \
    DEFINE_CALL(Call##Type##Method, Result, CALL_KIND_VIRTUAL, jobject target)                             \
    DEFINE_CALL(CallNonvirtual##Type##Method, Result, CALL_KIND_NONVIRTUAL, jobject target, jclass mirror) \
    DEFINE_CALL(CallStatic##Type##Method, Result, CALL_KIND_STATIC, jclass target)

// Every member of a jvalue starts at its first byte.
#define RETURN(Result, result) return *(Result *)&(result)
EACH_JNI_PRIMITIVE(DEFINE_CALLS)
DEFINE_CALLS(Object, jobject)
DEFINE_CALL(NewObject, jobject, CALL_KIND_NEW, jclass target)
#undef RETURN
#define RETURN(Result, result) (void)(result)
DEFINE_CALLS(Void, void)

#define INSTALL_CALL(Name)          \
    table->Name = jni_##Name;       \
    table->Name##V = jni_##Name##V; \
    table->Name##A = jni_##Name##A;
#define INSTALL_CALLS(Type, ...) \
    INSTALL_CALL(Call##Type##Method) INSTALL_CALL(CallNonvirtual##Type##Method) INSTALL_CALL(CallStatic##Type##Method)

void jni_install_calls(JniTable *table) {
    table->AllocObject = alloc_object;
    EACH_JNI_PRIMITIVE(INSTALL_CALLS)
    INSTALL_CALLS(Object)
    INSTALL_CALLS(Void)
    INSTALL_CALL(NewObject)
}
