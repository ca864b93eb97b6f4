// jdk.internal.reflect.ConstantPool, through which the library reads the constants that annotations name; and the
// names of parameters. Both take indexes that no parser has checked.
#include "classloading/link/lookup.h"
#include "classloading/versions.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/reflect/annotations.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/runtime/objects/results.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/resolution/resolution.h"

#define TAG(name) (1U << CONSTANT_##name)
enum {
    METHOD_TAGS = TAG(METHOD) | TAG(INTERFACE_METHOD),
    MEMBER_TAGS = METHOD_TAGS | TAG(FIELD),
    ANY_TAG = TAG(PACKAGE) * 2 - 1,
};

// Returns the class, or NULL having thrown.
static Class *checked(JavaThread *thread, Class *class, jint index, unsigned tags) {
    if (index <= 0 || index >= class->pool.count)
        throw_new(thread, "IllegalArgumentException", "Constant pool index out of bounds");
    else if (!(1U << class->pool.tags[index] & tags))
        throw_new(thread, "IllegalArgumentException", "Wrong type at constant pool index");
    return has_exception(thread) ? NULL : class;
}

static Ref reflect_parameter(JavaThread *thread, jobject executable, Class *holder, const uint8_t *row,
                             int32_t position) {
    HANDLE_SCOPE(thread);
    uint16_t name_index = read_u2(row);
    if (name_index && !checked(thread, holder, name_index, TAG(UTF8))) return NULL_REF;
    Symbol *name = name_index ? constant_symbol(&holder->pool, name_index) : NULL;
    Handle result = result_new(thread, KNOWN(thread, Parameter));
    if (handle_is_null(result) || !result_set(thread, result, known.Parameter_name, string_or_null(thread, name)))
        return NULL_REF;
    set_ref(deref(result), known.Parameter_executable, from_jni(executable));
    FIELD(int32_t, deref(result), known.Parameter_modifiers) = read_u2(row + 2);
    FIELD(int32_t, deref(result), known.Parameter_index) = position;
    return deref(result);
}

EXPORT jobjectArray JVM_GetMethodParameters(JNIEnv *env, jobject executable) {
    VM_ENTRY(env);
    Method *method = method_newest(reflected_method(from_jni(executable)));
    Class *source = reflect_newest(thread, method->holder);
    const uint8_t *body = class_find_attribute(source, method->attributes, "MethodParameters").start;
    if (!body) return NULL;
    HandleMark list = handle_mark(thread);
    for (size_t i = 0; i < body[0]; i++)
        if (!list_add(thread, reflect_parameter(thread, executable, source, body + 1 + 4 * i, (int32_t)i))) return NULL;
    return to_jni(thread, list_to_array(list, KNOWN(thread, Parameter)));
}

// What the object holds, and hands back as `pool` below, is the mirror.
EXPORT jobject JVM_GetClassConstantPool(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    if (class_from_jni(mirror)->kind != CLASS_INSTANCE) return NULL;
    Handle result = result_new(thread, KNOWN(thread, ConstantPool));
    result_set(thread, result, known.ConstantPool_constantPoolOop, from_jni(mirror));
    return to_jni(thread, deref(result));
}

EXPORT jint JVM_ConstantPoolGetSize(JNIEnv *env, jobject self, jobject pool) {
    VM_ENTRY(env);
    return class_from_jni(pool)->pool.count;
}

EXPORT jbyte JVM_ConstantPoolGetTagAt(JNIEnv *env, jobject self, jobject pool, jint index) {
    VM_ENTRY(env);
    Class *class = checked(thread, class_from_jni(pool), index, ANY_TAG);
    return (jbyte)(class ? class->pool.tags[index] : 0);
}

static Constant constant_at(JNIEnv *env, jobject pool, jint index, unsigned tags) {
    VM_ENTRY(env);
    Class *class = checked(thread, class_from_jni(pool), index, tags);
    return class ? class->pool.constants[index] : (Constant){0};
}

EXPORT jint JVM_ConstantPoolGetIntAt(JNIEnv *env, jobject self, jobject pool, jint index) {
    return (jint)constant_at(env, pool, index, TAG(INTEGER)).bits;
}

EXPORT jlong JVM_ConstantPoolGetLongAt(JNIEnv *env, jobject self, jobject pool, jint index) {
    return (jlong)constant_at(env, pool, index, TAG(LONG)).bits;
}

EXPORT jfloat JVM_ConstantPoolGetFloatAt(JNIEnv *env, jobject self, jobject pool, jint index) {
    return (Value){constant_at(env, pool, index, TAG(FLOAT)).bits}.as_float;
}

EXPORT jdouble JVM_ConstantPoolGetDoubleAt(JNIEnv *env, jobject self, jobject pool, jint index) {
    return (Value){constant_at(env, pool, index, TAG(DOUBLE)).bits}.as_double;
}

EXPORT jint JVM_ConstantPoolGetClassRefIndexAt(JNIEnv *env, jobject self, jobject pool, jint index) {
    return constant_at(env, pool, index, MEMBER_TAGS).first;
}

