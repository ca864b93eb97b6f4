#include "vm/jdk/invoke/member_names.h"

#include "classloading/link/lookup.h"
#include "vm/compiler/compiler.h"
#include "vm/jdk/builtins.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/runtime/classes/initialization.h"
#include "vm/runtime/frames/frame.h"
#include "vm/runtime/library/intrinsics.h"
#include "vm/runtime/library_host.h"
#include "vm/runtime/objects/results.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/resolution/resolution.h"

#define NATIVES "java/lang/invoke/MethodHandleNatives"

// MemberName.flags, above the access flags.
enum {
    IS_METHOD = 0x10000,
    IS_CONSTRUCTOR = 0x20000,
    IS_FIELD = 0x40000,
    IS_CALLER_SENSITIVE = 0x100000,
    IS_TRUSTED_FINAL = 0x200000,
    IS_HIDDEN = 0x400000,
    KIND_SHIFT = 24,
    KIND_MASK = 0xf,
};

enum { LOOKUP_UNCONDITIONAL = 0x20 };

static int32_t flags_of(Ref member_name) { return FIELD(int32_t, member_name, known.MemberName_flags); }
static int64_t index_of(Ref member_name) { return FIELD(int64_t, member_name, known.MemberName_vm_index); }

static void fill(Ref member_name, const Class *class, int32_t flags, ReferenceKind kind, int64_t index) {
    set_ref(member_name, known.MemberName_clazz, class_mirror(class));
    FIELD(int32_t, member_name, known.MemberName_flags) = flags | (int32_t)kind << KIND_SHIFT;
    FIELD(int64_t, member_name, known.MemberName_vm_index) = index;
}

static void set_field(Ref member_name, const Field *field, bool is_setter) {
    ReferenceKind getter = field_is_static(field) ? KIND_GET_STATIC : KIND_GET_FIELD;
    int32_t flags = field->access | IS_FIELD | (field_is_trusted_final(field) ? IS_TRUSTED_FINAL : 0);
    fill(member_name, field->holder, flags, is_setter ? getter + KIND_PUT_FIELD - KIND_GET_FIELD : getter,
         field->offset);
}

// How the method is reached through the class `named`.
static ReferenceKind kind_of_call(const Method *method, const Class *named, bool is_special) {
    if (method_is_static(method)) return KIND_INVOKE_STATIC;
    if (is_special || method->access & ACC_FINAL || method_dispatch(method) == DISPATCH_DIRECT)
        return KIND_INVOKE_SPECIAL;
    return class_is_interface(named) && class_is_interface(method->holder) ? KIND_INVOKE_INTERFACE
                                                                           : KIND_INVOKE_VIRTUAL;
}

Ref resolved_method_name_new(JavaThread *thread, Method *method) {
    Class *class = KNOWN(thread, ResolvedMethodName);
    Ref resolved = class ? object_new(thread, class) : NULL_REF;
    if (ref_is_null(resolved)) return resolved;
    FIELD(Method *, resolved, known.ResolvedMethodName_vm_method) = method;
    set_ref(resolved, known.ResolvedMethodName_vm_holder, class_mirror(method->holder));
    // That of a stack frame may be of a version, which can unload before its class.
    set_ref(resolved, known.ResolvedMethodName_vm_source, class_mirror(method_source(method)));
    return resolved;
}

static int32_t flags_of_method(const Method *method) {
    return (int32_t)method_modifiers(method) | (method->traits & TRAIT_CONSTRUCTOR ? IS_CONSTRUCTOR : IS_METHOD) |
           (method->traits & TRAIT_CALLER_SENSITIVE ? IS_CALLER_SENSITIVE : 0);
}

int32_t member_flags_of_frame(const Method *method) {
    return flags_of_method(method) | (method->traits & TRAIT_HIDDEN ? IS_HIDDEN : 0);
}

