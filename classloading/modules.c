#include "classloading/modules.h"

#include "classloading/cld_graph.h"
#include "classloading/dictionary.h"
#include "support/vector.h"

Module *java_base_module;
static AtomicByte has_java_base;
// Every set that has had a member of another loader that can die.
static VECTOR(ModuleSet *) weak_sets;

bool java_base_is_defined(void) { return byte_load_acquire(&has_java_base); }

static Module *add_module(Cld *loader, const char *name) {
    Module *module = CLD_NEW(loader, Module);
    module->cld = loader;
    module->name = symbol_of(name);
    module->next = loader->modules->next;
    return loader->modules->next = module;
}

void modules_add_loader(Cld *loader) {
    loader->modules = CLD_NEW(loader, Module);
    loader->modules->cld = loader;
    if (loader->kind == CLD_BOOT) java_base_module = add_module(loader, "java.base");
}

Module *cld_unnamed_module(const Cld *cld) { return cld->loader_cld->modules; }

Ref module_object(const Module *module) {
    Slot *handle = pointer_load_acquire(&module->object);
    return handle ? gc_load(handle) : NULL_REF;
}

void module_set_object(Module *module, Ref object) {
    if (ref_is_null(object) || pointer_load(&module->object)) return;
    pointer_cas_acq_rel(&module->object, NULL, cld_add_handle(module->cld, object));
}

static bool has_name(const void *entry, const void *key) {
    const Symbol *name = ((const Package *)entry)->name;
    return bytes_equal((Bytes){(const uint8_t *)name->text, name->length}, *(const Bytes *)key);
}

static Package *find_locked(const Cld *loader, Bytes name) {
    return table_find(&loader->packages, hash_bytes(name.start, name.length), has_name, &name);
}

static Package *add_package_locked(Module *module, Bytes name) {
    Package *package = CLD_NEW(module->cld, Package);
    package->name = symbol_intern((const char *)name.start, name.length);
    package->module = module;
    table_add(&module->cld->packages, package->name->hash, package);
    return package;
}

static Bytes with_slashes(Text *buffer, const char *name) {
    buffer->length = 0;
    text_append(buffer, name, strlen(name));
    for (char *at = buffer->chars; *at; at++)
        if (*at == '.') *at = '/';
    return (Bytes){(const uint8_t *)buffer->chars, buffer->length};
}

static Bytes package_part(const Symbol *class_name) {
    const char *slash = memrchr(class_name->text, '/', class_name->length);
    return (Bytes){(const uint8_t *)class_name->text, slash ? slash - class_name->text : 0};
}

Package *package_find(Cld *loader, const char *name) {
    SCOPED_TEXT(buffer);
    LOCKED_SCOPE(&dictionary_lock);
    return find_locked(loader, with_slashes(&buffer, name));
}

Package *package_find_of_class(Cld *loader, const Symbol *class_name) {
    LOCKED_SCOPE(&dictionary_lock);
    return find_locked(loader, package_part(class_name));
}

Package *package_for_new_class(Cld *loader, const Symbol *class_name) {
    Bytes name = package_part(class_name);
    LOCKED_SCOPE(&dictionary_lock);
    Package *package = find_locked(loader, name);
    if (!package) {
        bool is_early = loader == boot_cld && name.length && !java_base_is_defined();
        package = add_package_locked(is_early ? java_base_module : cld_unnamed_module(loader), name);
    }
    package->has_classes = true;
    return package;
}

Package **packages_with_classes(Cld *loader, size_t *count) {
    LOCKED_SCOPE(&dictionary_lock);
    Package **found = NEW_ARRAY(Package *, loader->packages.count + 1);
    *count = 0;
    for (uint32_t i = 0; i < loader->packages.capacity; i++) {
        Package *package = loader->packages.entries[i];
        if (package && package->has_classes && package->name->length) found[(*count)++] = package;
    }
    return found;
}

