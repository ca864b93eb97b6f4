#include "vm/interpreter/quicken.h"

#include "classloading/class.h"
#include "classloading/parts/bytecodes.h"
#include "vm/interpreter/fusion.h"

static const uint8_t plain_operations[OPCODE_COUNT] = {
#define X(name) [OP_##name] = DO_##name,
    EACH_PLAIN_OPERATION(X)
#undef X
        // Only the size of an element matters.
        [OP_FALOAD] = DO_IALOAD,
    [OP_DALOAD] = DO_LALOAD,
    [OP_FASTORE] = DO_IASTORE,
    [OP_DASTORE] = DO_LASTORE,
    [OP_SASTORE] = DO_CASTORE,
};
_Static_assert(OPERATION_COUNT <= UINT8_MAX, "the tables of operations hold bytes");

enum { FLOAT_ONE_HIGH_BITS = 0x3f80, FLOAT_TWO_HIGH_BITS = 0x4000, DOUBLE_ONE_HIGH_BITS = 0x3ff0 };

static Operation with_number(Cell *instruction, Operation operation, int number) {
    instruction->number = (int16_t)number;
    return operation;
}

static Operation with_word(Cell *instruction, Operation operation, int32_t word) {
    instruction[1].word = word;
    return operation;
}

static Operation decode_constant(const uint8_t *code, Cell *instruction) {
    switch (*code) {
    case OP_ACONST_NULL: return DO_CONSTANT_SHORT;
    case OP_LCONST_0 ... OP_LCONST_1: return with_number(instruction, DO_LONG_SHORT, *code - OP_LCONST_0);
    case OP_FCONST_0: return DO_FLOAT_SHORT;
    case OP_FCONST_1: return with_number(instruction, DO_FLOAT_SHORT, FLOAT_ONE_HIGH_BITS);
    case OP_FCONST_2: return with_number(instruction, DO_FLOAT_SHORT, FLOAT_TWO_HIGH_BITS);
    case OP_DCONST_0: return DO_DOUBLE_SHORT;
    case OP_DCONST_1: return with_number(instruction, DO_DOUBLE_SHORT, DOUBLE_ONE_HIGH_BITS);
    case OP_BIPUSH: return with_word(instruction, DO_CONSTANT, (int8_t)code[1]);
    case OP_SIPUSH: return with_word(instruction, DO_CONSTANT_LONG, (int16_t)read_u2(&code[1]));
    default: return with_number(instruction, DO_CONSTANT_SHORT, *code - OP_ICONST_0);
    }
}

// Loads and stores come in the order int, long, float, double, reference.
static Operation by_type(unsigned type_position, Operation one_slot, Operation two_slots) {
    return type_position % 2 ? two_slots : one_slot;
}

static Operation decode_local(const uint8_t *code, Cell *instruction) {
    switch (*code) {
    case OP_ILOAD ... OP_ALOAD: return with_number(instruction, by_type(*code - OP_ILOAD, DO_LOAD, DO_LOAD2), code[1]);
    case OP_ISTORE ... OP_ASTORE:
        return with_number(instruction, by_type(*code - OP_ISTORE, DO_STORE, DO_STORE2), code[1]);
    case OP_ILOAD_0 ... OP_ALOAD_3:
        return with_number(instruction, by_type((*code - OP_ILOAD_0) / 4, DO_LOAD_SHORT, DO_LOAD2_SHORT),
                           (*code - OP_ILOAD_0) % 4);
    default:
        return with_number(instruction, by_type((*code - OP_ISTORE_0) / 4, DO_STORE_SHORT, DO_STORE2_SHORT),
                           (*code - OP_ISTORE_0) % 4);
    }
}

static Operation decode_switch(const Method *method, unsigned bci, Cell *instruction) {
    Switch decoded = switch_at(method->code, bci);
    SwitchCase *cases = switch_cases(instruction);
    instruction[SWITCH_CASE_COUNT_CELL].word = (int32_t)decoded.case_count;
    cases[0].offset = (int32_t)(decoded.default_bci - bci);
    for (unsigned i = 0; i < decoded.case_count; i++) {
        cases[i + 1].key = switch_key(&decoded, i);
        cases[i + 1].offset = (int32_t)(switch_target_bci(&decoded, i) - bci);
    }
    return decoded.is_table ? DO_TABLESWITCH : DO_LOOKUPSWITCH;
}

static Operation decode_return(const Method *method) {
    if (method->access & ACC_SYNCHRONIZED) return DO_RETURN_ANY;
    switch (method->result_type) {
    case TYPE_VOID: return DO_RETURN0;
    case TYPE_BOOLEAN: return DO_RETURN_BOOLEAN;
    case TYPE_BYTE: return DO_RETURN_BYTE;
    case TYPE_CHAR: return DO_RETURN_CHAR;
    case TYPE_SHORT: return DO_RETURN_ANY;
    default: return type_slot_count(method->result_type) == 2 ? DO_RETURN2 : DO_RETURN1;
    }
}

Operation decode_instruction(const Method *method, unsigned bci, Cell *instruction) {
    const uint8_t *code = &method->code[bci];
    switch (*code) {
    case OP_ACONST_NULL ... OP_SIPUSH: return decode_constant(code, instruction);
    case OP_ILOAD ... OP_ALOAD_3:
    case OP_ISTORE ... OP_ASTORE_3: return decode_local(code, instruction);
    case OP_IINC: return with_number(instruction, with_word(instruction, DO_IINC, (int8_t)code[2]), code[1]);
    case OP_IFEQ ... OP_GOTO:
    case OP_IFNULL ... OP_IFNONNULL:
        return with_number(instruction, plain_operations[*code], (int16_t)read_u2(&code[1]));
    case OP_TABLESWITCH ... OP_LOOKUPSWITCH: return decode_switch(method, bci, instruction);
    case OP_IRETURN ... OP_RETURN: return decode_return(method);
    case OP_NEWARRAY: return with_number(instruction, DO_NEWARRAY, code[1]);
    case OP_JSR ... OP_RET:
    case OP_WIDE ... OP_MULTIANEWARRAY:
    case OP_GOTO_W ... OP_JSR_W: return DO_RARE;
    default: return plain_operations[*code];
    }
}

Operation quicken(JavaThread *thread, Method *method, Cell *instruction) {
    unsigned bci = (unsigned)(instruction - method_cells(method));
    Operation decoded = decode_instruction(method, bci, instruction);
    Quickened quickened =
        decoded ? fuse(method, bci, instruction, decoded) : link_instruction(thread, method, bci, instruction);
    // Release publishes the operands; pairs with the acquire in every dispatch.
    if (quickened.operation && !quickened.is_provisional)
        u16_store_release(&instruction->operation, quickened.operation);
    return quickened.operation;
}
