// Arithmetic and conversions.
#include "vm/compiler/x86_64/emitter.h"

#include <sys/platform/x86.h>

static bool dies_in_register(const Emitter *emitter, const Node *node) {
    return register_of(emitter, node) != NO_REGISTER && binding_of(emitter, node)->is_dying;
}

// The operand that the instruction only reads; `*to` gets the other, which it overwrites.
static Operand prepare_binary(Emitter *emitter, Node *node, Register *to) {
    Node *left = node->inputs[0], *right = node->inputs[1];
    // Of two NaNs the first wins, so floats keep their order.
    bool may_swap = ir_properties(node->operation) & COMMUTES && !kind_is_float(node->kind);
    bool swaps = may_swap && !dies_in_register(emitter, left) && dies_in_register(emitter, right);
    Operand read = use_operand(emitter, swaps ? left : right);
    *to = define_as_copy(emitter, node, swaps ? right : left);
    return read;
}

static void emit_float(Emitter *emitter, Node *node, Instruction single, Instruction twice) {
    Register to;
    Operand read = node->input_count == 2 ? prepare_binary(emitter, node, &to)
                                          : reg(to = define_as_copy(emitter, node, node->inputs[0]));
    asm_emit(emitter->code, node->kind == KIND_FLOAT ? single : twice, DWORD, to, read);
}

static void emit_multiply_add(Emitter *emitter, Node *node) {
    Register factor = use_register(emitter, node->inputs[0]), other_factor = use_register(emitter, node->inputs[1]);
    asm_multiply_add(emitter->code, width_of(node), define_as_copy(emitter, node, node->inputs[2]), factor,
                     other_factor);
}

static void emit_sign_change(Emitter *emitter, Node *node) {
    uint64_t sign = (uint64_t)1 << (8 * width_of(node) - 1);
    bool negates = node->operation == IR_NEGATE;
    Register to = define_as_copy(emitter, node, node->inputs[0]);
    asm_mov(emitter->code, QWORD, reg(FLOAT_SCRATCH), literal(emitter, negates ? sign : sign - 1));
    asm_emit(emitter->code, negates ? XORPS : ANDPS, DWORD, to, reg(FLOAT_SCRATCH));
}

static void emit_float_arithmetic(Emitter *emitter, Node *node) {
    enum { NO_PRECISION_EXCEPTION = 8 };
    switch (node->operation) {
    case IR_ADD: emit_float(emitter, node, ADDSS, ADDSD); break;
    case IR_SUBTRACT: emit_float(emitter, node, SUBSS, SUBSD); break;
    case IR_MULTIPLY: emit_float(emitter, node, MULSS, MULSD); break;
    case IR_DIVIDE: emit_float(emitter, node, DIVSS, DIVSD); break;
    case IR_SQUARE_ROOT: emit_float(emitter, node, SQRTSS, SQRTSD); break;
    case IR_MULTIPLY_ADD: emit_multiply_add(emitter, node); break;
    case IR_ROUND:
        emit_float(emitter, node, ROUNDSD, ROUNDSD);
        asm_data(emitter->code, BYTE, node->number | NO_PRECISION_EXCEPTION);
        break;
    default: emit_sign_change(emitter, node);
    }
}

static void emit_simple(Emitter *emitter, Node *node, Arithmetic operation) {
    Register to;
    Operand read = prepare_binary(emitter, node, &to);
    asm_op(emitter->code, operation, width_of(node), reg(to), read);
}

static void emit_add(Emitter *emitter, Node *node) {
    Node *left = node->inputs[0], *right = node->inputs[1];
    bool fits_address = register_of(emitter, left) != NO_REGISTER &&
                        (is_immediate(right) || register_of(emitter, right) != NO_REGISTER);
    if (!fits_address || dies_in_register(emitter, left) || dies_in_register(emitter, right)) {
        emit_simple(emitter, node, ADD);
        return;
    }
    Register base = use_register(emitter, left);
    Operand sum =
        is_immediate(right) ? mem(base, (int32_t)right->number) : mem_indexed(base, use_register(emitter, right), 0, 0);
    asm_lea(emitter->code, width_of(node), define_result(emitter, node), sum);
}

