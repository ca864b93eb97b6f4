// Quickening the instructions that name a constant: resolve it, initialize the class, and choose an operation.
#include "vm/interpreter/quicken.h"
#include "vm/runtime/classes/initialization.h"
#include "vm/runtime/classes/loading.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/library/intrinsics.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/resolution/resolution.h"

static const Quickened FAILED = {.operation = DO_QUICKEN};

static Quickened for_good(Operation operation) { return (Quickened){.operation = operation}; }

static Quickened with_pointer(Cell *instruction, Operation operation, const void *pointer) {
    cells_set_pointer(&instruction[1], pointer);
    return for_good(operation);
}

// Until the class is fully initialized, other threads must come through here to wait for it.
static Quickened after_initializing(JavaThread *thread, Class *class, Quickened quickened) {
    if (!initialize_class(thread, class)) return FAILED;
    quickened.is_provisional = !class_is_initialized(class);
    return quickened;
}

static Quickened link_number(Cell *instruction, Opcode opcode, uint64_t bits) {
    if (opcode == OP_LDC2_W) {
        cells_set_bits(&instruction[1], bits);
        return for_good(DO_CONSTANT2);
    }
    instruction[1].word = (int32_t)bits;
    return for_good(opcode == OP_LDC ? DO_CONSTANT : DO_CONSTANT_LONG);
}

static Quickened link_constant(JavaThread *thread, Class *from, Opcode opcode, unsigned index, Cell *instruction) {
    const ConstantPool *pool = &from->pool;
    ConstantTag tag = pool->tags[index];
    if (tag >= CONSTANT_INTEGER && tag <= CONSTANT_DOUBLE)
        return link_number(instruction, opcode, pool->constants[index].bits);
    Slot *slot = resolve_object(thread, from, index);
    if (!slot) return FAILED;
    if (tag == CONSTANT_DYNAMIC && type_of_letter(constant_member_descriptor(pool, index)->text[0]) != TYPE_REFERENCE) {
        Value number = NO_VALUE;
        box_read(gc_load(slot), &number);
        return link_number(instruction, opcode, number.bits);
    }
    set_constant_slot(instruction, slot);
    return for_good(opcode == OP_LDC ? DO_OBJECT : DO_OBJECT_LONG);
}

// On x86 a volatile load is a plain one. A volatile store needs a fence, which only the _ANY operations have.
static const struct {
    uint8_t get, put, get_static;
} field_operations[TYPE_LIMIT] = {
    [TYPE_BOOLEAN] = {DO_GET_BYTE, DO_PUT_BOOLEAN, DO_GET_STATIC_BYTE},
    [TYPE_BYTE] = {DO_GET_BYTE, DO_PUT_ANY, DO_GET_STATIC_BYTE},
    [TYPE_CHAR] = {DO_GET_CHAR, DO_PUT_ANY, DO_GET_STATIC_ANY},
    [TYPE_SHORT] = {DO_GET_SHORT, DO_PUT_ANY, DO_GET_STATIC_ANY},
    [TYPE_INT] = {DO_GET_32, DO_PUT_32, DO_GET_STATIC_32},
    [TYPE_FLOAT] = {DO_GET_32, DO_PUT_32, DO_GET_STATIC_32},
    [TYPE_LONG] = {DO_GET_64, DO_PUT_64, DO_GET_STATIC_ANY},
    [TYPE_DOUBLE] = {DO_GET_64, DO_PUT_64, DO_GET_STATIC_ANY},
    [TYPE_REFERENCE] = {DO_GET_REFERENCE, DO_PUT_REFERENCE, DO_GET_STATIC_REFERENCE},
};

// An _ANY operation has the Field for an operand. The others have its offset; for a static, beside the mirror's slot.
static Quickened link_static_field(Cell *instruction, Opcode opcode, const Field *field) {
    if (opcode == OP_PUTSTATIC) return with_pointer(instruction, DO_PUT_STATIC_ANY, field);
    Operation operation = field_operations[field->type].get_static;
    if (operation == DO_GET_STATIC_ANY || field->offset > UINT16_MAX)
        return with_pointer(instruction, DO_GET_STATIC_ANY, field);
    instruction->index = (uint16_t)field->offset;
    return with_pointer(instruction, operation, field->holder->mirror);
}

static Quickened link_field(JavaThread *thread, Method *method, unsigned bci, Cell *instruction) {
    const Field *field = resolve_field_at(thread, method, bci);
    if (!field) return FAILED;
    Opcode opcode = method->code[bci];
    if (field_is_static(field))
        return after_initializing(thread, field->holder, link_static_field(instruction, opcode, field));
    Operation operation = field->traits & TRAIT_REFERENT ? DO_GET_REFERENT : field_operations[field->type].get;
    if (opcode == OP_PUTFIELD)
        operation = field->access & ACC_VOLATILE ? DO_PUT_ANY : field_operations[field->type].put;
    if (operation == DO_PUT_ANY) return with_pointer(instruction, operation, field);
    instruction[1].word = (int32_t)field->offset;
    return for_good(operation);
}

