// Resolving fields and methods (JVMS 5.4.3.2 to 5.4.3.4).
#include "vm/runtime/resolution/members.h"

#include "classloading/cld.h"
#include "classloading/dictionary.h"
#include "classloading/link/access.h"
#include "classloading/link/lookup.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/library_host.h"

static void *throw_error(JavaThread *thread, LoadError *error) {
    throw_load_error(thread, error);
    return NULL;
}

static const char *print_reference(Text *text, Class *named, Symbol *name, Symbol *descriptor) {
    method_print(text, &(Method){.holder = named, .name = name, .descriptor = descriptor});
    return text_chars(text);
}

static const char *loader_name(const Class *class) {
    const Symbol *name = class->cld->loader_cld->name;
    return name ? name->text : "'bootstrap'";
}

// The type in the descriptor on which the loaders of two classes disagree, or NULL once they are bound to agree.
static Symbol *constrain_loaders(const Class *from, const Class *holder, const Symbol *descriptor) {
    if (from->cld->loader_cld == holder->cld->loader_cld) return NULL;
    return constraints_add_for_descriptor(descriptor, from->cld->loader_cld, holder->cld->loader_cld);
}

static const char *print_both_origins(Text *text, const Class *from, const Class *holder) {
    class_print_origin_and_parent(text, from);
    text_printf(text, "; ");
    class_print_origin_and_parent(text, holder);
    return text_chars(text);
}

static bool constrain_field(const Class *from, const Field *field, LoadError *error) {
    const Class *holder = field->holder;
    SCOPED_SYMBOL type = constrain_loaders(from, holder, field->descriptor);
    if (!type) return true;
    SCOPED_TEXT(origins);
    SCOPED_TEXT(dotted);
    text_append_dotted(&dotted, type->text, type->length);
    return load_fail(error, LOAD_LINKAGE,
                     "loader constraint violation: when resolving field \"%s\" of type %s, the class loader %s of the "
                     "current class, %s, and the class loader %s for the field's defining %s, %s, have different Class "
                     "objects for type %s (%s)",
                     field->name->text, dotted.chars, loader_name(from), class_java_name(from), loader_name(holder),
                     class_is_interface(holder) ? "interface" : "class", class_java_name(holder), dotted.chars,
                     print_both_origins(&origins, from, holder));
}

static bool constrain_method(const Class *from, Class *named, const Method *method, LoadError *error) {
    const Class *holder = method->holder;
    SCOPED_SYMBOL type = constrain_loaders(from, holder, method->descriptor);
    if (!type) return true;
    SCOPED_TEXT(reference);
    SCOPED_TEXT(origins);
    return load_fail(error, LOAD_LINKAGE,
                     "loader constraint violation: when resolving %smethod '%s' the class loader %s of the current "
                     "class, %s, and the class loader %s for the method's defining class, %s, have different Class "
                     "objects for the type %s used in the signature (%s)",
                     class_is_interface(named) ? "interface " : "",
                     print_reference(&reference, named, method->name, method->descriptor), loader_name(from),
                     from->name->text, loader_name(holder), holder->name->text, type->text,
                     print_both_origins(&origins, from, holder));
}

// May leave an exception pending.
static bool nest_gives_access(JavaThread *thread, Class *from, Class *holder, uint16_t access) {
    return access_depends_on_nest(from, holder, access) && are_nestmates(thread, from, holder);
}

static void *throw_access_error(JavaThread *thread, LoadError *error, const Class *from, const Class *holder,
                                uint16_t access) {
    SCOPED_TEXT(reasons);
    if (error->status == LOAD_ILLEGAL_ACCESS && access & ACC_PRIVATE) {
        print_why_not_in_nest(&reasons, from);
        print_why_not_in_nest(&reasons, holder);
    }
    if (reasons.length) text_printf(&error->message, ", (%s)", reasons.chars);
    return throw_error(thread, error);
}

