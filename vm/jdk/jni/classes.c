// JNI: finding and defining classes, and naming their members.
#include "classloading/link/lookup.h"
#include "vm/jdk/jni/table.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/runtime/classes/initialization.h"
#include "vm/runtime/classes/loading.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/frames/stack_walk.h"
#include "vm/runtime/objects/object.h"

#include <string.h>

static jclass local_class(JavaThread *thread, const Class *class) {
    return class ? local_new(thread, class_mirror(class)) : NULL;
}

static Cld *system_loader(void) { return loader_cld(get_ref(class_mirror(known.ClassLoader), known.ClassLoader_scl)); }

// The loader of the running native method; in JNI_OnLoad, of the class that asked for the library. In JNI_OnUnload,
// when that is gone, and with no Java frame at all, the system loader.
static Cld *callers_loader(JavaThread *thread) {
    StackWalk walk = stack_walk_start(thread);
    JavaFrame top;
    if (!stack_walk_next(&walk, &top)) return system_loader();
    if (top.method->holder != known.NativeLibraries) return top.method->holder->cld;
    Ref asker = value_ref(call_method(thread, known.NativeLibraries_getFromClass, NULL));
    if (has_exception(thread)) return NULL;
    return ref_is_null(asker) ? system_loader() : mirror_class(asker)->cld;
}

// Some libraries write "Ljava/lang/String;", which `java` accepts. No class has a semicolon in its name.
static Symbol *unwrapped_name(const char *name) {
    size_t length = strlen(name);
    bool is_wrapped = length > 2 && name[0] == 'L' && name[1] != '[' && name[length - 1] == ';';
    return is_wrapped ? symbol_intern(name + 1, length - 2) : symbol_of(name);
}

static jclass find_class(JNIEnv *env, const char *name) {
    JNI_ENTRY(env);
    if (!name) {
        throw_new(thread, "NoClassDefFoundError", "No class name given");
        return NULL;
    }
    Cld *loader = callers_loader(thread);
    SCOPED_SYMBOL symbol = unwrapped_name(name);
    Class *class = loader ? load_class(thread, loader, symbol) : NULL;
    return class && initialize_class(thread, class) ? local_class(thread, class) : NULL;
}

static Ref define_in(JavaThread *thread, jobject loader, const char *name, Bytes bytes) {
    HANDLE_SCOPE(thread);
    Handle kept_loader = handle_from_jni(thread, loader);
    SCOPED_SYMBOL symbol = name ? symbol_of(name) : NULL;
    return define_class(
        thread, &(ClassDefinition){
                    .loader = loader_cld(deref(kept_loader)), .bytes = bytes, .name = symbol, .is_from_jni = true});
}

static jclass define_class_from_bytes(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes, jsize length) {
    JNI_ENTRY(env);
    return local_new(thread,
                     define_in(thread, loader, name, (Bytes){(const uint8_t *)bytes, bytes ? MAX(length, 0) : 0}));
}

static jclass get_superclass(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    Class *class = class_from_jni(mirror);
    return class_is_interface(class) || class_is_primitive(class) ? NULL : local_class(thread, class->super);
}

static jboolean is_assignable_from(JNIEnv *env, jclass from, jclass to) {
    VM_ENTRY(env);
    Class *source = class_from_jni(from);
    Class *target = class_from_jni(to);
    return class_is_primitive(source) || class_is_primitive(target) ? source == target
                                                                    : class_is_subtype(source, target);
}

static jclass get_object_class(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    return local_class(thread, object_class(from_jni(object)));
}

static jboolean is_instance_of(JNIEnv *env, jobject object, jclass mirror) {
    VM_ENTRY(env);
    Ref instance = from_jni(object);
    Class *class = class_from_jni(mirror);
    return ref_is_null(instance) || (!class_is_primitive(class) && class_is_subtype(object_class(instance), class));
}

static jobject get_module(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    Ref object = from_jni(mirror);
    if (ref_is_null(object))
        throw_new(thread, "NullPointerException", "class is null");
    else if (object_class(object) != known.Class)
        throw_new(thread, "IllegalArgumentException", "Invalid class");
    else
        return local_new(thread, get_ref(object, known.Class_module));
    return NULL;
}

