// The rule for each instruction (JVMS 4.10.1.9), but for those that name a field or a method.
#include "classloading/parts/names.h"
#include "classloading/verify/verify.h"

static VerifyType object_type(void) { return verify_type_named("java/lang/Object"); }

bool verify_constant_tag(Verifier *verifier, unsigned index, unsigned allowed_tag_bits) {
    if (allowed_tag_bits >> constant_tag(verifier->pool, index) & 1) return true;
    SCOPED_TEXT(complaint);
    text_printf(&complaint, "Illegal type at constant pool entry %u in class %s", index,
                class_java_name(verifier->class));
    return verify_fail(verifier, complaint.chars, NULL);
}

static bool class_operand(Verifier *verifier, Instruction instruction, VerifyType *type) {
    if (!verify_constant_tag(verifier, instruction.operand, 1 << CONSTANT_CLASS)) return false;
    *type = verify_type_of_constant(verifier->pool, instruction.operand);
    return true;
}

static bool pop_letter(Verifier *verifier, char letter, VerifyType *found) {
    if (letter == 'A') return verify_pop_reference(verifier, found);
    return verify_pop(verifier, *found = verify_type_of_letter(letter));
}

// For an instruction that takes any reference, and gives none.
static bool apply_effect(Verifier *verifier, const char *effect) {
    const char *arrow = strchr(effect, '>');
    VerifyType found;
    for (const char *at = arrow; at > effect; at--)
        if (!pop_letter(verifier, at[-1], &found)) return false;
    return !arrow[1] || verify_push(verifier, verify_type_of_letter(arrow[1]));
}

static bool check_local_index(Verifier *verifier, unsigned index, bool is_wide) {
    return index + is_wide < verifier->method->max_locals ||
           verify_fail(verifier, "Illegal local variable number", "Local index is invalid.");
}

static bool read_local(Verifier *verifier, unsigned index, char letter, VerifyType *type) {
    if (!check_local_index(verifier, index, false)) return false;
    *type = index < verifier->frame.local_count ? verifier->frame.locals[index] : verify_type(VERIFY_TOP);
    if (letter == 'A' && verify_type_is_reference(*type)) return true;
    return verify_assignable(verifier, *type, letter == 'A' ? object_type() : verify_type_of_letter(letter),
                             "Bad local variable type");
}

static bool store_local(Verifier *verifier, unsigned index, char letter) {
    TypeFrame *frame = &verifier->frame;
    VerifyType type;
    if (!pop_letter(verifier, letter, &type) || !check_local_index(verifier, index, verify_type_is_wide(type)))
        return false;
    unsigned last = index + verify_type_is_wide(type);
    while (frame->local_count <= last) frame->locals[frame->local_count++] = verify_type(VERIFY_TOP);
    // A long or a double that loses one half loses the other.
    if (frame->locals[index].kind == VERIFY_SECOND_HALF) frame->locals[index - 1] = verify_type(VERIFY_TOP);
    if (verify_type_is_wide(frame->locals[last])) frame->locals[last + 1] = verify_type(VERIFY_TOP);
    frame->locals[last] = verify_type(VERIFY_SECOND_HALF);
    frame->locals[index] = type;
    return verifier->has_new_locals = true;
}

static bool shuffle(Verifier *verifier, Shuffle how) {
    TypeFrame *frame = &verifier->frame;
    if (frame->depth < how.taken_count)
        return verify_fail(verifier, "Operand stack underflow", "Attempt to pop empty stack.");
    VerifyType taken[4] = {0};
    frame->depth -= how.taken_count;
    memcpy(taken, frame->stack + frame->depth, how.taken_count * sizeof(VerifyType));
    bool is_bad =
        taken[0].kind == VERIFY_SECOND_HALF || (*how.result && taken[*how.result - '0'].kind == VERIFY_SECOND_HALF);
    for (unsigned i = 0; i < how.taken_count; i++) is_bad |= taken[i].kind == VERIFY_TOP;
    if (is_bad) return verify_fail(verifier, "Bad type on operand stack", "The operands are not of the right sizes.");
    for (const char *which = how.result; *which; which++)
        if (taken[*which - '0'].kind != VERIFY_SECOND_HALF && !verify_push(verifier, taken[*which - '0'])) return false;
    return true;
}

