// Resolving classes (JVMS 5.4.3.1), and what needs no more than that: nest hosts and exception handlers.
#include "classloading/link/access.h"
#include "vm/runtime/classes/loading.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/resolution/entry.h"
#include "vm/runtime/resolution/members.h"

bool check_class_access(JavaThread *thread, const Class *from, const Class *class) {
    while (class_is_array(class)) class = class->component;
    LoadError error = {0};
    if (class_is_primitive(class) || access_check_class(class_original(from), class, &error)) return true;
    throw_load_error(thread, &error);
    return false;
}

static void *load_accessible_class(JavaThread *thread, Class *from, unsigned index) {
    Class *class = load_class(thread, from->cld, constant_text(&from->pool, index));
    if (!class || !check_package_access(thread, class_original(from), from->cld, class)) return NULL;
    return check_class_access(thread, from, class) ? class : NULL;
}

// A class finds itself without its loader, which does not know a hidden one.
Class *resolved_class(const Class *from, unsigned index) {
    return index == from->this_index ? class_original(from) : entry_peek(constant_entry(&from->pool, index));
}

Class *resolve_class(JavaThread *thread, Class *from, unsigned index) {
    Class *class = resolved_class(from, index);
    return class ? class
                 : entry_resolve(thread, constant_entry(&from->pool, index), load_accessible_class, from, index);
}

Class *resolve_nest_host(JavaThread *thread, Class *class) {
    Class *host = pointer_load_acquire(&class->nest_host);
    if (host) return host;
    unsigned index = class->kind == CLASS_INSTANCE ? class_nest_host_index(class) : 0;
    if (index) host = resolve_class(thread, class, index);
    if (pending_exception_is(thread, "VirtualMachineError")) return NULL;
    set_exception(thread, NULL_REF);
    if (!host || !class_accepts_nest_member(host, class)) host = class;
    Class *winner = pointer_cas_acq_rel(&class->nest_host, NULL, host);
    return winner ? winner : host;
}

bool are_nestmates(JavaThread *thread, Class *one, Class *other) {
    if (one == other) return true;
    Class *host = resolve_nest_host(thread, one);
    return host && host == resolve_nest_host(thread, other);
}

void print_why_not_in_nest(Text *text, const Class *class) {
    unsigned index = class->kind == CLASS_INSTANCE ? class_nest_host_index(class) : 0;
    if (!index || pointer_load_acquire(&class->nest_host) != class) return;
    if (text->length) text_printf(text, ", ");
    const Class *host = resolved_class(class, index);
    if (host) {
        text_printf(text, "Type %s (loader: %s) is not a nest member of type %s (loader: %s): %s",
                    class_java_name(class), class->cld->name->text, class_java_name(host), host->cld->name->text,
                    host->package == class->package ? "current type is not listed as a nest member"
                                                    : "types are in different packages");
        return;
    }
    const Symbol *name = constant_text(&class->pool, index);
    text_printf(text, "Nest host resolution of %s with host ", class_java_name(class));
    text_append_dotted(text, name->text, name->length);
    text_printf(text, " failed");
    entry_print_failure(text, constant_entry(&class->pool, index));
}

static Class *resolve_catch_type(JavaThread *thread, Class *from, unsigned index) {
    Class *class = resolved_class(from, index);
    if (class) return class;
    HANDLE_SCOPE(thread);
    Handle exception = handle_new(thread, take_exception(thread));
    class = resolve_class(thread, from, index);
    if (class) set_exception(thread, deref(exception));
    return class;
}

int find_exception_handler(JavaThread *thread, Method *method, unsigned bci) {
    for (unsigned i = 0; i < method->handler_count; i++) {
        const ExceptionHandler *handler = &method->handlers[i];
        if (!handler_covers(handler, bci)) continue;
        if (!handler->catch_index) return handler->handler_bci;
        const Class *caught = resolve_catch_type(thread, method_source(method), handler->catch_index);
        if (caught && class_is_subtype(object_class(pending_exception(thread)), caught)) return handler->handler_bci;
    }
    return NO_HANDLER;
}
