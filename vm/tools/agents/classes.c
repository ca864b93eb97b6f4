// What agents ask about classes, and the paths that they add to.
#include "classloading/cld_graph.h"
#include "classloading/dictionary.h"
#include "classloading/link/lookup.h"
#include "classloading/modules.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/library/boot_classes.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/options/options.h"
#include "vm/runtime/options/properties.h"
#include "vm/tools/agents/environment.h"
#include "vm/tools/agents/version.h"

#include <unistd.h>

Class *jvmti_class(jclass mirror) {
    Ref object = from_jni(mirror);
    return !ref_is_null(object) && object_class(object) == known.Class ? mirror_class(object) : NULL;
}

typedef VECTOR(jclass) Mirrors;

// The walk has come by a weak route, and the agent is about to hold the class.
static void add_mirror(Class *class, void *mirrors) {
    if (!class_is_primitive(class) && cld_try_keep_alive(class->cld))
        VECTOR_PUSH((Mirrors *)mirrors, to_jni(current_thread(), class_mirror(class)));
}

static jvmtiError hand_over(Mirrors mirrors, jint *count, jclass **classes) {
    *count = (jint)mirrors.count;
    *classes = mirrors.items;
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_loaded_classes(jvmtiEnv *jvmti, jint *count, jclass **classes) {
    JVMTI_ENTRY();
    Mirrors mirrors = {0};
    cld_graph_each_class(add_mirror, &mirrors);
    return hand_over(mirrors, count, classes);
}

static void add_with_arrays(Class *class, Mirrors *mirrors) {
    for (; class; class = pointer_load_acquire(&class->array_class)) add_mirror(class, mirrors);
}

static jvmtiError get_initiated_classes(jvmtiEnv *jvmti, jobject loader, jint *count, jclass **classes) {
    JVMTI_ENTRY();
    Mirrors mirrors = {0};
    Cld *cld = loader_cld(from_jni(loader));
    VECTOR(Class *) initiated = {0};
    lock_acquire(&dictionary_lock);
    for (size_t i = 0; i < cld->dictionary.capacity; i++) VECTOR_PUSH(&initiated, cld->dictionary.entries[i]);
    lock_release(&dictionary_lock);
    while (initiated.count) add_with_arrays(VECTOR_POP(&initiated), &mirrors);
    VECTOR_FREE(&initiated);
    for (BasicType type = TYPE_BOOLEAN; type <= TYPE_LONG; type++)
        add_with_arrays(primitive_array_classes[type], &mirrors);
    return hand_over(mirrors, count, classes);
}

static jvmtiError is_modifiable(jvmtiEnv *jvmti, jclass mirror, jboolean *answer) {
    JVMTI_ENTRY();
    if (!jvmti_class(mirror)) return JVMTI_ERROR_INVALID_CLASS;
    *answer = class_is_modifiable(jvmti_class(mirror));
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_object_size(jvmtiEnv *jvmti, jobject object, jlong *size_bytes) {
    JVMTI_ENTRY();
    if (ref_is_null(from_jni(object))) return JVMTI_ERROR_INVALID_OBJECT;
    *size_bytes = (jlong)object_size_bytes(from_jni(object));
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_named_module(jvmtiEnv *jvmti, jobject loader, const char *package_name, jobject *module) {
    JVMTI_ENTRY();
    const Package *package = package_find(loader_cld(from_jni(loader)), package_name);
    *module = package && package->module->name ? to_jni(thread, module_object(package->module)) : NULL;
    return JVMTI_ERROR_NONE;
}

static jvmtiError add_to_boot_path(jvmtiEnv *jvmti, const char *path) {
    if (u32_load(&jvmti_phase) != JVMTI_PHASE_ONLOAD)
        return boot_classes_try_append(path) ? JVMTI_ERROR_NONE : JVMTI_ERROR_ILLEGAL_ARGUMENT;
    VECTOR_PUSH(&options.boot_class_path, memory_copy_string(path));
    properties_append_boot_path(path);
    return JVMTI_ERROR_NONE;
}

static jvmtiError add_to_class_path(jvmtiEnv *jvmti, const char *path) {
    JVMTI_ENTRY();
    if (access(path, R_OK)) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    HANDLE_SCOPE(thread);
    Handle loader = handle_new(thread, get_ref(class_mirror(known.ClassLoader), known.ClassLoader_scl));
    SCOPED_SYMBOL name = symbol_of("appendToClassPathForInstrumentation");
    SCOPED_SYMBOL descriptor = symbol_of("(Ljava/lang/String;)V");
    Method *append = class_find_method(object_class(deref(loader)), name, descriptor);
    if (!append || method_is_static(append)) return JVMTI_ERROR_CLASS_LOADER_UNSUPPORTED;
    Handle text = handle_new(thread, string_from_text(thread, path));
    if (!has_exception(thread)) CALL(thread, append, handle_value(loader), handle_value(text));
    return ref_is_null(take_exception(thread)) ? JVMTI_ERROR_NONE : JVMTI_ERROR_INTERNAL;
}

void jvmti_install_classes(JvmtiTable *table) {
    table->GetLoadedClasses = get_loaded_classes;
    table->GetClassLoaderClasses = get_initiated_classes;
    table->IsModifiableClass = is_modifiable;
    table->GetObjectSize = get_object_size;
    table->GetNamedModule = get_named_module;
    table->AddToBootstrapClassLoaderSearch = add_to_boot_path;
    table->AddToSystemClassLoaderSearch = add_to_class_path;
}
