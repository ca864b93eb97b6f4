// Defining a class: the steps of classloading/link/definition.h, with the Java that runs between them.
#include "classloading/dictionary.h"
#include "classloading/link/definition.h"
#include "classloading/modules.h"
#include "classloading/versions.h"
#include "gc/gc.h"
#include "logging/log.h"
#include "support/probe.h"
#include "vm/runtime/classes/loading.h"
#include "vm/runtime/classes/mirror.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/library/jdk_home.h"
#include "vm/runtime/options/options.h"
#include "vm/runtime/tools_host.h"

#include <string.h>

// The classes whose supertypes this thread is loading. To meet one of them again is to have gone in a circle.
typedef struct Deriving {
    const Class *class;
    const struct Deriving *outer;
} Deriving;
static __thread const Deriving *innermost;

static bool is_circular(const Class *class) {
    for (const Deriving *each = innermost; each; each = each->outer)
        if (each->class->name == class->name && each->class->cld == class->cld) return true;
    return false;
}

static Class *load_supertype(JavaThread *thread, const Class *class, unsigned index) {
    return load_class(thread, class->cld, constant_text(&class->pool, index));
}

static bool derive(JavaThread *thread, Class *class, LoadError *error) {
    if (is_circular(class)) {
        throw_new(thread, "ClassCircularityError", "%s", class->name->text);
        return false;
    }
    Deriving deriving = {class, innermost};
    innermost = &deriving;
    Class **interfaces = NEW_ARRAY(Class *, class->interface_count + 1);
    for (unsigned i = 0; i < class->interface_count && !has_exception(thread); i++)
        interfaces[i] = load_supertype(thread, class, class->interface_indexes[i]);
    Class *super =
        class->super_index && !has_exception(thread) ? load_supertype(thread, class, class->super_index) : NULL;
    innermost = deriving.outer;
    bool is_derived = !has_exception(thread) && class_derive(class, super, interfaces, error);
    free(interfaces);
    return is_derived;
}

static bool is_boot_or_platform(const Cld *loader) {
    return loader == boot_cld || (loader->parent == boot_cld && known.BuiltinClassLoader &&
                                  class_is_subtype(object_class(cld_loader(loader)), known.BuiltinClassLoader));
}

static bool check_package(JavaThread *thread, const Class *class, const Cld *loader) {
    if (!is_reserved_class_name(class->name->text) || is_boot_or_platform(loader)) return true;
    const char *name = class_java_name(class);
    throw_new(thread, "SecurityException", "Prohibited package name: %.*s", (int)(strrchr(name, '.') - name), name);
    return false;
}

// Until Class is loaded there can be no mirror: load_primordial_classes() makes up for it.
static bool give_mirror(JavaThread *thread, Class *class, const ClassDefinition *definition) {
    return !known.Class || mirror_create(thread, class, definition->protection_domain, definition->class_data);
}

static bool publish(Class *class, const ClassDefinition *definition, LoadError *error) {
    AtomicPointer *source = &class->package->boot_source;
    if (definition->origin == FROM_BOOT_APPEND && !pointer_load(source))
        pointer_cas_acq_rel(source, NULL, symbol_of(definition->source));
    return class_publish(class, error);
}

static bool is_of_library(const ClassDefinition *definition) {
    return definition->loader == boot_cld && definition->origin != FROM_BOOT_APPEND;
}

ClassSource class_source_of(const ClassDefinition *definition) {
    bool is_as_shipped = is_of_library(definition) && !definition->is_from_jni && !definition->is_transformed;
    return (ClassSource){
        .bytes = definition->bytes,
        .expected_name = definition->name,
        .bytes_are_permanent = definition->origin == FROM_BOOT_MODULE && !definition->is_transformed,
        .is_hidden = definition->is_hidden,
        .is_trusted = is_as_shipped || is_reflection_loader(definition->loader) || !options.verify_bytecode,
        .is_privileged = definition->is_privileged || is_boot_or_platform(definition->loader),
        .allows_preview = options.enable_preview,
        .newest_version = (uint16_t)(options.jdk_version + CLASS_VERSION_OVER_JDK),
    };
}

static void keep_untransformed(Class *class, Bytes file) {
    class->versions = CLASS_NEW_ARRAY(class, Versions, 1);
    class->versions->file = (Bytes){memcpy(class_allocate(class, file.length), file.start, file.length), file.length};
}

// Fails with an exception pending, or else with `error` filled in.
static Class *try_define(JavaThread *thread, Cld *cld, const ClassDefinition *definition, LoadError *error) {
    ClassSource source = class_source_of(definition);
    Class *class = class_parse(cld, &source, error);
    if (!class) return NULL;
    class->is_trusted |= is_of_library(definition);
    if (definition->untransformed.start) keep_untransformed(class, definition->untransformed);
    if (definition->nest_host) {
        cld_record_dependency(cld, definition->nest_host);
        pointer_store(&class->nest_host, definition->nest_host);
    }
    // The name is checked early too, since the mirror's handle could never be taken back.
    if (check_package(thread, class, definition->loader) && derive(thread, class, error) &&
        (class->is_hidden || dictionary_check_definition(class, error)) && give_mirror(thread, class, definition) &&
        publish(class, definition, error)) {
        LOG_INFO(TAGS_CLASS_LOAD, "%s source: %s", class_java_name(class),
                 definition->source ? definition->source : "__JVM_DefineClass__");
        return class;
    }
    class_discard(class);
    return definition->origin != FROM_JAVA && !has_exception(thread) ? dictionary_find(cld, definition->name) : NULL;
}

static Ref define_as_given(JavaThread *thread, const ClassDefinition *definition) {
    bool is_weak = definition->is_hidden && !definition->is_strong;
    Cld *cld = is_weak ? cld_begin_hidden_definition(definition->loader) : definition->loader;
    if (options.stress_class_unloading && !cld->is_permanent) gc_request(GC_CAUSE_METADATA);
    PROBE(race);
    LoadError error = {0};
    Class *class = NULL;
    for (unsigned attempts = 0; !(class = try_define(thread, cld, definition, &error)) && !has_exception(thread);)
        if (!reclaim_metadata(&error, &attempts)) {
            throw_load_error(thread, &error);
            break;
        }
    text_free(&error.message);
    Ref mirror = class && class->mirror ? class_mirror(class) : NULL_REF;
    if (is_weak) cld_end_hidden_definition(cld);
    return mirror;
}

AtomicByte agents_watch_class_files;

Ref define_class(JavaThread *thread, const ClassDefinition *definition) {
    if (LIKELY(!byte_load(&agents_watch_class_files)) || definition->is_hidden)
        return define_as_given(thread, definition);
    ClassDefinition transformed = *definition;
    TransformedFiles files = tools_host_transform(thread, &transformed);
    Ref mirror = has_exception(thread) ? NULL_REF : define_as_given(thread, &transformed);
    free(files.blocks[0]);
    free(files.blocks[1]);
    return mirror;
}
