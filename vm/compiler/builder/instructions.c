// What each instruction does to the frame. The simple ones are here; the rest are sent on.
#include "vm/compiler/builder/builder.h"

#include <string.h>

static const BasicType element_types[] = {TYPE_INT,       TYPE_LONG, TYPE_FLOAT, TYPE_DOUBLE,
                                          TYPE_REFERENCE, TYPE_BYTE, TYPE_CHAR,  TYPE_SHORT};

static Node *small_constant(Builder *builder, Opcode opcode, const uint8_t *operands) {
    switch (opcode) {
    case OP_ACONST_NULL: return null_constant(builder);
    case OP_LCONST_0 ... OP_LCONST_1: return number(builder, KIND_LONG, opcode - OP_LCONST_0);
    case OP_FCONST_0 ... OP_FCONST_2:
        return value_constant(builder, TYPE_FLOAT, (Value){.as_float = (float)(opcode - OP_FCONST_0)});
    case OP_DCONST_0 ... OP_DCONST_1:
        return value_constant(builder, TYPE_DOUBLE, (Value){.as_double = opcode - OP_DCONST_0});
    case OP_BIPUSH: return int_number(builder, (int8_t)operands[0]);
    case OP_SIPUSH: return int_number(builder, (int16_t)read_u2(operands));
    default: return int_number(builder, (int)opcode - OP_ICONST_0);
    }
}

static void build_local_access(Builder *builder, const uint8_t *instruction) {
    LocalAccess access = instruction_local_access(instruction, 0);
    Node **local = &builder->frame->slots[access.index];
    if (!access.writes) {
        push(builder, *local);
    } else if (access.reads) {
        int32_t step = instruction[0] == OP_WIDE ? (int16_t)read_u2(instruction + 4) : (int8_t)instruction[2];
        *local = binary(builder, IR_ADD, *local, int_number(builder, step));
    } else {
        *local = pop(builder);
        if (type_slot_count(access.type) == 2) local[1] = NULL;
    }
}

// Copies the top `count` slots, and puts the copy under `skipped` more.
static void duplicate(Builder *builder, unsigned count, unsigned skipped) {
    Node **moved = top_slots(builder, count + skipped);
    memmove(moved + count, moved, (count + skipped) * sizeof(Node *));
    if (skipped) memcpy(moved, moved + count + skipped, count * sizeof(Node *));
    builder->frame->stack_depth += count;
}

static void build_arithmetic(Builder *builder, Opcode opcode) {
    static const IrOperation on_any_number[] = {IR_ADD, IR_SUBTRACT, IR_MULTIPLY, IR_DIVIDE, IR_REMAINDER};
    static const IrOperation on_integers[] = {IR_SHIFT_LEFT, IR_SHIFT_RIGHT, IR_SHIFT_RIGHT_UNSIGNED,
                                              IR_AND,        IR_OR,          IR_XOR};
    IrOperation operation =
        opcode < OP_ISHL ? on_any_number[(opcode - OP_IADD) / 4] : on_integers[(opcode - OP_ISHL) / 2];
    Node *right = pop(builder), *left = pop(builder);
    bool divides = operation == IR_DIVIDE || operation == IR_REMAINDER;
    push(builder, divides ? divide(builder, operation, left, right) : binary(builder, operation, left, right));
}

static void build_conversion(Builder *builder, Opcode opcode) {
    static const BasicType results[] = {TYPE_LONG,   TYPE_FLOAT, TYPE_DOUBLE, TYPE_INT,    TYPE_FLOAT,
                                        TYPE_DOUBLE, TYPE_INT,   TYPE_LONG,   TYPE_DOUBLE, TYPE_INT,
                                        TYPE_LONG,   TYPE_FLOAT, TYPE_BYTE,   TYPE_CHAR,   TYPE_SHORT};
    push(builder, convert(builder, results[opcode - OP_I2L], pop(builder)));
}

static void build_comparison(Builder *builder, Opcode opcode) {
    Node *node = node_new(builder->graph, IR_COMPARE, KIND_INT, 2);
    node->inputs[1] = pop(builder);
    node->inputs[0] = pop(builder);
    node->number = opcode == OP_FCMPG || opcode == OP_DCMPG ? 1 : -1;
    push(builder, add_numbered(builder, node));
}

void build_instruction(Builder *builder, Opcode opcode) {
    Activation *frame = builder->frame;
    const uint8_t *instruction = frame->method->code + frame->bci;
    switch (opcode) {
    case OP_NOP: break;
    case OP_ACONST_NULL ... OP_SIPUSH: push(builder, small_constant(builder, opcode, instruction + 1)); break;
    case OP_LDC: build_ldc(builder, instruction[1]); break;
    case OP_LDC_W ... OP_LDC2_W: build_ldc(builder, operand_u2(builder)); break;
    case OP_ILOAD ... OP_ALOAD_3:
    case OP_ISTORE ... OP_ASTORE_3:
    case OP_IINC:
    case OP_WIDE: build_local_access(builder, instruction); break;
    case OP_IALOAD ... OP_SALOAD: build_array_load(builder, element_types[opcode - OP_IALOAD]); break;
    case OP_IASTORE ... OP_SASTORE: build_array_store(builder, element_types[opcode - OP_IASTORE]); break;
    case OP_POP ... OP_POP2: frame->stack_depth -= 1 + opcode - OP_POP; break;
    case OP_DUP ... OP_DUP2_X2: duplicate(builder, 1 + (opcode - OP_DUP) / 3, (opcode - OP_DUP) % 3); break;
    case OP_SWAP:
        duplicate(builder, 1, 1);
        frame->stack_depth--;
        break;
    case OP_IADD ... OP_DREM:
    case OP_ISHL ... OP_LXOR: build_arithmetic(builder, opcode); break;
    case OP_INEG ... OP_DNEG: push(builder, unary(builder, IR_NEGATE, pop(builder))); break;
    case OP_I2L ... OP_I2S: build_conversion(builder, opcode); break;
    case OP_LCMP ... OP_DCMPG: build_comparison(builder, opcode); break;
    case OP_IFEQ ... OP_IF_ACMPNE:
    case OP_IFNULL ... OP_IFNONNULL: build_conditional(builder, opcode); break;
    case OP_GOTO: jump(builder, join_at(frame, frame->bci + (int16_t)operand_u2(builder))); break;
    case OP_GOTO_W: jump(builder, join_at(frame, frame->bci + read_u4(instruction + 1))); break;
    case OP_TABLESWITCH ... OP_LOOKUPSWITCH: build_switch(builder); break;
    case OP_IRETURN ... OP_RETURN: build_return(builder, opcode); break;
    case OP_GETSTATIC ... OP_PUTFIELD: build_field_access(builder, opcode); break;
    case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC: build_invoke(builder, opcode); break;
    case OP_NEW ... OP_ANEWARRAY:
    case OP_MULTIANEWARRAY: build_new(builder, opcode); break;
    case OP_ARRAYLENGTH:
        check_non_null(builder, *top_slots(builder, 1));
        push(builder, length_of(builder, pop(builder)));
        break;
    case OP_ATHROW: build_throw(builder); break;
    case OP_CHECKCAST ... OP_INSTANCEOF: build_type_test(builder, opcode); break;
    case OP_MONITORENTER ... OP_MONITOREXIT: build_monitor(builder, opcode); break;
    case OP_JSR ... OP_RET:
    case OP_JSR_W:
    case OPCODE_COUNT: FATAL("%s has passed the outline", opcode_name(opcode));
    }
}
