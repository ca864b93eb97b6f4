#include "classloading/link/lookup.h"

Field *class_declared_field(const Class *class, const Symbol *name, const Symbol *descriptor) {
    for (unsigned i = 0; i < class->field_count; i++)
        if (class->fields[i].name == name && class->fields[i].descriptor == descriptor) return &class->fields[i];
    return NULL;
}

Method *class_declared_method(const Class *class, const Symbol *name, const Symbol *descriptor) {
    for (unsigned i = 0; i < class->method_count; i++)
        if (class->methods[i].name == name && class->methods[i].descriptor == descriptor) return &class->methods[i];
    return NULL;
}

// An interface's itable has its superinterfaces in the order of the search, each once however many ways lead to it.
static Field *find_interface_field(const Class *interface, const Symbol *name, const Symbol *descriptor) {
    Field *field = class_declared_field(interface, name, descriptor);
    for (uint32_t i = 0; i < interface->itable_length && !field; i++)
        field = class_declared_field(interface->itable[i].interface, name, descriptor);
    return field;
}

Field *class_find_field(const Class *class, const Symbol *name, const Symbol *descriptor) {
    for (; class; class = class->super) {
        Field *field = class_declared_field(class, name, descriptor);
        if (field && !(field->traits & TRAIT_INJECTED)) return field;
        for (unsigned i = 0; i < class->interface_count; i++)
            if ((field = find_interface_field(class->interfaces[i], name, descriptor))) return field;
    }
    return NULL;
}

static Method *inheritable_method(const Class *class, const Symbol *name, const Symbol *descriptor) {
    Method *method = class_declared_method(class, name, descriptor);
    return method && method_is_virtual(method) ? method : NULL;
}

static bool is_redeclared(const Class *class, const Method *method) {
    for (uint32_t i = 0; i < class->itable_length; i++) {
        const Class *interface = class->itable[i].interface;
        if (class_itable_row(interface, method->holder) &&
            inheritable_method(interface, method->name, method->descriptor))
            return true;
    }
    return false;
}

// The maximally specific superinterface methods (JVMS 5.4.3.3).
typedef struct {
    Method *any;
    Method *with_body, *rival; // The first two that are not abstract.
} InterfaceMethods;

static InterfaceMethods most_specific_methods(const Class *class, const Symbol *name, const Symbol *descriptor) {
    InterfaceMethods found = {0};
    for (uint32_t i = 0; i < class->itable_length && !found.rival; i++) {
        Method *method = inheritable_method(class->itable[i].interface, name, descriptor);
        if (!method || is_redeclared(class, method)) continue;
        if (!found.any) found.any = method;
        if (!(method->access & ACC_ABSTRACT)) *(found.with_body ? &found.rival : &found.with_body) = method;
    }
    return found;
}

static Method *declared_or_polymorphic_method(const Class *class, const Symbol *name, const Symbol *descriptor) {
    for (unsigned i = 0; i < class->method_count; i++) {
        Method *method = &class->methods[i];
        if (method->name == name && (method->descriptor == descriptor || method->traits & TRAIT_POLYMORPHIC))
            return method;
    }
    return NULL;
}

Method *class_find_method(const Class *class, const Symbol *name, const Symbol *descriptor) {
    for (const Class *holder = class; holder; holder = holder->super) {
        Method *method = declared_or_polymorphic_method(holder, name, descriptor);
        if (!method) continue;
        // An interface sees only the public instance methods of Object.
        bool is_hidden =
            class_is_interface(class) && holder != class && (method->access & (ACC_PUBLIC | ACC_STATIC)) != ACC_PUBLIC;
        if (!is_hidden) return method;
    }
    InterfaceMethods found = most_specific_methods(class, name, descriptor);
    return found.with_body ? found.with_body : found.any;
}

// Whatever its body or its access; NULL if no class has one.
static Method *implementation_in_classes(const Class *class, const Method *interface_method) {
    Method *method = NULL;
    for (; class && !method; class = class->super)
        method = inheritable_method(class, interface_method->name, interface_method->descriptor);
    return method;
}