static void emit_multiply(Emitter *emitter, Node *node) {
    Register to;
    unsigned factor = !is_immediate(node->inputs[0]); // A pass may have made either input a constant.
    if (is_immediate(node->inputs[factor])) {
        Operand from = use_readable(emitter, node->inputs[!factor]);
        asm_imul_immediate(emitter->code, width_of(node), define_result(emitter, node), from,
                           (int32_t)node->inputs[factor]->number);
    } else {
        Operand read = prepare_binary(emitter, node, &to);
        asm_emit(emitter->code, IMUL, width_of(node), to, read);
    }
}

// Multiplication and division that use RDX:RAX.
static void emit_wide(Emitter *emitter, Node *node) {
    Assembler *code = emitter->code;
    Width width = width_of(node);
    reserve(emitter, RAX);
    reserve(emitter, RDX);
    Operand right = use_readable(emitter, node->inputs[1]);
    load_into(emitter, RAX, node->inputs[0]);
    define_in(emitter, node, node->operation == IR_DIVIDE ? RAX : RDX);
    if (node->operation == IR_MULTIPLY_HIGH) {
        asm_unary(code, IMUL_WIDE, width, right);
        return;
    }
    asm_op(code, CMP, width, right, imm(-1)); // The processor faults on MIN_VALUE / -1.
    uint32_t is_ordinary = asm_skip(code, IF_NOT_EQUAL);
    asm_unary(code, NEG, width, reg(RAX));
    asm_op(code, XOR, DWORD, reg(RDX), reg(RDX));
    uint32_t done = asm_skip(code, ALWAYS);
    asm_land(code, is_ordinary);
    asm_plain(code, width == DWORD ? CDQ : CQO);
    asm_unary(code, IDIV, width, right);
    asm_land(code, done);
}

static void emit_shift(Emitter *emitter, Node *node, Shift shift) {
    Node *value = node->inputs[0], *count = node->inputs[1];
    if (!is_constant(count) && shift != ROL && CPU_FEATURE_ACTIVE(BMI2)) {
        Register count_register = use_register(emitter, count), from = use_register(emitter, value);
        asm_shift_by(emitter->code, shift, width_of(node), define_result(emitter, node), reg(from), count_register);
        return;
    }
    if (!is_constant(count)) {
        reserve(emitter, RCX);
        load_into(emitter, RCX, count);
    }
    Register to = define_as_copy(emitter, node, value);
    asm_shift(emitter->code, shift, width_of(node), reg(to),
              is_constant(count) ? imm(count->number & (8 * width_of(node) - 1)) : reg(RCX));
}

static void emit_count(Emitter *emitter, Node *node, Instruction instruction) {
    Operand from = use_readable(emitter, node->inputs[0]);
    asm_emit(emitter->code, instruction, width_of(node->inputs[0]), define_result(emitter, node), from);
}

