// The rules for the instructions that name a field or a method.
#include "classloading/link/lookup.h"
#include "classloading/parse/parser.h"
#include "classloading/parts/names.h"
#include "classloading/verify/verify.h"

typedef struct {
    VerifyType class; // Not for a call site.
    Symbol *name, *descriptor;
} Member;

static Member member_at(const ConstantPool *pool, unsigned index) {
    Member member = {.name = constant_member_name(pool, index), .descriptor = constant_member_descriptor(pool, index)};
    if (pool->tags[index] != CONSTANT_INVOKE_DYNAMIC)
        member.class = verify_type_of_constant(pool, pool->constants[index].first);
    return member;
}

static bool is_class(VerifyType type, const Class *class) {
    Bytes name = {(const uint8_t *)class->name->text, class->name->length};
    return verify_type_equals(type, verify_type_of_class(name));
}

// A protected member that a superclass in another package has may be used only on this class (JVMS 4.10.1.8).
static bool needs_protected_check(const Verifier *verifier, const Member *member) {
    const Class *named = verifier->class->super;
    while (named && !is_class(member->class, named)) named = named->super;
    if (!named) return false;
    if (member->descriptor->text[0] != '(') {
        const Field *field = class_find_field(named, member->name, member->descriptor);
        return field && field->access & ACC_PROTECTED && field->holder->package != verifier->class->package;
    }
    const Method *method = class_find_method(named, member->name, member->descriptor);
    return method && method->access & ACC_PROTECTED && method->holder->package != verifier->class->package;
}

static bool pop_receiver(Verifier *verifier, const Member *member, const char *protected_complaint) {
    if (!verify_pop(verifier, member->class)) return false;
    VerifyType receiver = verifier->frame.stack[verifier->frame.depth];
    if (receiver.dimensions && symbol_is(member->name, "clone")) return true; // Public in arrays.
    return is_class(receiver, verifier->class) || !needs_protected_check(verifier, member) ||
           verify_protected_receiver(verifier, receiver, protected_complaint);
}

// A constructor may set its class's own fields before it calls another.
static bool is_early_own_field(const Verifier *verifier, const Member *field) {
    const TypeFrame *frame = &verifier->frame;
    return frame->depth && frame->stack[frame->depth - 1].kind == VERIFY_UNINITIALIZED_THIS &&
           is_class(field->class, verifier->class) &&
           class_declared_field(verifier->class, field->name, field->descriptor);
}

bool verify_field_access(Verifier *verifier, Instruction instruction) {
    if (!verify_constant_tag(verifier, instruction.operand, 1 << CONSTANT_FIELD)) return false;
    Member field = member_at(verifier->pool, instruction.operand);
    if (field.class.dimensions) return verify_fail(verifier, "Expecting reference to class", "An array has no fields.");
    VerifyType type = verify_type_of_descriptor(descriptor_type_at(field.descriptor->text));
    switch (instruction.opcode) {
    case OP_GETSTATIC: return verify_push(verifier, type);
    case OP_PUTSTATIC: return verify_pop(verifier, type);
    case OP_GETFIELD:
        return pop_receiver(verifier, &field, "Bad access to protected data in getfield") &&
               verify_push(verifier, type);
    default:
        if (!verify_pop(verifier, type)) return false;
        if (is_early_own_field(verifier, &field)) return verify_pop_reference(verifier, &type);
        return pop_receiver(verifier, &field, "Bad access to protected data in putfield");
    }
}

static bool pop_arguments(Verifier *verifier, const char *descriptor) {
    VerifyType usual[MAX_ARGUMENT_SLOTS];
    size_t count = 0, total = descriptor_parameter_count(descriptor);
    // No method has more. But only the call that is made may fail for that, and javac writes such calls of method
    // handles.
    VerifyType *types = total <= COUNT_OF(usual) ? usual : NEW_ARRAY(VerifyType, total);
    for (DescribedType parameter = {0}; descriptor_next_parameter(descriptor, &parameter);)
        types[count++] = verify_type_of_descriptor(parameter);
    while (count && verify_pop(verifier, types[count - 1])) count--;
    if (types != usual) free(types);
    return !count;
}

