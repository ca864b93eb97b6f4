// The loader constraints that preparation imposes (JVMS 5.4.2): a method and the one that it overrides or implements
// must mean the same classes by their descriptor.
#include "classloading/cld.h"
#include "classloading/dictionary.h"
#include "classloading/link/access.h"
#include "classloading/link/definition.h"
#include "classloading/link/lookup.h"

static bool fail(const Class *class, const Method *selected, const Method *overridden, const Symbol *disputed,
                 LoadError *error) {
    SCOPED_TEXT(method);
    SCOPED_TEXT(type);
    SCOPED_TEXT(origins);
    bool is_interface = class_is_interface(overridden->holder);
    const Class *first = (is_interface ? overridden : selected)->holder;
    const Class *second = (is_interface ? selected : overridden)->holder;
    method_print(&method, is_interface ? overridden : selected);
    text_append_dotted(&type, disputed->text, disputed->length);
    class_print_origin_and_parent(&origins, first);
    text_printf(&origins, "; ");
    class_print_origin_and_parent(&origins, second);
    if (is_interface)
        load_fail(error, LOAD_LINKAGE,
                  "loader constraint violation in interface itable initialization for class %s: when selecting method "
                  "'%s' the class loader %s for super interface %s, and the class loader %s of the selected method's "
                  "%s, %s",
                  class_java_name(class), method.chars, first->cld->name->text, class_java_name(first),
                  second->cld->name->text, class_kind_name(second), class_java_name(second));
    else
        load_fail(error, LOAD_LINKAGE,
                  "loader constraint violation for class %s: when selecting overriding method '%s' the class loader %s "
                  "of the selected method's type %s, and the class loader %s for its super type %s",
                  class_java_name(class), method.chars, first->cld->name->text, class_java_name(first),
                  second->cld->name->text, class_java_name(second));
    return load_fail(error, LOAD_LINKAGE, " have different Class objects for the type %s used in the signature (%s)",
                     type.chars, origins.chars);
}

static bool check(const Class *class, const Method *selected, const Method *overridden, LoadError *error) {
    if (!selected || selected == overridden) return true;
    SCOPED_SYMBOL disputed = constraints_add_for_descriptor(selected->descriptor, selected->holder->cld->loader_cld,
                                                            overridden->holder->cld->loader_cld);
    return !disputed || fail(class, selected, overridden, disputed, error);
}

// What is listed in a row that the class shares with its superclass has been checked there.
static bool check_row(const Class *class, const ItableRow *row, bool is_shared, LoadError *error) {
    const Class *interface = row->interface;
    for (const Method *method = interface->methods; method < interface->methods + interface->method_count; method++) {
        if (method->table_index == NO_TABLE_INDEX) continue;
        const Method *listed = row->methods[method->table_index];
        if (listed && is_shared) continue;
        if (!check(class, listed ? listed : class_select_unlisted_method(class, method), method, error)) return false;
    }
    return true;
}

bool class_check_override_constraints(Class *class, LoadError *error) {
    // The supertypes of a boot class are boot classes.
    if (class->cld->loader_cld == boot_cld || class_is_interface(class)) return true;
    const Class *super = class->super;
    for (uint32_t slot = 0; slot < super->vtable_length; slot++)
        if (!check(class, class->vtable_declarations[slot], super->vtable_declarations[slot], error)) return false;
    for (uint32_t i = 0; i < class->itable_length; i++) {
        bool is_shared = i < super->itable_length && class->itable[i].methods == super->itable[i].methods;
        if (!check_row(class, &class->itable[i], is_shared, error)) return false;
    }
    return true;
}
