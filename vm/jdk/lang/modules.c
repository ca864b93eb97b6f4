// What java.lang.Module tells the VM, and the packages of the boot loader. The library has checked the arguments.
#include "classloading/modules.h"
#include "support/arena.h"
#include "vm/jdk/entry.h"
#include "vm/runtime/classes/loading.h"
#include "vm/runtime/objects/results.h"
#include "vm/runtime/objects/strings.h"

#include <stdlib.h>
#include <string.h>

static Cld *cld_of_module(Ref object) { return loader_cld(get_ref(object, known.Module_loader)); }

static Module *module_from_jni(jobject module) {
    if (!module) return NULL;
    Ref object = from_jni(module);
    Module *named = FIELD(Module *, object, known.Module_vm_module);
    return named ? named : cld_unnamed_module(cld_of_module(object));
}

static const char *copy_text(Arena *arena, Ref string) {
    if (ref_is_null(string)) return NULL;
    SCOPED_TEXT(text);
    string_print(&text, string);
    return arena_copy(arena, text_chars(&text), text.length + 1);
}

static bool may_define_packages(JavaThread *thread, Ref loader, const ModuleFacts *facts) {
    if (ref_is_null(loader) || object_class(loader) == known.PlatformClassLoader) return true;
    for (size_t i = 0; i < facts->package_count; i++) {
        const char *package = facts->packages[i];
        if (strcmp(package, "java") != 0 && strncmp(package, "java.", strlen("java.")) != 0) continue;
        throw_new(thread, "IllegalArgumentException",
                  "Class loader (instance of): %s tried to define prohibited package name: %s",
                  class_java_name(object_class(loader)), package);
        return false;
    }
    return true;
}

EXPORT void JVM_DefineModule(JNIEnv *env, jobject object, jboolean is_open, jstring version, jstring location,
                             jobjectArray package_names) {
    VM_ENTRY(env);
    __attribute__((cleanup(arena_free))) Arena arena = {0};
    size_t count = package_names ? (size_t)array_length(from_jni(package_names)) : 0;
    const char **packages = ARENA_NEW_ARRAY(&arena, const char *, count);
    for (size_t i = 0; i < count; i++) packages[i] = copy_text(&arena, array_get(from_jni(package_names), i));
    ModuleFacts facts = {
        .object = from_jni(object),
        .name = copy_text(&arena, get_ref(from_jni(object), known.Module_name)),
        .version = copy_text(&arena, from_jni(version)),
        .location = copy_text(&arena, from_jni(location)),
        .packages = packages,
        .package_count = count,
        .is_open = is_open,
    };
    if (!may_define_packages(thread, get_ref(facts.object, known.Module_loader), &facts)) return;

    LoadError error = {0};
    Module *module = module_define(cld_of_module(facts.object), &facts, &error);
    if (!module) {
        throw_load_error(thread, &error);
        return;
    }
    FIELD(Module *, facts.object, known.Module_vm_module) = module;
    if (module == java_base_module) mirrors_patch_modules();
}

EXPORT void JVM_SetBootLoaderUnnamedModule(JNIEnv *env, jobject module) {
    VM_ENTRY(env);
    module_set_object(cld_unnamed_module(boot_cld), from_jni(module));
    mirrors_patch_modules();
}

EXPORT void JVM_AddReadsModule(JNIEnv *env, jobject from, jobject to) {
    VM_ENTRY(env);
    Module *reader = module_from_jni(from);
    if (reader->name) module_add_reads(reader, module_from_jni(to));
}

static Package *find_package(Cld *loader, jstring name) {
    SCOPED_TEXT(text);
    string_print(&text, from_jni(name));
    return package_find(loader, text_chars(&text));
}

// NULL if there is nothing to record, since the module exports everything; or having thrown.
static Package *package_to_export(JavaThread *thread, jobject from, jstring name) {
    Module *module = module_from_jni(from);
    if (!module->name || module->is_open) return NULL;
    Package *package = find_package(module->cld, name);
    if (package && package->module == module) return package;
    SCOPED_SYMBOL missing = string_to_symbol(from_jni(name));
    throw_new(thread, "IllegalArgumentException", "Package %s not found in from_module %s", missing->text,
              module->name->text);
    return NULL;
}

EXPORT void JVM_AddModuleExports(JNIEnv *env, jobject from, jstring name, jobject to) {
    VM_ENTRY(env);
    Package *package = package_to_export(thread, from, name);
    if (package) package_export(package, module_from_jni(to));
}

EXPORT void JVM_AddModuleExportsToAll(JNIEnv *env, jobject from, jstring name) {
    JVM_AddModuleExports(env, from, name, NULL);
}

EXPORT void JVM_AddModuleExportsToAllUnnamed(JNIEnv *env, jobject from, jstring name) {
    VM_ENTRY(env);
    Package *package = package_to_export(thread, from, name);
    if (package) package_export_to_all_unnamed(package);
}

// Where the boot loader has found the package's classes. NULL if it has none, or only generated ones such as proxies.
static const char *boot_location(const Package *package) {
    if (!package || !package->has_classes) return NULL;
    const Module *module = package->module;
    const Symbol *location = module->name ? module->location : pointer_load_acquire(&package->boot_source);
    return location ? location->text : NULL;
}

EXPORT jstring JVM_GetSystemPackage(JNIEnv *env, jstring name) {
    VM_ENTRY(env);
    return to_jni(thread, string_from_text(thread, boot_location(find_package(boot_cld, name))));
}

EXPORT jobjectArray JVM_GetSystemPackages(JNIEnv *env) {
    VM_ENTRY(env);
    size_t count;
    Package **packages = packages_with_classes(boot_cld, &count);
    HandleMark list = handle_mark(thread);
    for (size_t i = 0; i < count; i++)
        if (boot_location(packages[i]) && !list_add(thread, string_or_null(thread, packages[i]->name))) break;
    free(packages);
    return to_jni(thread, list_to_array(list, known.String));
}