EXPORT jint JVM_ConstantPoolGetNameAndTypeRefIndexAt(JNIEnv *env, jobject self, jobject pool, jint index) {
    return constant_at(env, pool, index, MEMBER_TAGS | TAG(INVOKE_DYNAMIC)).second;
}

EXPORT jstring JVM_ConstantPoolGetUTF8At(JNIEnv *env, jobject self, jobject pool, jint index) {
    VM_ENTRY(env);
    Class *class = checked(thread, class_from_jni(pool), index, TAG(UTF8));
    return class ? to_jni(thread, string_or_null(thread, constant_symbol(&class->pool, index))) : NULL;
}

EXPORT jstring JVM_ConstantPoolGetStringAt(JNIEnv *env, jobject self, jobject pool, jint index) {
    VM_ENTRY(env);
    Class *class = checked(thread, class_from_jni(pool), index, TAG(STRING));
    return class ? to_jni(thread, string_intern_symbol(thread, constant_text(&class->pool, index))) : NULL;
}

// The strings of a name and a type, after that of a class if `class_index` is not 0.
static jobjectArray describe(JavaThread *thread, const ConstantPool *pool, unsigned class_index, unsigned pair_index) {
    Constant pair = pool->constants[pair_index];
    HandleMark list = handle_mark(thread);
    bool is_made = (!class_index || list_add(thread, string_or_null(thread, constant_text(pool, class_index)))) &&
                   list_add(thread, string_or_null(thread, constant_symbol(pool, pair.first))) &&
                   list_add(thread, string_or_null(thread, constant_symbol(pool, pair.second)));
    return is_made ? to_jni(thread, list_to_array(list, known.String)) : NULL;
}

EXPORT jobjectArray JVM_ConstantPoolGetNameAndTypeRefInfoAt(JNIEnv *env, jobject self, jobject pool, jint index) {
    VM_ENTRY(env);
    Class *class = checked(thread, class_from_jni(pool), index, TAG(NAME_AND_TYPE));
    return class ? describe(thread, &class->pool, 0, index) : NULL;
}

EXPORT jobjectArray JVM_ConstantPoolGetMemberRefInfoAt(JNIEnv *env, jobject self, jobject pool, jint index) {
    VM_ENTRY(env);
    Class *class = checked(thread, class_from_jni(pool), index, MEMBER_TAGS);
    if (!class) return NULL;
    return describe(thread, &class->pool, class->pool.constants[index].first, class->pool.constants[index].second);
}

static Ref reflect_member(JavaThread *thread, const Class *named, const ConstantPool *pool, unsigned index) {
    Symbol *name = constant_member_name(pool, index), *descriptor = constant_member_descriptor(pool, index);
    Field *field = pool->tags[index] == CONSTANT_FIELD ? class_find_field(named, name, descriptor) : NULL;
    if (field) return reflect_field(thread, field);
    Method *method = class_find_method(named, name, descriptor);
    if (method) return reflect_method(thread, method);
    throw_new(thread, "RuntimeException", "Unable to look up %s in %s", name->text, class_java_name(named));
    return NULL_REF;
}

// A class, a field or a method.
static jobject reflect_constant(JNIEnv *env, jobject pool, jint index, unsigned tags, bool may_load) {
    VM_ENTRY(env);
    Class *class = checked(thread, class_from_jni(pool), index, tags);
    if (!class) return NULL;
    unsigned class_index = tags == TAG(CLASS) ? (unsigned)index : class->pool.constants[index].first;
    Class *named = may_load ? resolve_class(thread, class, class_index) : resolved_class(class, class_index);
    if (!named) return NULL;
    return to_jni(thread,
                  tags == TAG(CLASS) ? class_mirror(named) : reflect_member(thread, named, &class->pool, index));
}

EXPORT jclass JVM_ConstantPoolGetClassAt(JNIEnv *env, jobject self, jobject pool, jint index) {
    return reflect_constant(env, pool, index, TAG(CLASS), true);
}

EXPORT jclass JVM_ConstantPoolGetClassAtIfLoaded(JNIEnv *env, jobject self, jobject pool, jint index) {
    return reflect_constant(env, pool, index, TAG(CLASS), false);
}

EXPORT jobject JVM_ConstantPoolGetFieldAt(JNIEnv *env, jobject self, jobject pool, jint index) {
    return reflect_constant(env, pool, index, TAG(FIELD), true);
}

EXPORT jobject JVM_ConstantPoolGetFieldAtIfLoaded(JNIEnv *env, jobject self, jobject pool, jint index) {
    return reflect_constant(env, pool, index, TAG(FIELD), false);
}

EXPORT jobject JVM_ConstantPoolGetMethodAt(JNIEnv *env, jobject self, jobject pool, jint index) {
    return reflect_constant(env, pool, index, METHOD_TAGS, true);
}

EXPORT jobject JVM_ConstantPoolGetMethodAtIfLoaded(JNIEnv *env, jobject self, jobject pool, jint index) {
    return reflect_constant(env, pool, index, METHOD_TAGS, false);
}
