// Modules and packages, as far as link-time access checks and stack traces need them.
//
// Invariant: both live in their loader's CLD, and there is one Package per name and loader, so two classes share a
// run-time package exactly when their pointers are equal. Reads and qualified exports are weak: they keep no loader
// alive, and Unlink removes those that name a dead module. No function here reaches a safepoint.
#pragma once

#include "classloading/class.h"
#include "classloading/parts/error.h"
#include "support/table.h"

// Weak references to modules.
typedef struct {
    Table members;
    Cld *owner; // Set once a member may die before the set does.
} ModuleSet;

typedef struct Module {
    Symbol *name;               // "java.base"; NULL for an unnamed module.
    Symbol *version, *location; // Either may be NULL.
    Cld *cld;
    AtomicPointer object; // The Slot of its java.lang.Module, in the CLD's handles. See module_object().
    bool is_open;
    AtomicByte has_changed_class; // Set by later folders.

    // Under the dictionary lock.
    bool reads_all_unnamed;
    ModuleSet reads;
    struct Module *next; // Of the same loader.
} Module;

struct Package {
    Symbol *name; // "java/lang"; empty for the unnamed package.
    Module *module;
    AtomicPointer boot_source; // A Symbol: the entry of -Xbootclasspath/a that its first class came from, if any.

    // Under the dictionary lock.
    bool has_classes;
    bool is_exported_to_all, is_exported_to_all_unnamed;
    ModuleSet exported_to;
};

// Exists from classloading_initialize(). Until module_define() brings it, every boot package belongs to it.
EXTERN Module *java_base_module;
bool java_base_is_defined(void);

Module *cld_unnamed_module(const Cld *cld);
static inline Module *class_module(const Class *class) { return class->package->module; }

// Null until module_set_object() or module_define().
Ref module_object(const Module *module);
void module_set_object(Module *module, Ref object); // For an unnamed module. The first call counts.

typedef struct {
    Ref object;
    const char *name, *version, *location; // The last two may be NULL.
    const char *const *packages;           // With dots or slashes.
    size_t package_count;
    bool is_open;
} ModuleFacts;

// Fails with LOAD_ILLEGAL_STATE if the loader already has the module, or one of its packages.
Module *module_define(Cld *loader, const ModuleFacts *facts, LoadError *error);
void module_add_reads(Module *from, Module *to); // A NULL `to` means all unnamed modules.
bool module_reads(const Module *from, const Module *to);

// A package of one of the loader's modules, or one in which it has defined a class; else NULL. Dots or slashes.
Package *package_find(Cld *loader, const char *name);
// The same for the package of a class such as "java/lang/String". For the boot loader this says which module to
// search; before java.base is defined, NULL means java.base.
Package *package_find_of_class(Cld *loader, const Symbol *class_name);
void package_export(Package *package, Module *to); // A NULL `to` means everyone.
void package_export_to_all_unnamed(Package *package);
bool package_is_exported_to(const Package *package, const Module *to);
// The packages in which the loader has defined a class. The caller frees the array.
Package **packages_with_classes(Cld *loader, size_t *count);

// For classloading/ itself.
void modules_add_loader(Cld *loader);
Package *package_for_new_class(Cld *loader, const Symbol *class_name);
void modules_unlink_dead_locked(void);
void modules_free(Cld *loader);