static bool construct(Verifier *verifier, const Member *constructor) {
    const Class *class = verifier->class;
    VerifyType object, initialized;
    if (!verify_pop_reference(verifier, &object)) return false;
    if (object.kind == VERIFY_UNINITIALIZED_THIS) {
        if (!is_class(constructor->class, class) && !(class->super && is_class(constructor->class, class->super)))
            return verify_fail(verifier, "Bad <init> method call", "It is neither this class's nor its superclass's.");
        initialized = verify_this_type(verifier);
    } else if (object.kind == VERIFY_UNINITIALIZED) {
        // The `new` may come later in the code, and not have been checked yet.
        unsigned class_index = read_u2(verifier->method->code + object.new_bci + 1);
        if (!verify_constant_tag(verifier, class_index, 1 << CONSTANT_CLASS)) return false;
        initialized = verify_type_of_constant(verifier->pool, class_index);
        if (!verify_type_equals(initialized, constructor->class))
            return verify_fail(verifier, "Call to wrong <init> method", NULL);
        if (needs_protected_check(verifier, constructor))
            return verify_fail(verifier, "Bad access to protected <init> method", NULL);
    } else {
        return verify_fail(verifier, "Bad operand type when invoking <init>", "The object is already initialized.");
    }
    // A constructor that throws leaves its object half made. The handlers must take it both as it was and as it would
    // have been, which leaves them no way to use it.
    verify_replace_type(verifier, object, initialized);
    if (!verify_handlers(verifier)) return false;
    if (object.kind == VERIFY_UNINITIALIZED_THIS) verifier->frame.is_this_uninitialized = false;
    return true;
}

static bool is_self_or_direct_supertype(const Class *class, VerifyType type) {
    for (unsigned i = 0; i < class->interface_count; i++)
        if (is_class(type, class->interfaces[i])) return true;
    return is_class(type, class) || (class->super && is_class(type, class->super));
}

static bool pop_special_receiver(Verifier *verifier, const Member *method, unsigned tag) {
    VerifyType self = verify_this_type(verifier);
    if (is_self_or_direct_supertype(verifier->class, method->class)) return verify_pop(verifier, self);
    if (tag == CONSTANT_INTERFACE_METHOD)
        return verify_fail(
            verifier, "Bad invokespecial instruction: interface method reference is in an indirect superinterface.",
            NULL);
    return verify_assignable(verifier, self, method->class,
                             "Bad invokespecial instruction: current class isn't assignable to reference class.") &&
           verify_pop(verifier, self);
}

static unsigned allowed_tags(const Verifier *verifier, Opcode opcode) {
    if (opcode == OP_INVOKEDYNAMIC) return 1 << CONSTANT_INVOKE_DYNAMIC;
    if (opcode == OP_INVOKEINTERFACE) return 1 << CONSTANT_INTERFACE_METHOD;
    bool may_name_interface = opcode != OP_INVOKEVIRTUAL && verifier->class->major_version >= VERSION_JAVA_8;
    return 1 << CONSTANT_METHOD | may_name_interface << CONSTANT_INTERFACE_METHOD;
}

static const char *fault_of_call(const uint8_t *instruction, const Member *method, unsigned parameter_slots) {
    Opcode opcode = instruction[0];
    if (opcode == OP_INVOKEINTERFACE && instruction[3] != parameter_slots + 1)
        return "Inconsistent args count operand in invokeinterface";
    if (opcode == OP_INVOKEINTERFACE && instruction[4]) return "Fourth operand byte of invokeinterface must be zero";
    if (opcode == OP_INVOKEDYNAMIC && read_u2(instruction + 3))
        return "Third and fourth operand bytes of invokedynamic must be zero";
    if (method->name->text[0] == '<' && (opcode != OP_INVOKESPECIAL || !symbol_is(method->name, "<init>")))
        return "Illegal call to internal method";
    return NULL;
}

static bool pop_call_receiver(Verifier *verifier, Instruction instruction, const Member *method) {
    switch (instruction.opcode) {
    case OP_INVOKEVIRTUAL: return pop_receiver(verifier, method, "Bad access to protected data in invokevirtual");
    case OP_INVOKEINTERFACE: return verify_pop(verifier, method->class);
    case OP_INVOKESPECIAL:
        if (method->name->text[0] == '<') return construct(verifier, method);
        return pop_special_receiver(verifier, method, verifier->pool->tags[instruction.operand]);
    default: return true;
    }
}

bool verify_invocation(Verifier *verifier, Instruction instruction) {
    if (!verify_constant_tag(verifier, instruction.operand, allowed_tags(verifier, instruction.opcode))) return false;
    Member method = member_at(verifier->pool, instruction.operand);
    MethodShape shape = descriptor_shape(method.descriptor->text);
    const char *fault = fault_of_call(verifier->method->code + instruction.bci, &method, shape.parameter_slots);
    if (fault) return verify_fail(verifier, fault, NULL);
    return pop_arguments(verifier, method.descriptor->text) && pop_call_receiver(verifier, instruction, &method) &&
           (*shape.result == 'V' || verify_push(verifier, verify_type_of_descriptor(descriptor_type_at(shape.result))));
}