static bool check_is_new_locked(const Cld *loader, const ModuleFacts *facts, LoadError *error) {
    for (const Module *module = loader->modules->next; module; module = module->next)
        if (symbol_is(module->name, facts->name))
            return load_fail(error, LOAD_ILLEGAL_STATE, "Module %s is already defined", facts->name);
    SCOPED_TEXT(buffer);
    for (size_t i = 0; i < facts->package_count; i++) {
        const Package *package = find_locked(loader, with_slashes(&buffer, facts->packages[i]));
        if (!package) continue;
        const Symbol *owner = package->module->name;
        return load_fail(error, LOAD_ILLEGAL_STATE,
                         "Package %s for module %s is already in %s%s%s defined to the class loader", buffer.chars,
                         facts->name, owner ? "another module, " : "the unnamed module", owner ? owner->text : "",
                         owner ? "," : "");
    }
    return true;
}

Module *module_define(Cld *loader, const ModuleFacts *facts, LoadError *error) {
    LOCKED_SCOPE(&dictionary_lock);
    bool is_java_base = loader == boot_cld && !java_base_is_defined() && symbol_is(java_base_module->name, facts->name);
    if (!is_java_base && !check_is_new_locked(loader, facts, error)) return NULL;
    Module *module = is_java_base ? java_base_module : add_module(loader, facts->name);
    module->version = facts->version ? symbol_of(facts->version) : NULL;
    module->location = facts->location ? symbol_of(facts->location) : NULL;
    module->is_open = facts->is_open;
    module_set_object(module, facts->object);
    SCOPED_TEXT(buffer);
    for (size_t i = 0; i < facts->package_count; i++) {
        Bytes name = with_slashes(&buffer, facts->packages[i]);
        if (!is_java_base || !find_locked(loader, name)) add_package_locked(module, name);
    }
    if (is_java_base) byte_store_release(&has_java_base, true);
    return module;
}

static bool set_has_locked(const ModuleSet *set, const Module *module) {
    return table_has_pointer(&set->members, module);
}

static void set_add(ModuleSet *set, Cld *owner, Module *module) {
    LOCKED_SCOPE(&dictionary_lock);
    if (set_has_locked(set, module)) return;
    table_add(&set->members, hash_pointer(module), module);
    if (set->owner || module->cld == owner || module->cld->is_permanent) return;
    set->owner = owner;
    VECTOR_PUSH(&weak_sets, set);
}

static void set_flag(bool *flag) {
    LOCKED_SCOPE(&dictionary_lock);
    *flag = true;
}

void module_add_reads(Module *from, Module *to) {
    if (!to)
        set_flag(&from->reads_all_unnamed);
    else if (from->name && to != java_base_module)
        set_add(&from->reads, from->cld, to);
}

bool module_reads(const Module *from, const Module *to) {
    if (from == to || !from->name || to == java_base_module) return true;
    LOCKED_SCOPE(&dictionary_lock);
    return (!to->name && from->reads_all_unnamed) || set_has_locked(&from->reads, to);
}

void package_export(Package *package, Module *to) {
    if (to)
        set_add(&package->exported_to, package->module->cld, to);
    else
        set_flag(&package->is_exported_to_all);
}

void package_export_to_all_unnamed(Package *package) { set_flag(&package->is_exported_to_all_unnamed); }

bool package_is_exported_to(const Package *package, const Module *to) {
    const Module *module = package->module;
    if (module == to || !module->name || module->is_open) return true;
    LOCKED_SCOPE(&dictionary_lock);
    return package->is_exported_to_all || (!to->name && package->is_exported_to_all_unnamed) ||
           set_has_locked(&package->exported_to, to);
}

static bool is_dead_module(void *entry, void *context) { return cld_is_dead(((Module *)entry)->cld); }

void modules_unlink_dead_locked(void) {
    for (size_t i = weak_sets.count; i-- > 0;) {
        ModuleSet *set = weak_sets.items[i];
        if (!cld_is_dead(set->owner)) {
            table_remove_if(&set->members, is_dead_module, NULL);
            continue;
        }
        ModuleSet *last = VECTOR_POP(&weak_sets);
        weak_sets.items[i] = last;
    }
}

void modules_free(Cld *loader) {
    for (uint32_t i = 0; i < loader->packages.capacity; i++) {
        Package *package = loader->packages.entries[i];
        if (!package) continue;
        symbol_release(package->name);
        table_free(&package->exported_to.members);
    }
    table_free(&loader->packages);
    for (Module *module = loader->modules; module; module = module->next) {
        symbol_release(module->name);
        symbol_release(module->version);
        symbol_release(module->location);
        table_free(&module->reads.members);
    }
}
