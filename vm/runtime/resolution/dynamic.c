// Constants that are objects, and call sites (JVMS 5.4.3.5 and 5.4.3.6). The class library makes most of them, through
// the upcalls of MethodHandleNatives.
#include "vm/runtime/resolution/dynamic.h"

#include "vm/runtime/classes/loading.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/frames/frame.h"
#include "vm/runtime/library_host.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/resolution/members.h"

static Value mirror_value(const Class *class) { return ref_value(class_mirror(class)); }

static Class *resolve_described_class(JavaThread *thread, Class *from, DescribedType type) {
    Class *class = load_described_class(thread, from, type);
    return class && check_class_access(thread, from, class) ? class : NULL;
}

Ref resolve_method_type(JavaThread *thread, Class *from, const Symbol *descriptor) {
    HANDLE_SCOPE(thread);
    if (!KNOWN(thread, MethodHandleNatives)) return NULL_REF;
    int32_t count = (int32_t)descriptor_parameter_count(descriptor->text);
    Handle parameters = handle_new(thread, array_new_of(thread, known.Class, count));
    if (has_exception(thread)) return NULL_REF;
    size_t filled = 0;
    for (DescribedType parameter = {0}; descriptor_next_parameter(descriptor->text, &parameter);) {
        const Class *class = resolve_described_class(thread, from, parameter);
        if (!class) return NULL_REF;
        array_set(deref(parameters), filled++, class_mirror(class));
    }
    const Class *result = resolve_described_class(thread, from, descriptor_result(descriptor->text));
    if (!result) return NULL_REF;
    return value_ref(
        CALL(thread, known.MethodHandleNatives_findMethodHandleType, mirror_value(result), handle_value(parameters)));
}

// The name and the type of a member or a dynamic constant, as upcalls take them.
typedef struct {
    Handle name;
    Handle type; // A MethodType, or a Class.
} NameAndType;

static Ref resolve_type(JavaThread *thread, Class *from, const Symbol *descriptor) {
    if (descriptor->text[0] == '(') return resolve_method_type(thread, from, descriptor);
    const Class *class = resolve_described_class(thread, from, descriptor_type_at(descriptor->text));
    return class ? class_mirror(class) : NULL_REF;
}

static bool resolve_name_and_type(JavaThread *thread, Class *from, unsigned index, NameAndType *resolved) {
    if (!KNOWN(thread, MethodHandleNatives)) return false;
    resolved->type = handle_new(thread, resolve_type(thread, from, constant_member_descriptor(&from->pool, index)));
    if (has_exception(thread)) return false;
    resolved->name = handle_new(thread, string_intern_symbol(thread, constant_member_name(&from->pool, index)));
    return !has_exception(thread);
}

// As the instruction would that does what the handle does.
static bool resolve_handle_target(JavaThread *thread, Class *from, Class *named, ReferenceKind kind, unsigned index) {
    Symbol *name = constant_member_name(&from->pool, index),
           *descriptor = constant_member_descriptor(&from->pool, index);
    if (kind <= KIND_PUT_STATIC)
        return find_field(thread, class_original(from), named, name, descriptor); // The library checks the rest.
    Opcode opcode = opcode_of_reference_kind(kind);
    LoadError error = {0};
    if (fit_method_constant(from, index, named, opcode, &error))
        return resolve_method(thread, class_original(from), named, name, descriptor, opcode);
    throw_load_error(thread, &error);
    return false;
}

static Ref make_method_handle(JavaThread *thread, Class *from, unsigned index) {
    unsigned kind = from->pool.constants[index].first, member_index = from->pool.constants[index].second;
    Class *named = resolve_class(thread, from, from->pool.constants[member_index].first);
    if (!named || !resolve_handle_target(thread, from, named, kind, member_index)) return NULL_REF;
    NameAndType member;
    if (!resolve_name_and_type(thread, from, member_index, &member)) return NULL_REF;
    return value_ref(CALL(thread, known.MethodHandleNatives_linkMethodHandleConstant,
                          mirror_value(class_original(from)), int_value((int32_t)kind), mirror_value(named),
                          handle_value(member.name), handle_value(member.type)));
}

static Ref resolve_boxed(JavaThread *thread, Class *from, unsigned index) {
    Value number = {.bits = from->pool.constants[index].bits};
    switch (from->pool.tags[index]) {
    case CONSTANT_INTEGER: return box_new(thread, TYPE_INT, number);
    case CONSTANT_FLOAT: return box_new(thread, TYPE_FLOAT, number);
    case CONSTANT_LONG: return box_new(thread, TYPE_LONG, number);
    case CONSTANT_DOUBLE: return box_new(thread, TYPE_DOUBLE, number);
    default: break;
    }
    Slot *slot = resolve_object(thread, from, index);
    return slot ? gc_load(slot) : NULL_REF;
}

// Null if there are none.
static Ref resolve_static_arguments(JavaThread *thread, Class *from, const BootstrapMethod *bootstrap) {
    if (!bootstrap->argument_count) return NULL_REF;
    Handle arguments = handle_new(thread, array_new_of(thread, known.Object, bootstrap->argument_count));
    for (unsigned i = 0; i < bootstrap->argument_count && !has_exception(thread); i++) {
        Ref argument = resolve_boxed(thread, from, bootstrap->arguments[i]);
        array_set(deref(arguments), i, argument);
    }
    return deref(arguments);
}

