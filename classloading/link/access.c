#include "classloading/link/access.h"

#include "classloading/cld.h"
#include "classloading/modules.h"

// The version of a module that is part of the JDK's own image would only be noise.
static bool shows_version(const Module *module) {
    if (!module->version || module == java_base_module) return false;
    return !module->location || strncmp(module->location->text, "jrt:/", strlen("jrt:/")) != 0;
}

static void print_module_and_loader(Text *text, const Class *class) {
    const Module *module = class_module(class);
    if (module->name)
        text_printf(text, "module %s", module->name->text);
    else
        text_printf(text, "unnamed module");
    if (shows_version(module)) text_printf(text, "@%s", module->version->text);
    text_printf(text, " of loader %s", class->cld->name->text);
}

void class_print_origin(Text *text, const Class *class) {
    class_print_name(text, class);
    text_printf(text, " is in ");
    print_module_and_loader(text, class);
}

void class_print_origin_and_parent(Text *text, const Class *class) {
    class_print_origin(text, class);
    const Cld *cld = class->cld->loader_cld;
    bool is_built_in = symbol_is(cld->name, "'app'") || symbol_is(cld->name, "'platform'");
    const Cld *parent = is_built_in ? NULL : cld_parent(cld);
    if (parent) text_printf(text, ", parent loader %s", parent->name->text);
}

void class_print_origins(Text *text, const Class *one, const Class *other) {
    if (class_module(one) != class_module(other)) {
        class_print_origin(text, one);
        text_printf(text, "; ");
        class_print_origin(text, other);
        return;
    }
    class_print_name(text, one);
    text_printf(text, " and ");
    class_print_name(text, other);
    text_printf(text, " are in ");
    print_module_and_loader(text, one);
}

// Ends the message with both origins in brackets.
static bool fail_with_origins(LoadError *error, const Class *one, const Class *other) {
    SCOPED_TEXT(origins);
    class_print_origins(&origins, one, other);
    return load_fail(error, LOAD_ILLEGAL_ACCESS, " (%s)", origins.chars);
}

// As Module.toString() does, once the object has its identity hash.
static void print_module(Text *text, const Module *module) {
    if (module->name) {
        text_printf(text, "module %s", module->name->text);
        return;
    }
    Ref object = module_object(module);
    uint32_t hash = ref_is_null(object) ? 0 : u32_load(object_status(object)) >> STATUS_HASH_SHIFT;
    text_printf(text, "unnamed module @0x%x", hash);
}

static bool check_modules(const Class *from, const Class *to, const char *prefix, LoadError *error) {
    const Module *source = class_module(from), *target = class_module(to);
    bool reads = module_reads(source, target);
    if (reads && package_is_exported_to(to->package, source)) return true;
    SCOPED_TEXT(source_name);
    SCOPED_TEXT(target_name);
    print_module(&source_name, source);
    print_module(&target_name, target);
    load_fail(error, LOAD_ILLEGAL_ACCESS, "%sclass %s (in %s) cannot access class %s (in %s) because ", prefix,
              class_java_name(from), source_name.chars, class_java_name(to), target_name.chars);
    if (!reads)
        return load_fail(error, LOAD_ILLEGAL_ACCESS, "%s does not read %s", source_name.chars, target_name.chars);
    SCOPED_TEXT(package);
    text_append_dotted(&package, to->package->name->text, to->package->name->length);
    return load_fail(error, LOAD_ILLEGAL_ACCESS, "%s does not export %s to %s", target_name.chars, package.chars,
                     source_name.chars);
}

static bool needs_no_check(const Class *from, const Class *to) {
    return from->package == to->package || from->is_accessor || class_is_primitive(to);
}

bool access_check_class(const Class *from, const Class *to, LoadError *error) {
    to = class_element(to);
    if (needs_no_check(from, to)) return true;
    if (to->access & ACC_PUBLIC) return check_modules(from, to, "", error);
    load_fail(error, LOAD_ILLEGAL_ACCESS, "failed to access class %s from class %s", class_java_name(to),
              class_java_name(from));
    return fail_with_origins(error, to, from);
}

bool access_check_supertype(const Class *class, const Class *supertype, LoadError *error) {
    if (needs_no_check(class, supertype)) return true;
    bool is_interface = class_is_interface(supertype);
    if (supertype->access & ACC_PUBLIC)
        return check_modules(
            class, supertype,
            is_interface ? "superinterface check failed: " : "superclass access check failed: ", error);
    const char *role = is_interface                       ? "superinterface"
                       : supertype->access & ACC_ABSTRACT ? "abstract superclass"
                                                          : "superclass";
    load_fail(error, LOAD_ILLEGAL_ACCESS, "class %s cannot access its %s %s", class_java_name(class), role,
              class_java_name(supertype));
    return fail_with_origins(error, class, supertype);
}

static bool allows_member(const Class *from, const Class *named, const Class *holder, unsigned access,
                          bool are_nestmates) {
    if (access & ACC_PUBLIC || from == holder || from->is_accessor) return true;
    if (access & ACC_PRIVATE) return are_nestmates;
    if (from->package == holder->package) return true;
    // An interface is a subtype of Object, but no subclass.
    if (!(access & ACC_PROTECTED) || class_is_interface(from) || !class_is_subtype(from, holder)) return false;
    return access & ACC_STATIC || class_is_subtype(from, named) || class_is_subtype(named, from);
}

static const char *visibility_name(unsigned access) {
    return access & ACC_PRIVATE ? "private " : access & ACC_PROTECTED ? "protected " : "";
}

bool access_check_field(const Class *from, const Class *named, const Field *field, bool are_nestmates,
                        LoadError *error) {
    if (allows_member(from, named, field->holder, field->access, are_nestmates)) return true;
    load_fail(error, LOAD_ILLEGAL_ACCESS, "class %s tried to access %sfield %s.%s", class_java_name(from),
              visibility_name(field->access), class_java_name(field->holder), field->name->text);
    return fail_with_origins(error, from, field->holder);
}

bool access_check_method(const Class *from, const Class *named, const Method *method, bool are_nestmates,
                         LoadError *error) {
    if (class_is_array(named) && symbol_is(method->name, "clone")) return true; // Public in arrays (JLS 10.7).
    if (allows_member(from, named, method->holder, method->access, are_nestmates)) return true;
    SCOPED_TEXT(name);
    method_print(&name, method);
    load_fail(error, LOAD_ILLEGAL_ACCESS, "class %s tried to access %s%smethod '%s'", class_java_name(from),
              method->access & ACC_ABSTRACT ? "abstract " : "", visibility_name(method->access), name.chars);
    return fail_with_origins(error, from, method->holder);
}

unsigned class_nest_host_index(const Class *class) {
    Bytes body = class_find_attribute(class, class->attributes, "NestHost");
    return body.start && !class->is_hidden ? read_u2(body.start) : 0;
}

bool class_accepts_nest_member(const Class *host, const Class *member) {
    return host->package == member->package &&
           class_list_has(host, class_find_attribute(host, host->attributes, "NestMembers"), member->name);
}
