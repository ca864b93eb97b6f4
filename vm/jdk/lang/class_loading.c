// Finding and defining classes on behalf of Class, ClassLoader and Lookup. Names in C strings have slashes.
#include "classloading/dictionary.h"
#include "vm/jdk/entry.h"
#include "vm/runtime/classes/initialization.h"
#include "vm/runtime/classes/loading.h"
#include "vm/runtime/objects/results.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/resolution/resolution.h"

#include <string.h>

// The flags of JVM_LookupDefineClass.
enum { DEFINE_NESTMATE = 1, DEFINE_HIDDEN = 2, DEFINE_STRONG = 4, DEFINE_PRIVILEGED = 8 };

EXPORT jclass JVM_FindPrimitiveClass(JNIEnv *env, const char *name) {
    VM_ENTRY(env);
    for (BasicType type = TYPE_BOOLEAN; type < TYPE_LIMIT; type++)
        if (type != TYPE_REFERENCE && strcmp(name, type_name(type)) == 0)
            return to_jni(thread, class_mirror(primitive_classes[type]));
    throw_new(thread, "ClassNotFoundException", "%s", name);
    return NULL;
}

EXPORT jclass JVM_FindClassFromBootLoader(JNIEnv *env, const char *text) {
    VM_ENTRY(env);
    SCOPED_SYMBOL name = symbol_of(text);
    return to_jni(thread, mirror_or_null(load_class_or_null(thread, boot_cld, name)));
}

EXPORT jclass JVM_FindClassFromCaller(JNIEnv *env, const char *text, jboolean initialize, jobject loader,
                                      jclass caller) {
    VM_ENTRY(env);
    SCOPED_SYMBOL name = symbol_of(text);
    Cld *cld = loader_cld(from_jni(loader));
    Class *class = load_class_or_null(thread, cld, name);
    if (!class && !has_exception(thread)) throw_new(thread, "ClassNotFoundException", "%s", text);
    if (!class || (caller && !check_package_access(thread, class_from_jni(caller), cld, class))) return NULL;
    if (initialize && !initialize_class(thread, class)) return NULL;
    return to_jni(thread, class_mirror(class));
}

EXPORT jclass JVM_FindLoadedClass(JNIEnv *env, jobject loader, jstring dotted_name) {
    VM_ENTRY(env);
    Cld *cld = cld_of_loader(from_jni(loader));
    if (!cld || !dotted_name) return NULL;
    SCOPED_SYMBOL name = string_to_class_name(from_jni(dotted_name));
    return to_jni(thread, mirror_or_null(dictionary_find(cld, name)));
}

EXPORT jclass JVM_DefineClassWithSource(JNIEnv *env, const char *text, jobject loader, const jbyte *bytes, jsize length,
                                        jobject protection_domain, const char *source) {
    VM_ENTRY(env);
    SCOPED_SYMBOL name = text ? symbol_of(text) : NULL;
    ClassDefinition definition = {
        .loader = loader_cld(from_jni(loader)),
        .bytes = {(const uint8_t *)bytes, (uint32_t)length},
        .name = name,
        .source = source ? source : "__JVM_DefineClass__",
        .protection_domain = handle_from_jni(thread, protection_domain),
    };
    return to_jni(thread, define_class(thread, &definition));
}

EXPORT jclass JVM_LookupDefineClass(JNIEnv *env, jclass lookup_mirror, const char *text, const jbyte *bytes,
                                    jsize length, jobject protection_domain, jboolean initialize, jint flags,
                                    jobject class_data) {
    VM_ENTRY(env);
    Class *lookup = class_from_jni(lookup_mirror);
    Class *nest_host = flags & DEFINE_NESTMATE ? resolve_nest_host(thread, lookup) : NULL;
    if (has_exception(thread)) return NULL;
    SCOPED_SYMBOL name = text ? symbol_of(text) : NULL;
    ClassDefinition definition = {
        .loader = lookup->cld->loader_cld,
        .bytes = {(const uint8_t *)bytes, (uint32_t)length},
        .name = name,
        .source = nest_host ? class_java_name(nest_host) : "__JVM_LookupDefineClass__",
        .protection_domain = handle_from_jni(thread, protection_domain),
        .class_data = handle_from_jni(thread, class_data),
        .nest_host = nest_host,
        .is_hidden = flags & DEFINE_HIDDEN,
        .is_strong = flags & DEFINE_STRONG,
        .is_privileged = flags & DEFINE_PRIVILEGED,
    };
    // Loading the supertypes may reuse the buffer that holds the host's name.
    SCOPED_SYMBOL source = symbol_of(definition.source);
    definition.source = source->text;
    jclass mirror = to_jni(thread, define_class(thread, &definition));
    if (!mirror) return NULL;
    Class *class = class_from_jni(mirror);
    return (initialize ? initialize_class(thread, class) : link_class(thread, class)) ? mirror : NULL;
}