Field *find_field(JavaThread *thread, Class *from, Class *named, Symbol *name, Symbol *descriptor) {
    Field *field = class_find_field(named, name, descriptor);
    if (!field) library_host_throw_no_such_field(thread, named, name, descriptor);
    if (!field || !from) return field;
    bool in_nest = nest_gives_access(thread, from, field->holder, field->access);
    if (has_exception(thread)) return NULL;
    LoadError error = {0};
    if (access_check_field(from, named, field, in_nest, &error) && constrain_field(from, field, &error)) return field;
    return throw_access_error(thread, &error, from, field->holder, field->access);
}

Method *find_method(JavaThread *thread, Class *from, Class *named, Symbol *name, Symbol *descriptor) {
    Method *method = class_find_method(named, name, descriptor);
    if (!method) {
        SCOPED_TEXT(reference);
        throw_new(thread, "NoSuchMethodError", "'%s'", print_reference(&reference, named, name, descriptor));
        return NULL;
    }
    if (from) {
        bool in_nest = nest_gives_access(thread, from, method->holder, method->access);
        if (has_exception(thread)) return NULL;
        LoadError error = {0};
        if (!access_check_method(from, named, method, in_nest, &error) ||
            !constrain_method(from, named, method, &error))
            return throw_access_error(thread, &error, from, method->holder, method->access);
    }
    if (method->traits & TRAIT_CONSTRUCTOR && method->holder != named) {
        SCOPED_TEXT(reference);
        throw_new(thread, "NoSuchMethodError", "'%s'", print_reference(&reference, named, name, descriptor));
        return NULL;
    }
    bool takes_any = method_is_stand_in(method) || method->intrinsic == INTRINSIC_LINK_TO_NATIVE;
    return takes_any ? stand_in_for(method, descriptor) : method;
}

bool fit_field(const Class *named, const Field *field, bool is_static, LoadError *error) {
    return field_is_static(field) == is_static ||
           load_fail(error, LOAD_INCOMPATIBLE_CHANGE, "Expected %s field %s.%s", is_static ? "static" : "non-static",
                     class_java_name(named), field->name->text);
}

static bool fit_class_kind(const Class *named, Opcode opcode, LoadError *error) {
    if (opcode == OP_INVOKEVIRTUAL && class_is_interface(named))
        return load_fail(error, LOAD_INCOMPATIBLE_CHANGE, "Found interface %s, but class was expected",
                         class_java_name(named));
    if (opcode == OP_INVOKEINTERFACE && !class_is_interface(named))
        return load_fail(error, LOAD_INCOMPATIBLE_CHANGE, "Found class %s, but interface was expected",
                         class_java_name(named));
    return true;
}

bool fit_method_constant(const Class *from, unsigned index, Class *named, Opcode opcode, LoadError *error) {
    const ConstantPool *pool = &from->pool;
    if (class_is_interface(named) == (pool->tags[index] == CONSTANT_INTERFACE_METHOD)) return true;
    if (!fit_class_kind(named, opcode, error)) return false;
    SCOPED_TEXT(reference);
    print_reference(&reference, named, constant_member_name(pool, index), constant_member_descriptor(pool, index));
    return load_fail(error, LOAD_INCOMPATIBLE_CHANGE, "Method '%s' must be %sMethodref constant",
                     text_chars(&reference), class_is_interface(named) ? "Interface" : "");
}

// The message is the quoted reference between two phrases.
static Method *refuse_method(LoadError *error, LoadStatus status, const char *before, Class *named,
                             const Method *method, const char *after) {
    SCOPED_TEXT(reference);
    load_fail(error, status, "%s'%s'%s", before, print_reference(&reference, named, method->name, method->descriptor),
              after);
    return NULL;
}

static const char *wrong_static_complaint(Opcode opcode) {
    if (opcode == OP_INVOKESTATIC) return "Expected static method ";
    if (opcode == OP_INVOKEVIRTUAL) return "Expecting non-static method ";
    return opcode == OP_INVOKESPECIAL ? "Expected non-static method " : "Expected instance not static method ";
}