Method *class_search_implementation(const Class *class, const Method *interface_method) {
    Method *method = implementation_in_classes(class, interface_method);
    if (method) return method_can_implement(method) ? method : NULL;
    InterfaceMethods found = most_specific_methods(class, interface_method->name, interface_method->descriptor);
    return found.rival ? NULL : found.with_body;
}

Method *class_select_unlisted_method(const Class *receiver, const Method *resolved) {
    Method *method = class_is_interface(resolved->holder) ? implementation_in_classes(receiver, resolved) : NULL;
    return method && !(method->access & ACC_PUBLIC) ? method : NULL;
}

static void fail_abstract(const Class *receiver, const Method *resolved, const Method *selected, LoadError *error) {
    SCOPED_TEXT(text);
    text_printf(&text, "'%s", resolved->access & ACC_ABSTRACT ? "abstract " : "");
    descriptor_print_method(&text, NULL, resolved->name->text, resolved->descriptor->text);
    text_printf(&text, "' of %s %s.", class_kind_name(resolved->holder), class_java_name(resolved->holder));
    if (selected && selected != resolved) {
        text_printf(&text, " Selected method is 'abstract ");
        method_print(&text, selected);
        text_printf(&text, "'.");
    }
    load_fail(error, LOAD_ABSTRACT_METHOD,
              "Receiver class %s does not define or inherit an implementation of the resolved method %s",
              class_java_name(receiver), text.chars);
}

bool class_check_defaults_agree(const Class *class, const Method *method, LoadError *error) {
    InterfaceMethods defaults = most_specific_methods(class, method->name, method->descriptor);
    const char *name = method->name->text;
    return !defaults.rival ||
           load_fail(error, LOAD_INCOMPATIBLE_CHANGE, "Conflicting default methods: %s.%s %s.%s",
                     defaults.with_body->holder->name->text, name, defaults.rival->holder->name->text, name);
}

static void explain_interface_failure(const Class *receiver, const Method *resolved, LoadError *error) {
    const Method *selected = implementation_in_classes(receiver, resolved);
    if (selected && !(selected->access & ACC_PUBLIC)) {
        SCOPED_TEXT(name);
        descriptor_print_method(&name, class_java_name(receiver), selected->name->text, selected->descriptor->text);
        load_fail(error, LOAD_ILLEGAL_ACCESS, "'%s'", name.chars);
    } else if (selected || class_check_defaults_agree(receiver, resolved, error)) {
        fail_abstract(receiver, resolved, selected, error);
    }
}

Method *class_select_method(const Class *receiver, Method *resolved, LoadError *error) {
    if (resolved->table_index == NO_TABLE_INDEX) return resolved;
    if (!class_is_interface(resolved->holder)) {
        Method *selected = receiver->vtable[resolved->table_index];
        if (!selected && error)
            fail_abstract(receiver, resolved, receiver->vtable_declarations[resolved->table_index], error);
        return selected;
    }
    const ItableRow *row = class_itable_row(receiver, resolved->holder);
    Method *selected = row && row->methods ? row->methods[resolved->table_index] : NULL;
    if (selected || !error) return selected;
    if (row)
        explain_interface_failure(receiver, resolved, error);
    else
        load_fail(error, LOAD_INCOMPATIBLE_CHANGE, "Class %s does not implement the requested interface %s",
                  class_java_name(receiver), class_java_name(resolved->holder));
    return NULL;
}

Method *class_select_virtual_method(const Class *receiver, Method *resolved, LoadError *error) {
    Method *unlisted = class_select_unlisted_method(receiver, resolved);
    if (!unlisted) return class_select_method(receiver, resolved, error);
    if (!(unlisted->access & ACC_ABSTRACT)) return unlisted;
    fail_abstract(receiver, resolved, unlisted, error);
    return NULL;
}

const Field *class_field_at(const Class *class, size_t offset, bool is_static) {
    for (; class; class = class->super)
        for (size_t i = 0; i < class->field_count; i++)
            if (class->fields[i].offset == offset && field_is_static(&class->fields[i]) == is_static)
                return &class->fields[i];
    return NULL;
}