typedef struct {
    Slot *method;
    NameAndType member;
    Handle arguments;
} BootstrapCall;

static bool resolve_bootstrap_call(JavaThread *thread, Class *from, unsigned index, BootstrapCall *call) {
    // A dynamic constant may be among its own arguments, and then recurses without ever calling Java.
    if (!stacks_have_room(thread)) {
        throw_stack_overflow(thread);
        return false;
    }
    const BootstrapMethod *bootstrap = &from->pool.bootstraps[from->pool.constants[index].first];
    call->method = resolve_object(thread, from, bootstrap->method_handle_index);
    if (!call->method || !resolve_name_and_type(thread, from, index, &call->member)) return false;
    call->arguments = handle_new(thread, resolve_static_arguments(thread, from, bootstrap));
    return !has_exception(thread);
}

// `appendix` is the last argument of linkCallSite, and is ignored by linkDynamicConstant.
static Ref run_bootstrap(JavaThread *thread, Method *upcall, Class *from, unsigned index, Handle appendix) {
    BootstrapCall call;
    if (!resolve_bootstrap_call(thread, from, index, &call)) return NULL_REF;
    Value arguments[] = {mirror_value(class_original(from)),
                         int_value((int32_t)index),
                         ref_value(gc_load(call.method)),
                         handle_value(call.member.name),
                         handle_value(call.member.type),
                         handle_value(call.arguments),
                         handle_value(appendix)};
    return value_ref(library_host_link(thread, upcall, arguments));
}

static Ref make_object(JavaThread *thread, Class *from, unsigned index) {
    switch (from->pool.tags[index]) {
    case CONSTANT_STRING: return string_intern_symbol(thread, constant_text(&from->pool, index));
    case CONSTANT_METHOD_TYPE: return resolve_method_type(thread, from, constant_text(&from->pool, index));
    case CONSTANT_METHOD_HANDLE: return make_method_handle(thread, from, index);
    case CONSTANT_DYNAMIC:
        if (!KNOWN(thread, MethodHandleNatives)) return NULL_REF;
        return run_bootstrap(thread, known.MethodHandleNatives_linkDynamicConstant, from, index,
                             handle_new(thread, NULL_REF));
    default: FATAL("constant %u of %s is no object", index, from->name->text);
    }
}

static void *keep_object(JavaThread *thread, Class *from, unsigned index) {
    Ref object = make_object(thread, from, index);
    return has_exception(thread) ? NULL : cld_add_handle(from->cld, object);
}

Slot *resolve_object(JavaThread *thread, Class *from, unsigned index) {
    if (from->pool.tags[index] != CONSTANT_CLASS)
        return entry_resolve(thread, constant_entry(&from->pool, index), keep_object, from, index);
    const Class *class = resolve_class(thread, from, index);
    return class ? class->mirror : NULL;
}

Slot *resolved_object(const Class *from, unsigned index) {
    if (from->pool.tags[index] != CONSTANT_CLASS) return entry_peek(constant_entry(&from->pool, index));
    const Class *class = resolved_class(from, index);
    return class ? class->mirror : NULL;
}

// The array in which an upcall leaves the appendix.
static Handle new_appendix_holder(JavaThread *thread) {
    return handle_new(thread, KNOWN(thread, MethodHandleNatives) ? array_new_of(thread, known.Object, 1) : NULL_REF);
}

static Adapter *keep_adapter(Cld *cld, Ref member_name, Handle appendix_holder) {
    Adapter *adapter = CLD_NEW(cld, Adapter);
    adapter->method = member_name_method(member_name);
    cld_add_handle(cld, member_name); // It keeps the method's class, often a weak hidden one.
    Ref appendix = array_get(deref(appendix_holder), 0);
    if (!ref_is_null(appendix)) adapter->appendix = cld_add_handle(cld, appendix);
    return adapter;
}

void *link_call_site(JavaThread *thread, Class *from, unsigned index) {
    Handle appendix = new_appendix_holder(thread);
    if (has_exception(thread)) return NULL;
    Ref member_name = run_bootstrap(thread, known.MethodHandleNatives_linkCallSite, from, index, appendix);
    return has_exception(thread) ? NULL : keep_adapter(from->cld, member_name, appendix);
}

void *link_polymorphic_call(JavaThread *thread, Class *from, unsigned index) {
    Handle appendix = new_appendix_holder(thread);
    NameAndType member;
    if (has_exception(thread) || !resolve_name_and_type(thread, from, index, &member)) return NULL;
    const Class *named = resolved_class(from, from->pool.constants[index].first);
    Value member_name = CALL(thread, known.MethodHandleNatives_linkMethod, mirror_value(class_original(from)),
                             int_value(KIND_INVOKE_VIRTUAL), mirror_value(named), handle_value(member.name),
                             handle_value(member.type), handle_value(appendix));
    return has_exception(thread) ? NULL : keep_adapter(from->cld, value_ref(member_name), appendix);
}
