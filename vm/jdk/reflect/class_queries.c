// What java.lang.Class asks about a class as a whole.
#include "vm/jdk/builtins.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/reflect/inner_classes.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/runtime/objects/results.h"
#include "vm/runtime/objects/strings.h"

// Bits that have no meaning in their place are to be ignored (JVMS 4.1, 4.7.6).
enum {
    VISIBILITY = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED,
    CLASS_MODIFIERS = ACC_PUBLIC | ACC_FINAL | ACC_INTERFACE | ACC_ABSTRACT | ACC_SYNTHETIC | ACC_ANNOTATION | ACC_ENUM,
    NESTED_CLASS_MODIFIERS = CLASS_MODIFIERS | VISIBILITY | ACC_STATIC,
};

// As the source declared them. The access flags of a nested class are wider: it is never private or protected.
int32_t class_modifiers(const Class *class) {
    if (class_is_primitive(class)) return ACC_PUBLIC | ACC_ABSTRACT | ACC_FINAL;
    if (class_is_array(class)) return (class_modifiers(class_element(class)) & VISIBILITY) | ACC_ABSTRACT | ACC_FINAL;
    InnerClass row = inner_class_of(class);
    int32_t modifiers = row.inner_index ? row.access & NESTED_CLASS_MODIFIERS : class->access & CLASS_MODIFIERS;
    return modifiers & ACC_INTERFACE ? modifiers | ACC_ABSTRACT : modifiers; // Old compilers left that out.
}

static int32_t access_flags_of(const Class *class) {
    return class_is_primitive(class) ? class_modifiers(class) : class->access & (CLASS_MODIFIERS | ACC_SUPER);
}

EXPORT jint JVM_GetClassModifiers(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    return class_modifiers(class_from_jni(mirror));
}

EXPORT jint JVM_GetClassAccessFlags(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    return access_flags_of(class_from_jni(mirror));
}

// The library reads only the major version. What has no class file has the newest.
EXPORT jint JVM_GetClassFileVersion(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    const Class *class = class_element(class_from_jni(mirror));
    return (class_is_primitive(class) ? known.Object : class)->major_version;
}

EXPORT jboolean JVM_IsInterface(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    return class_is_interface(class_from_jni(mirror));
}

EXPORT jboolean JVM_IsArrayClass(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    return class_is_array(class_from_jni(mirror));
}

EXPORT jboolean JVM_IsPrimitiveClass(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    return class_is_primitive(class_from_jni(mirror));
}

EXPORT jboolean JVM_IsHiddenClass(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    return class_from_jni(mirror)->is_hidden;
}

EXPORT jboolean JVM_IsRecord(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    return class_from_jni(mirror)->is_record;
}

EXPORT jstring JVM_InitClassName(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    SCOPED_TEXT(text);
    class_print_name(&text, class_from_jni(mirror));
    Ref name = string_from_utf8(thread, text.chars, text.length);
    if (ref_is_null(name)) return NULL;
    name = string_intern(thread, name);
    set_ref(from_jni(mirror), known.Class_name, name);
    return to_jni(thread, name);
}

EXPORT jobjectArray JVM_GetClassInterfaces(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    Class *class = class_from_jni(mirror);
    HandleMark list = handle_mark(thread);
    for (unsigned i = 0; i < class->interface_count; i++) list_add(thread, class_mirror(class->interfaces[i]));
    return to_jni(thread, list_to_array(list, known.Class));
}

EXPORT jobject JVM_GetProtectionDomain(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    return to_jni(thread, get_ref(from_jni(mirror), known.Class_vm_protection_domain));
}

EXPORT jobjectArray JVM_GetClassSigners(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    Handle signers = handle_new(thread, get_ref(from_jni(mirror), known.Class_vm_signers));
    return handle_is_null(signers) ? NULL : to_jni(thread, object_clone(thread, signers));
}

EXPORT void JVM_SetClassSigners(JNIEnv *env, jclass mirror, jobjectArray signers) {
    VM_ENTRY(env);
    if (class_from_jni(mirror)->kind == CLASS_INSTANCE)
        set_ref(from_jni(mirror), known.Class_vm_signers, from_jni(signers));
}

static Value is_instance(JavaThread *thread, Value *arguments) {
    Ref object = value_ref(arguments[1]);
    return int_value(!ref_is_null(object) && class_is_subtype(object_class(object), argument_class(arguments[0])));
}

static Value is_assignable_from(JavaThread *thread, Value *arguments) {
    if (!argument_is_present(thread, arguments[1])) return NO_VALUE;
    const Class *to = argument_class(arguments[0]), *from = argument_class(arguments[1]);
    if (class_is_primitive(to) || class_is_primitive(from)) return int_value(to == from);
    return int_value(class_is_subtype(from, to));
}

static Value superclass(JavaThread *thread, Value *arguments) {
    const Class *class = argument_class(arguments[0]);
    return class_is_interface(class) || class_is_primitive(class) ? NO_VALUE : ref_value(mirror_or_null(class->super));
}

static Value is_interface(JavaThread *thread, Value *arguments) {
    return int_value(class_is_interface(argument_class(arguments[0])));
}

static Value is_array(JavaThread *thread, Value *arguments) {
    return int_value(class_is_array(argument_class(arguments[0])));
}

static Value is_primitive(JavaThread *thread, Value *arguments) {
    return int_value(class_is_primitive(argument_class(arguments[0])));
}

static Value is_hidden(JavaThread *thread, Value *arguments) {
    return int_value(argument_class(arguments[0])->is_hidden);
}

static Value modifiers(JavaThread *thread, Value *arguments) {
    Class *class = argument_class(arguments[0]);
    if (!u32_load(&class->modifiers)) u32_store(&class->modifiers, 1 << 16 | class_modifiers(class));
    return int_value((uint16_t)u32_load(&class->modifiers));
}

static Value access_flags(JavaThread *thread, Value *arguments) {
    return int_value(access_flags_of(argument_class(arguments[0])));
}

const BuiltinRow class_builtins[] = {
    {"java/lang/Class", "isInstance", is_instance},
    {"java/lang/Class", "isAssignableFrom", is_assignable_from},
    {"java/lang/Class", "getSuperclass", superclass},
    {"java/lang/Class", "isInterface", is_interface},
    {"java/lang/Class", "isArray", is_array},
    {"java/lang/Class", "isPrimitive", is_primitive},
    {"java/lang/Class", "isHidden", is_hidden},
    {"java/lang/Class", "getModifiers", modifiers},
    {"jdk/internal/reflect/Reflection", "getClassAccessFlags", access_flags},
    {0},
};
