// Linking the instructions that name a field or a method (JVMS 6.5).
#include "classloading/link/definition.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/frames/prepared.h"
#include "vm/runtime/resolution/dynamic.h"
#include "vm/runtime/resolution/members.h"

static unsigned constant_index_at(const Method *method, unsigned bci) { return read_u2(&method->code[bci + 1]); }
static unsigned class_index_of(const Class *from, unsigned member_index) {
    return from->pool.constants[member_index].first;
}

static bool may_write(const Method *writer, const Class *named, const Field *field, LoadError *error) {
    if (!(field->access & ACC_FINAL)) return true;
    const char *kind = field_is_static(field) ? "static" : "non-static";
    if (writer->holder != field->holder)
        return load_fail(error, LOAD_ILLEGAL_ACCESS,
                         "Update to %s final field %s.%s attempted from a different class (%s) than the field's "
                         "declaring class",
                         kind, class_java_name(named), field->name->text, class_java_name(writer->holder));
    const char *initializer = field_is_static(field) ? "<clinit>" : "<init>";
    if (method_source(writer)->major_version < FIRST_VERSION_WITH_STRICT_FINALS || symbol_is(writer->name, initializer))
        return true;
    return load_fail(error, LOAD_ILLEGAL_ACCESS,
                     "Update to %s final field %s.%s attempted from a different method (%s) than the initializer "
                     "method %s ",
                     kind, class_java_name(named), field->name->text, writer->name->text, initializer);
}

static Field *link_field(const Method *method, unsigned bci, Field *field, LoadError *error) {
    Opcode opcode = method->code[bci];
    const Class *named =
        resolved_class(method_source(method), class_index_of(method_source(method), constant_index_at(method, bci)));
    if (!fit_field(named, field, opcode == OP_GETSTATIC || opcode == OP_PUTSTATIC, error)) return NULL;
    return opcode == OP_GETSTATIC || opcode == OP_GETFIELD || may_write(method, named, field, error) ? field : NULL;
}

static void *find_field_constant(JavaThread *thread, Class *from, unsigned index) {
    Class *named = resolve_class(thread, from, class_index_of(from, index));
    if (!named) return NULL;
    return find_field(thread, class_original(from), named, constant_member_name(&from->pool, index),
                      constant_member_descriptor(&from->pool, index));
}

Field *resolve_field_at(JavaThread *thread, Method *method, unsigned bci) {
    Class *from = method_source(method);
    unsigned index = constant_index_at(method, bci);
    Field *field = entry_resolve(thread, constant_entry(&from->pool, index), find_field_constant, from, index);
    if (!field) return NULL;
    LoadError error = {0};
    if (link_field(method, bci, field, &error)) return field;
    throw_load_error(thread, &error);
    return NULL;
}

Field *resolved_field_at(const Method *method, unsigned bci) {
    Field *field = entry_peek(constant_entry(&method_source(method)->pool, constant_index_at(method, bci)));
    return field ? link_field(method, bci, field, NULL) : NULL;
}

static LinkedCall adapter_call(const Adapter *adapter, Dispatch dispatch, Class *named) {
    return (LinkedCall){adapter->method, dispatch, adapter->appendix, named, .adapter = adapter};
}

// The verifier leaves interface types unchecked. Looking for an itable row is such a check in itself.
static Class *receiver_bound(Class *from, Opcode opcode, const LinkedCall *call) {
    if (opcode == OP_INVOKESPECIAL)
        return class_is_interface(from) && !(call->method->traits & TRAIT_CONSTRUCTOR) ? from : NULL;
    if (opcode != OP_INVOKEINTERFACE) return NULL;
    return call->dispatch == DISPATCH_ITABLE && call->method->holder == call->named ? NULL : call->named;
}

static bool link_call(const Method *caller, unsigned bci, void *resolved, LinkedCall *call, LoadError *error) {
    Class *from = method_source(caller);
    Opcode opcode = caller->code[bci];
    Class *named = resolved_class(from, class_index_of(from, constant_index_at(caller, bci)));
    if ((uintptr_t)resolved & ENTRY_IS_ADAPTER) {
        *call = adapter_call((Adapter *)((char *)resolved - ENTRY_IS_ADAPTER), DISPATCH_DIRECT, named);
        return opcode == OP_INVOKEVIRTUAL ||
               load_fail(error, LOAD_INCOMPATIBLE_CHANGE, "A signature polymorphic method of %s needs invokevirtual",
                         class_java_name(named));
    }
    Method *method = fit_method(caller->holder, named, resolved, opcode, error);
    if (!method) return false;
    Dispatch dispatch = opcode == OP_INVOKESTATIC    ? DISPATCH_STATIC
                        : opcode == OP_INVOKESPECIAL ? DISPATCH_DIRECT
                                                     : method_dispatch(method);
    // A final class overrides nothing more, so what it selects is known now.
    if (dispatch == DISPATCH_VTABLE && named->access & ACC_FINAL && !(method->access & ACC_ABSTRACT) &&
        named->vtable[method->table_index] == method)
        dispatch = DISPATCH_DIRECT;
    *call = (LinkedCall){.method = method, .dispatch = dispatch, .named = named};
    call->receiver_bound = receiver_bound(caller->holder, opcode, call);
    return true;
}

static void *find_method_constant(JavaThread *thread, Class *from, unsigned index) {
    Class *named = resolved_class(from, class_index_of(from, index));
    Method *method = find_method(thread, class_original(from), named, constant_member_name(&from->pool, index),
                                 constant_member_descriptor(&from->pool, index));
    if (!method || !(method->traits & TRAIT_POLYMORPHIC) || method_is_stand_in(method) || method_is_static(method))
        return method;
    char *adapter = link_polymorphic_call(thread, from, index);
    return adapter ? adapter + ENTRY_IS_ADAPTER : NULL;
}

static bool resolve_dynamic_call(JavaThread *thread, Method *method, unsigned bci, LinkedCall *call) {
    AtomicPointer *entry = dynamic_call_entry(&method_prepare(method)[bci]);
    const Adapter *adapter =
        entry_resolve(thread, entry, link_call_site, method_source(method), constant_index_at(method, bci));
    if (adapter) *call = adapter_call(adapter, DISPATCH_STATIC, NULL);
    return adapter;
}

bool resolve_call_at(JavaThread *thread, Method *method, unsigned bci, LinkedCall *call) {
    if (method->code[bci] == OP_INVOKEDYNAMIC) return resolve_dynamic_call(thread, method, bci, call);
    Class *from = method_source(method);
    unsigned index = constant_index_at(method, bci);
    Class *named = resolve_class(thread, from, class_index_of(from, index));
    if (!named) return false;
    LoadError error = {0};
    if (fit_method_constant(from, index, named, method->code[bci], &error)) {
        void *resolved = entry_resolve(thread, constant_entry(&from->pool, index), find_method_constant, from, index);
        if (!resolved) return false;
        if (link_call(method, bci, resolved, call, &error)) return true;
    }
    throw_load_error(thread, &error);
    return false;
}

bool resolved_call_at(const Method *method, unsigned bci, LinkedCall *call) {
    if (method->code[bci] != OP_INVOKEDYNAMIC) {
        void *resolved = entry_peek(constant_entry(&method_source(method)->pool, constant_index_at(method, bci)));
        return resolved && link_call(method, bci, resolved, call, NULL);
    }
    Cell *cells = method_cells(method);
    const Adapter *adapter = cells ? entry_peek(dynamic_call_entry(&cells[bci])) : NULL;
    if (adapter) *call = adapter_call(adapter, DISPATCH_STATIC, NULL);
    return adapter;
}