static jmethodID find_method_id(JNIEnv *env, jclass mirror, const char *name, const char *descriptor, bool is_static) {
    JNI_ENTRY(env);
    Class *class = class_from_jni(mirror);
    if (!initialize_class(thread, class)) return NULL;
    SCOPED_SYMBOL name_symbol = symbol_of(name ? name : "<init>");
    SCOPED_SYMBOL descriptor_symbol = symbol_of(descriptor);
    Method *method = name_symbol->text[0] == '<' || class_is_primitive(class)
                         ? class_declared_method(class, name_symbol, descriptor_symbol)
                         : class_find_method(class, name_symbol, descriptor_symbol);
    if (method && method->descriptor == descriptor_symbol && method_is_static(method) == is_static)
        return (jmethodID)method;
    throw_new(thread, "NoSuchMethodError", "%s", name_symbol->text);
    return NULL;
}

// A static field hides no instance field here, nor the reverse.
static Field *find_field_of_kind(const Class *class, const Symbol *name, const Symbol *descriptor, bool is_static) {
    for (; class; class = class->super) {
        Field *field = class_find_field(class, name, descriptor);
        if (!field || field_is_static(field) == is_static) return field;
    }
    return NULL;
}

static jfieldID find_field_id(JNIEnv *env, jclass mirror, const char *name, const char *descriptor, bool is_static) {
    JNI_ENTRY(env);
    Class *class = class_from_jni(mirror);
    if (!initialize_class(thread, class)) return NULL;
    SCOPED_SYMBOL name_symbol = symbol_of(name);
    SCOPED_SYMBOL descriptor_symbol = symbol_of(descriptor);
    Field *field = find_field_of_kind(class, name_symbol, descriptor_symbol, is_static);
    if (!field) {
        throw_new(thread, "NoSuchFieldError", "%s", name);
        return NULL;
    }
    // The class may have left an interface uninitialized, and so without even its constants.
    return !class_is_interface(field->holder) || initialize_class(thread, field->holder) ? (jfieldID)field : NULL;
}

static jmethodID get_method_id(JNIEnv *env, jclass mirror, const char *name, const char *descriptor) {
    return find_method_id(env, mirror, name, descriptor, false);
}

static jmethodID get_static_method_id(JNIEnv *env, jclass mirror, const char *name, const char *descriptor) {
    return find_method_id(env, mirror, name, descriptor, true);
}

static jfieldID get_field_id(JNIEnv *env, jclass mirror, const char *name, const char *descriptor) {
    return find_field_id(env, mirror, name, descriptor, false);
}

static jfieldID get_static_field_id(JNIEnv *env, jclass mirror, const char *name, const char *descriptor) {
    return find_field_id(env, mirror, name, descriptor, true);
}

static jmethodID from_reflected_method(JNIEnv *env, jobject reflected) {
    JNI_ENTRY(env);
    Method *method = reflected_method(from_jni(reflected));
    return initialize_class(thread, method->holder) ? (jmethodID)method : NULL;
}

static jfieldID from_reflected_field(JNIEnv *env, jobject reflected) {
    JNI_ENTRY(env);
    Field *field = reflected_field(from_jni(reflected));
    return initialize_class(thread, field->holder) ? (jfieldID)field : NULL;
}

static jobject to_reflected_method(JNIEnv *env, jclass mirror, jmethodID id, jboolean is_static) {
    JNI_ENTRY(env);
    return local_new(thread, reflect_method(thread, (Method *)id));
}

static jobject to_reflected_field(JNIEnv *env, jclass mirror, jfieldID id, jboolean is_static) {
    JNI_ENTRY(env);
    return local_new(thread, reflect_field(thread, (Field *)id));
}

void jni_install_classes(JniTable *table) {
    table->FindClass = find_class;
    table->DefineClass = define_class_from_bytes;
    table->GetSuperclass = get_superclass;
    table->IsAssignableFrom = is_assignable_from;
    table->GetObjectClass = get_object_class;
    table->IsInstanceOf = is_instance_of;
    table->GetModule = get_module;
    table->GetMethodID = get_method_id;
    table->GetStaticMethodID = get_static_method_id;
    table->GetFieldID = get_field_id;
    table->GetStaticFieldID = get_static_field_id;
    table->FromReflectedMethod = from_reflected_method;
    table->FromReflectedField = from_reflected_field;
    table->ToReflectedMethod = to_reflected_method;
    table->ToReflectedField = to_reflected_field;
}