static void set_method(JavaThread *thread, Handle member_name, Method *method, const Class *named, bool is_special) {
    if (!result_set(thread, member_name, known.MemberName_method, resolved_method_name_new(thread, method))) return;
    ReferenceKind kind = kind_of_call(method, named, is_special);
    int32_t flags = flags_of_method(method);
    // The library makes no virtual call on an interface, so the class that inherits the method stands for it.
    const Class *class = kind == KIND_INVOKE_VIRTUAL && class_is_interface(method->holder) ? named : method->holder;
    bool dispatches = kind == KIND_INVOKE_VIRTUAL || kind == KIND_INVOKE_INTERFACE;
    fill(deref(member_name), class, flags, kind, dispatches ? method->table_index : NO_TABLE_INDEX);
}

void member_name_set_method(JavaThread *thread, Handle member_name, Method *method) {
    set_method(thread, member_name, method, method->holder, false);
}

static Value init(JavaThread *thread, Value *arguments) {
    Ref reflected = value_ref(arguments[1]);
    if (object_class(reflected) == known.Field) {
        set_field(value_ref(arguments[0]), reflected_field(reflected), false);
        return NO_VALUE;
    }
    // A polymorphic method is no one method. The library sees that nothing was filled in.
    Method *method = reflected_method(reflected);
    if (!(method->traits & TRAIT_POLYMORPHIC)) member_name_set_method(thread, argument_handle(arguments), method);
    return NO_VALUE;
}

static void print_class_descriptor(Text *text, Ref mirror) {
    const Class *class = mirror_class(mirror);
    if (class_is_primitive(class)) {
        text_append(text, &(char){type_letter(class->basic_type)}, 1);
        return;
    }
    if (!class_is_array(class)) text_append(text, "L", 1);
    text_append(text, class->name->text, class->name->length);
    if (!class_is_array(class)) text_append(text, ";", 1);
}

// `type` is a descriptor already, a Class or a MethodType. The caller gets a hold.
static Symbol *descriptor_of(Ref type) {
    if (object_class(type) == known.String) return string_to_symbol(type);
    SCOPED_TEXT(text);
    if (object_class(type) == known.MethodType) {
        Ref parameters = get_ref(type, known.MethodType_ptypes);
        text_append(&text, "(", 1);
        for (int32_t i = 0; i < array_length(parameters); i++) print_class_descriptor(&text, array_get(parameters, i));
        text_append(&text, ")", 1);
        type = get_ref(type, known.MethodType_rtype);
    }
    print_class_descriptor(&text, type);
    return symbol_intern(text.chars, text.length);
}

static void resolve_member(JavaThread *thread, Handle member_name, Class *caller) {
    Class *named = mirror_class(get_ref(deref(member_name), known.MemberName_clazz));
    SCOPED_SYMBOL name = string_to_symbol(get_ref(deref(member_name), known.MemberName_name));
    SCOPED_SYMBOL descriptor = descriptor_of(get_ref(deref(member_name), known.MemberName_type));
    ReferenceKind kind = flags_of(deref(member_name)) >> KIND_SHIFT & KIND_MASK;
    if (!link_class(thread, named)) return;

    if (kind < KIND_INVOKE_VIRTUAL) {
        // The library checks the access to a field, its being static and its type, and words the errors better.
        Field *field = class_find_field(named, name, descriptor);
        if (field)
            set_field(deref(member_name), field, kind >= KIND_PUT_FIELD);
        else
            library_host_throw_no_such_field(thread, named, name, descriptor);
        return;
    }
    Method *method = resolve_method(thread, caller, named, name, descriptor, opcode_of_reference_kind(kind));
    if (!method) return;
    if (method->traits & TRAIT_POLYMORPHIC && method->intrinsic == NO_INTRINSIC)
        throw_new(thread, "NoSuchMethodError", "method resolution failed");
    else
        set_method(thread, member_name, method, named, opcode_of_reference_kind(kind) == OP_INVOKESPECIAL);
}