static bool does_nothing(const Method *method) {
    return method->code_length == 1 && method->code[0] == OP_RETURN && method->argument_slots == 1 &&
           !(method->access & ACC_SYNCHRONIZED);
}

static Quickened link_invoke(JavaThread *thread, Method *method, unsigned bci, Cell *instruction) {
    LinkedCall call;
    if (!resolve_call_at(thread, method, bci, &call)) return FAILED;
    if (method->code[bci] == OP_INVOKEDYNAMIC) return for_good(DO_INVOKE_DYNAMIC);
    if (call.adapter) return with_pointer(instruction, DO_INVOKE_ADAPTER, call.adapter);
    if (method->code[bci] == OP_INVOKEINTERFACE) {
        cells_set_pointer(&instruction[3], call.receiver_bound);
        return with_pointer(instruction, DO_INVOKE_INTERFACE, call.method);
    }
    switch (call.dispatch) {
    case DISPATCH_STATIC:
        if (call.method->intrinsic == INTRINSIC_FMA) // The library's own code computes in BigDecimal.
            return for_good(call.method->result_type == TYPE_FLOAT ? DO_FMA_FLOAT : DO_FMA_DOUBLE);
        if (intrinsics_may_round_freely(method, call.method))
            return for_good(call.method->intrinsic == INTRINSIC_POW ? DO_POW : DO_EXP);
        return after_initializing(thread, call.method->holder,
                                  with_pointer(instruction, DO_INVOKE_STATIC, call.method));
    case DISPATCH_DIRECT:
        if (call.receiver_bound) return with_pointer(instruction, DO_INVOKE_DIRECT_IN_INTERFACE, call.method);
        if (!does_nothing(call.method)) return with_pointer(instruction, DO_INVOKE_DIRECT, call.method);
        return with_pointer(instruction, call.method->access & ACC_WATCHED ? DO_CONSTRUCT_OBJECT : DO_INVOKE_EMPTY,
                            call.method);
    case DISPATCH_VTABLE:
        instruction[1].word = call.method->argument_slots;
        instruction[2].word = call.method->table_index;
        return for_good(DO_INVOKE_VTABLE);
    case DISPATCH_ITABLE: return with_pointer(instruction, DO_INVOKE_ITABLE, call.method);
    }
    FATAL("unknown dispatch %d", call.dispatch);
}

static Quickened link_new(JavaThread *thread, Class *class, Cell *instruction) {
    if (class->access & (ACC_INTERFACE | ACC_ABSTRACT)) {
        throw_new(thread, "InstantiationError", "%s", class_java_name(class));
        return FAILED;
    }
    if (class == known.Class) { // A mirror that stands for no class would mislead the collector.
        throw_new(thread, "IllegalAccessError", "%s", class_java_name(class));
        return FAILED;
    }
    Operation operation = class_is_loader(class) ? DO_NEW_ANY : DO_NEW;
    return after_initializing(thread, class, with_pointer(instruction, operation, class));
}

static Quickened link_class_use(JavaThread *thread, Class *from, Opcode opcode, unsigned index, Cell *instruction) {
    // A test of null resolves nothing. The operation that sees the first object does, and then comes back here.
    bool is_test = opcode == OP_CHECKCAST || opcode == OP_INSTANCEOF;
    if (is_test && !resolved_class(from, index)) return for_good(DO_UNRESOLVED_TYPE_TEST);
    Class *class = resolve_class(thread, from, index);
    if (!class) return FAILED;
    if (is_test) return with_pointer(instruction, opcode == OP_CHECKCAST ? DO_CHECKCAST : DO_INSTANCEOF, class);
    if (opcode == OP_NEW) return link_new(thread, class, instruction);
    const Class *array_class = array_class_of(thread, class);
    return array_class ? with_pointer(instruction, DO_ANEWARRAY, array_class) : FAILED;
}

Quickened link_instruction(JavaThread *thread, Method *method, unsigned bci, Cell *instruction) {
    const uint8_t *code = &method->code[bci];
    switch (*code) {
    case OP_LDC: return link_constant(thread, method_source(method), *code, code[1], instruction);
    case OP_LDC_W ... OP_LDC2_W:
        return link_constant(thread, method_source(method), *code, read_u2(&code[1]), instruction);
    case OP_GETSTATIC ... OP_PUTFIELD: return link_field(thread, method, bci, instruction);
    case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC: return link_invoke(thread, method, bci, instruction);
    case OP_NEW:
    case OP_ANEWARRAY:
    case OP_CHECKCAST ... OP_INSTANCEOF:
        return link_class_use(thread, method_source(method), *code, read_u2(&code[1]), instruction);
    default:
        // Only code that was not verified gets here.
        throw_new(thread, "VerifyError", "Bad instruction: %x", *code);
        return FAILED;
    }
}