static bool is_same_or_direct_interface(const Class *class, const Class *interface) {
    for (unsigned i = 0; i < class->interface_count; i++)
        if (class->interfaces[i] == interface) return true;
    return class == interface;
}

// What invokespecial runs: a call that names a superclass searches from the direct one.
static Method *select_special(const Class *from, Class *named, Method *method, LoadError *error) {
    if (method->traits & TRAIT_CONSTRUCTOR) return method;
    Class *start = named;
    if (from && class_is_interface(named)) {
        if (!from->is_accessor && !is_same_or_direct_interface(from, named)) {
            SCOPED_TEXT(where);
            text_printf(&where, ", is in an indirect superinterface of %s", class_java_name(from));
            return refuse_method(error, LOAD_INCOMPATIBLE_CHANGE, "Interface method reference: ", named, method,
                                 text_chars(&where));
        }
    } else if (from && from != named && from->super != named && class_is_subtype(from, named)) {
        start = from->super;
        method = class_find_method(start, method->name, method->descriptor);
        // A static one is passed over. The resolved method, which is not static, ends the search at the latest.
        while (method_is_static(method))
            method = class_find_method(start = method->holder->super, method->name, method->descriptor);
    }
    // Among inherited default methods there may be a conflict.
    if (class_is_interface(method->holder) && method->holder != start) {
        if (!class_is_interface(start)) return class_select_method(start, method, error);
        if (!class_check_defaults_agree(start, method, error)) return NULL;
    }
    return method->access & ACC_ABSTRACT ? refuse_method(error, LOAD_ABSTRACT_METHOD, "", named, method, "") : method;
}

Method *fit_method(const Class *from, Class *named, Method *method, Opcode opcode, LoadError *error) {
    if (method_is_static(method) != (opcode == OP_INVOKESTATIC))
        return refuse_method(error, LOAD_INCOMPATIBLE_CHANGE, wrong_static_complaint(opcode), method->holder, method,
                             "");
    return opcode == OP_INVOKESPECIAL ? select_special(from, named, method, error) : method;
}

Field *resolve_field(JavaThread *thread, Class *from, Class *named, Symbol *name, Symbol *descriptor, bool is_static) {
    Field *field = find_field(thread, from, named, name, descriptor);
    LoadError error = {0};
    return !field || fit_field(named, field, is_static, &error) ? field : throw_error(thread, &error);
}

Method *resolve_method(JavaThread *thread, Class *from, Class *named, Symbol *name, Symbol *descriptor, Opcode opcode) {
    LoadError error = {0};
    if (!fit_class_kind(named, opcode, &error)) return throw_error(thread, &error);
    Method *method = find_method(thread, from, named, name, descriptor);
    if (!method) return NULL;
    method = fit_method(from, named, method, opcode, &error);
    return method ? method : throw_error(thread, &error);
}

Method *select_method(JavaThread *thread, const Class *receiver, Method *resolved, Opcode opcode) {
    if (method_dispatch(resolved) == DISPATCH_DIRECT) return resolved;
    Method *selected = class_select_method(receiver, resolved, NULL);
    if (selected) return selected;
    LoadError error = {0};
    selected =
        (opcode == OP_INVOKEVIRTUAL ? class_select_virtual_method : class_select_method)(receiver, resolved, &error);
    return selected ? selected : throw_error(thread, &error);
}

void throw_bad_receiver(JavaThread *thread, Opcode opcode, const Class *receiver, const Class *bound) {
    if (opcode == OP_INVOKESPECIAL)
        throw_new(thread, "IllegalAccessError",
                  "Receiver class %s must be the current class or a subtype of interface %s", class_java_name(receiver),
                  class_java_name(bound));
    else
        throw_new(thread, "IncompatibleClassChangeError", "Class %s does not implement the requested interface %s",
                  class_java_name(receiver), class_java_name(bound));
}