static Value resolve(JavaThread *thread, Value *arguments) {
    bool has_caller = !ref_is_null(value_ref(arguments[1])) && !(arguments[2].as_int & LOOKUP_UNCONDITIONAL);
    bool is_speculative = arguments[3].as_int;
    if (ref_is_null(get_ref(value_ref(arguments[0]), known.MemberName_method)))
        resolve_member(thread, argument_handle(arguments), has_caller ? argument_class(arguments[1]) : NULL);
    if (!has_exception(thread)) return arguments[0];
    if (is_speculative && pending_exception_is(thread, "LinkageError")) take_exception(thread);
    return NO_VALUE;
}

static void fill_if_null(JavaThread *thread, Handle member_name, size_t offset, const Symbol *symbol) {
    if (!has_exception(thread) && ref_is_null(get_ref(deref(member_name), offset)))
        result_set(thread, member_name, offset, string_intern_symbol(thread, symbol));
}

// Only the names that a stack walk makes lack a name or a type, and those are of methods.
static Value expand(JavaThread *thread, Value *arguments) {
    Handle member_name = argument_handle(arguments);
    if (ref_is_null(get_ref(deref(member_name), known.MemberName_method))) {
        throw_new(thread, "InternalError", "nothing to expand");
        return NO_VALUE;
    }
    const Method *method = member_name_method(deref(member_name));
    fill_if_null(thread, member_name, known.MemberName_name, method->name);
    fill_if_null(thread, member_name, known.MemberName_type, method->descriptor);
    return NO_VALUE;
}

static Value field_offset(JavaThread *thread, Value *arguments) {
    return long_value(index_of(value_ref(arguments[0])));
}

static Value field_base(JavaThread *thread, Value *arguments) {
    return ref_value(get_ref(value_ref(arguments[0]), known.MemberName_clazz));
}

// For the library's assertions: {the offset or table index, a field's class or a method's name}.
static Value vm_info(JavaThread *thread, Value *arguments) {
    HandleMark list = handle_mark(thread);
    list_add(thread, box_new(thread, TYPE_LONG, field_offset(thread, arguments)));
    bool is_field = flags_of(value_ref(arguments[0])) & IS_FIELD;
    list_add(thread, value_ref(is_field ? field_base(thread, arguments) : arguments[0]));
    return ref_value(list_to_array(list, known.Object));
}

static Value set_call_site_target(JavaThread *thread, Value *arguments) {
    set_ref(value_ref(arguments[0]), known.CallSite_target, value_ref(arguments[1]));
    fence_full();
    compiler_call_site_changed(thread, value_ref(arguments[0]));
    return NO_VALUE;
}

// A bytecode that calls these is linked to something else, so only reflection arrives here.
static Value refuse_reflection(JavaThread *thread, Value *arguments) {
    throw_new(thread, "UnsupportedOperationException", "MethodHandle.%s cannot be invoked reflectively",
              thread->top_frame->method->name->text);
    return NO_VALUE;
}

const BuiltinRow method_handle_builtins[] = {
    {NATIVES, "registerNatives", builtin_nothing},
    {NATIVES, "init", init},
    {NATIVES, "resolve", resolve},
    {NATIVES, "expand", expand},
    {NATIVES, "objectFieldOffset", field_offset},
    {NATIVES, "staticFieldOffset", field_offset},
    {NATIVES, "staticFieldBase", field_base},
    {NATIVES, "getMemberVMInfo", vm_info},
    {NATIVES, "getNamedCon", builtin_nothing}, // The VM offers no constants for the library to check.
    {NATIVES, "setCallSiteTargetNormal", set_call_site_target},
    {NATIVES, "setCallSiteTargetVolatile", set_call_site_target},
    {NATIVES, "clearCallSiteContext", builtin_nothing},
    {"java/lang/invoke/MethodHandle", "invoke", refuse_reflection},
    {"java/lang/invoke/MethodHandle", "invokeExact", refuse_reflection},
    {0},
};