// `letter` is that of the element's descriptor, A for any reference, or 0 for any element at all.
static bool pop_array(Verifier *verifier, char letter, VerifyType *array) {
    if (!verify_pop_reference(verifier, array)) return false;
    if (array->kind == VERIFY_NULL) return true;
    if (array->dimensions) {
        int element = array->dimensions == 1 && array->has_primitive_element ? *array->name : 'A';
        if (!letter || letter == element || (letter == 'B' && element == 'Z')) return true;
    }
    SCOPED_TEXT(complaint);
    text_printf(&complaint, "Bad type on operand stack in %s", opcode_name(verifier->method->code[verifier->bci]));
    return verify_fail(verifier, complaint.chars, "It is not an array of the right type.");
}

// In the order of the opcodes, for loads and for stores.
static const char element_letters[] = "IJFDABCS";

static bool load_element(Verifier *verifier, char letter) {
    VerifyType array;
    if (!verify_pop(verifier, verify_type(VERIFY_INT)) || !pop_array(verifier, letter, &array)) return false;
    if (letter != 'A') return verify_push(verifier, verify_type_of_letter(letter));
    if (array.dimensions) array.dimensions--;
    return verify_push(verifier, array);
}

static bool store_element(Verifier *verifier, char letter) {
    VerifyType array;
    return verify_pop(verifier, letter == 'A' ? object_type() : verify_type_of_letter(letter)) &&
           verify_pop(verifier, verify_type(VERIFY_INT)) && pop_array(verifier, letter, &array);
}

static VerifyType type_of_loadable(const ConstantPool *pool, unsigned index) {
    switch (constant_tag(pool, index)) {
    case CONSTANT_INTEGER: return verify_type(VERIFY_INT);
    case CONSTANT_FLOAT: return verify_type(VERIFY_FLOAT);
    case CONSTANT_LONG: return verify_type(VERIFY_LONG);
    case CONSTANT_DOUBLE: return verify_type(VERIFY_DOUBLE);
    case CONSTANT_STRING: return verify_type_named("java/lang/String");
    case CONSTANT_CLASS: return verify_type_named("java/lang/Class");
    case CONSTANT_METHOD_HANDLE: return verify_type_named("java/lang/invoke/MethodHandle");
    case CONSTANT_METHOD_TYPE: return verify_type_named("java/lang/invoke/MethodType");
    case CONSTANT_DYNAMIC:
        return verify_type_of_descriptor(descriptor_type_at(constant_member_descriptor(pool, index)->text));
    default: return verify_type(VERIFY_TOP);
    }
}

static bool load_constant(Verifier *verifier, Instruction instruction) {
    VerifyType type = type_of_loadable(verifier->pool, instruction.operand);
    if (type.kind == VERIFY_TOP || verify_type_is_wide(type) != (instruction.opcode == OP_LDC2_W))
        return verify_constant_tag(verifier, instruction.operand, 0);
    return verify_push(verifier, type);
}

static bool jump(Verifier *verifier, unsigned target_bci) {
    return verify_frame_fits(verifier, &verifier->frame, target_bci, "Inconsistent stackmap frames at branch target");
}

static bool take_switch(Verifier *verifier) {
    Switch cases = switch_at(verifier->method->code, verifier->bci);
    if (!verify_pop(verifier, verify_type(VERIFY_INT)) || !jump(verifier, cases.default_bci)) return false;
    for (unsigned i = 0; i < cases.case_count; i++) {
        if (i && switch_key(&cases, i) <= switch_key(&cases, i - 1))
            return verify_fail(verifier, "Bad lookupswitch instruction", NULL);
        if (!jump(verifier, switch_target_bci(&cases, i))) return false;
    }
    return true;
}

static bool return_value(Verifier *verifier, char letter) {
    VerifyType found;
    if (!pop_letter(verifier, letter, &found)) return false;
    DescribedType result = descriptor_result(verifier->method->descriptor->text);
    if (result.basic == TYPE_VOID) return verify_fail(verifier, "Method does not expect a return value", NULL);
    return verify_assignable(verifier, found, verify_type_of_descriptor(result), "Bad return type");
}

static bool return_nothing(Verifier *verifier) {
    if (verifier->method->result_type != TYPE_VOID) return verify_fail(verifier, "Method expects a return value", NULL);
    return !verifier->frame.is_this_uninitialized || !(verifier->method->traits & TRAIT_CONSTRUCTOR) ||
           verify_fail(verifier, "Constructor must call super() or this() before return", NULL);
}