void emit_arithmetic(Emitter *emitter, Node *node) {
    if (kind_is_float(node->kind)) {
        emit_float_arithmetic(emitter, node);
        return;
    }
    switch (node->operation) {
    case IR_ADD: emit_add(emitter, node); break;
    case IR_SUBTRACT: emit_simple(emitter, node, SUB); break;
    case IR_AND: emit_simple(emitter, node, AND); break;
    case IR_OR: emit_simple(emitter, node, OR); break;
    case IR_XOR: emit_simple(emitter, node, XOR); break;
    case IR_MULTIPLY: emit_multiply(emitter, node); break;
    case IR_SHIFT_LEFT: emit_shift(emitter, node, SHL); break;
    case IR_SHIFT_RIGHT: emit_shift(emitter, node, SAR); break;
    case IR_SHIFT_RIGHT_UNSIGNED: emit_shift(emitter, node, SHR); break;
    case IR_ROTATE_LEFT: emit_shift(emitter, node, ROL); break;
    case IR_BIT_COUNT: emit_count(emitter, node, POPCNT); break;
    case IR_LEADING_ZEROS: emit_count(emitter, node, LZCNT); break;
    case IR_TRAILING_ZEROS: emit_count(emitter, node, TZCNT); break;
    case IR_NEGATE:
        asm_unary(emitter->code, NEG, width_of(node), reg(define_as_copy(emitter, node, node->inputs[0])));
        break;
    case IR_REVERSE_BYTES:
        asm_bswap(emitter->code, width_of(node), define_as_copy(emitter, node, node->inputs[0]));
        break;
    default: emit_wide(emitter, node);
    }
}

// The processor answers MIN_VALUE for all that does not fit. Java wants zero for NaN, and the nearest bound.
static void emit_saturation(Emitter *emitter, SlowPath *path) {
    Assembler *code = emitter->code;
    asm_emit(code, XORPS, DWORD, FLOAT_SCRATCH, reg(FLOAT_SCRATCH));
    asm_emit(code, path->node->inputs[0]->kind == KIND_FLOAT ? UCOMISS : UCOMISD, DWORD, path->operand.base,
             reg(FLOAT_SCRATCH));
    uint32_t is_ordered = asm_skip(code, IF_NO_PARITY);
    asm_mov(code, DWORD, reg(path->result), imm(0));
    asm_land(code, is_ordered);
    asm_jump(code, IF_BELOW, &path->resume); // Also if unordered.
    asm_unary(code, NOT, width_of(path->node), reg(path->result));
    asm_jump(code, ALWAYS, &path->resume);
}

static void emit_truncation(Emitter *emitter, Node *node) {
    SlowPath *path = add_slow_path(emitter, node, emit_saturation);
    path->operand = reg(use_register(emitter, node->inputs[0]));
    path->result = define_result(emitter, node);
    asm_emit(emitter->code, node->inputs[0]->kind == KIND_FLOAT ? CVTTSS2SI : CVTTSD2SI, width_of(node), path->result,
             path->operand);
    asm_op(emitter->code, CMP, width_of(node), reg(path->result), imm(1));
    asm_jump(emitter->code, IF_OVERFLOW, &path->entry);
    asm_bind(emitter->code, &path->resume);
}

void emit_conversion(Emitter *emitter, Node *node) {
    Assembler *code = emitter->code;
    Node *input = node->inputs[0];
    bool is_from_float = kind_is_float(input->kind), is_to_double = node->kind == KIND_DOUBLE;
    if (node->operation == IR_CONVERT && is_from_float && !kind_is_float(node->kind)) {
        emit_truncation(emitter, node);
        return;
    }
    if (node->operation == IR_CONVERT && is_from_float) {
        Register to = define_as_copy(emitter, node, input);
        asm_emit(code, is_to_double ? CVTSS2SD : CVTSD2SS, DWORD, to, reg(to));
        return;
    }
    Operand from = use_readable(emitter, input);
    Register to = define_result(emitter, node);
    if (node->operation == IR_REINTERPRET || node->type == TYPE_INT) {
        asm_mov(code, width_of(node), reg(to), from);
    } else if (kind_is_float(node->kind)) {
        asm_emit(code, XORPS, DWORD, to, reg(to)); // Or it would wait for the register's old contents.
        asm_emit(code, is_to_double ? CVTSI2SD : CVTSI2SS, width_of(input), to, from);
    } else if (node->type == TYPE_CHAR) {
        asm_movzx(code, to, WORD, from);
    } else {
        asm_movsx(code, width_of(node), to, node->type == TYPE_LONG ? DWORD : 1 << type_size_shift(node->type), from);
    }
}