static bool new_object(Verifier *verifier, Instruction instruction) {
    VerifyType class, made = {.kind = VERIFY_UNINITIALIZED, .new_bci = instruction.bci};
    if (!class_operand(verifier, instruction, &class)) return false;
    if (class.dimensions) return verify_fail(verifier, "Illegal new instruction", NULL);
    verify_replace_type(verifier, made, verify_type(VERIFY_TOP)); // What an earlier turn of a loop made here.
    return verify_push(verifier, made);
}

static bool new_primitive_array(Verifier *verifier, unsigned type) {
    static const char *const names[] = {"[Z", "[C", "[F", "[D", "[B", "[S", "[I", "[J"};
    if (type < TYPE_BOOLEAN || type > TYPE_LONG) return verify_fail(verifier, "Illegal primitive array type", NULL);
    return apply_effect(verifier, "I>") && verify_push(verifier, verify_type_named(names[type - TYPE_BOOLEAN]));
}

static bool new_reference_array(Verifier *verifier, Instruction instruction) {
    VerifyType type;
    if (!class_operand(verifier, instruction, &type)) return false;
    if (type.dimensions == MAX_ARRAY_DIMENSIONS)
        return verify_fail(verifier, "Illegal anewarray instruction, array has more than 255 dimensions", NULL);
    type.dimensions++;
    return apply_effect(verifier, "I>") && verify_push(verifier, type);
}

static bool new_nested_arrays(Verifier *verifier, Instruction instruction) {
    VerifyType type;
    unsigned dimensions = verifier->method->code[instruction.bci + 3];
    if (!class_operand(verifier, instruction, &type)) return false;
    if (!dimensions || dimensions > type.dimensions)
        return verify_fail(verifier, "Illegal dimension in multianewarray instruction", NULL);
    for (; dimensions; dimensions--)
        if (!apply_effect(verifier, "I>")) return false;
    return verify_push(verifier, type);
}

static bool test_class(Verifier *verifier, Instruction instruction) {
    VerifyType type;
    return class_operand(verifier, instruction, &type) && verify_pop(verifier, object_type()) &&
           verify_push(verifier, instruction.opcode == OP_CHECKCAST ? type : verify_type(VERIFY_INT));
}

bool verify_instruction(Verifier *verifier, Instruction instruction) {
    Opcode opcode = instruction.opcode;
    const char *effect = opcode_effect(opcode);
    VerifyType type;
    switch (opcode) {
    case OP_ACONST_NULL: return verify_push(verifier, verify_type(VERIFY_NULL));
    case OP_LDC:
    case OP_LDC2_W: return load_constant(verifier, instruction);
    case OP_ILOAD ... OP_ALOAD:
        return read_local(verifier, instruction.operand, effect[1], &type) && verify_push(verifier, type);
    case OP_ISTORE ... OP_ASTORE: return store_local(verifier, instruction.operand, effect[0]);
    case OP_IINC: return read_local(verifier, instruction.operand, 'I', &type);
    case OP_IALOAD ... OP_SALOAD: return load_element(verifier, element_letters[opcode - OP_IALOAD]);
    case OP_IASTORE ... OP_SASTORE: return store_element(verifier, element_letters[opcode - OP_IASTORE]);
    case OP_ARRAYLENGTH: return pop_array(verifier, 0, &type) && apply_effect(verifier, ">I");
    case OP_POP ... OP_SWAP: return shuffle(verifier, opcode_shuffle(opcode));
    case OP_JSR:
    case OP_RET: return verify_fail(verifier, "Bad instruction", "Subroutines cannot be type checked.");
    case OP_TABLESWITCH:
    case OP_LOOKUPSWITCH: return take_switch(verifier);
    case OP_IRETURN ... OP_ARETURN: return return_value(verifier, effect[0]);
    case OP_RETURN: return return_nothing(verifier);
    case OP_GETSTATIC ... OP_PUTFIELD: return verify_field_access(verifier, instruction);
    case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC: return verify_invocation(verifier, instruction);
    case OP_NEW: return new_object(verifier, instruction);
    case OP_NEWARRAY: return new_primitive_array(verifier, instruction.operand);
    case OP_ANEWARRAY: return new_reference_array(verifier, instruction);
    case OP_MULTIANEWARRAY: return new_nested_arrays(verifier, instruction);
    case OP_ATHROW: return verify_pop(verifier, verify_type_named("java/lang/Throwable"));
    case OP_CHECKCAST:
    case OP_INSTANCEOF: return test_class(verifier, instruction);
    default:
        return apply_effect(verifier, effect) && (!opcode_is_branch(opcode) || jump(verifier, instruction.operand));
    }
}
