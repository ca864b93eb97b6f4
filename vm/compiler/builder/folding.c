// Arithmetic, computed now where the inputs allow and otherwise put in its cheapest form.
#include "vm/compiler/builder/builder.h"
#include "vm/compiler/helpers.h"

#include <math.h>

static unsigned bit_width(const Node *node) { return node->kind == KIND_INT ? 32 : 64; }
static bool is_power_of_two(int64_t value) { return value > 0 && !(value & (value - 1)); }
static bool is_shift(IrOperation operation) { return operation >= IR_SHIFT_LEFT && operation <= IR_ROTATE_LEFT; }

static Node *with_number(Builder *builder, IrOperation operation, Node *left, int64_t right) {
    return binary(builder, operation, left, number(builder, is_shift(operation) ? KIND_INT : left->kind, right));
}

static uint64_t compute(IrOperation operation, unsigned width, int64_t left, int64_t right) {
    uint64_t bits = width == 32 ? (uint32_t)left : (uint64_t)left;
    switch (operation) {
    case IR_ADD: return bits + right;
    case IR_SUBTRACT: return bits - right;
    case IR_MULTIPLY: return bits * right;
    case IR_MULTIPLY_HIGH: return (uint64_t)((__int128)left * right >> 64);
    case IR_AND: return bits & right;
    case IR_OR: return bits | right;
    case IR_XOR: return bits ^ right;
    case IR_SHIFT_LEFT: return bits << right;
    case IR_SHIFT_RIGHT: return left >> right;
    case IR_SHIFT_RIGHT_UNSIGNED: return bits >> right;
    case IR_ROTATE_LEFT: return bits << right | bits >> (-right & (width - 1));
    default: FATAL("operation %d is not binary", operation);
    }
}

// `right` is a number. NULL if nothing is gained.
static Node *simplify(Builder *builder, IrOperation operation, Node *left, int64_t right) {
    if (is_constant(left))
        return number(builder, left->kind, (int64_t)compute(operation, bit_width(left), left->number, right));
    bool annihilates = operation == IR_MULTIPLY || operation == IR_MULTIPLY_HIGH || operation == IR_AND;
    if (right == 0) return annihilates ? number(builder, left->kind, 0) : left;
    if (operation == IR_SUBTRACT) return with_number(builder, IR_ADD, left, (int64_t) - (uint64_t)right);
    if (operation == IR_MULTIPLY && is_power_of_two(right))
        return with_number(builder, IR_SHIFT_LEFT, left, __builtin_ctzll(right));
    if (operation == IR_ADD && left->operation == IR_ADD && is_constant(left->inputs[1]))
        return with_number(builder, IR_ADD, left->inputs[0], (int64_t)((uint64_t)left->inputs[1]->number + right));
    if (operation != IR_AND || (right & ((uint64_t)right + 1))) return NULL;
    Range range = node_range(left);
    return right == -1 || (range.low >= 0 && range.high <= right) ? left : NULL;
}

Node *binary(Builder *builder, IrOperation operation, Node *left, Node *right) {
    if (kind_is_float(left->kind)) return add_operation(builder, operation, left->kind, left, right);
    if (is_constant(left) && !is_constant(right) && ir_properties(operation) & COMMUTES)
        return binary(builder, operation, right, left);
    if (is_constant(right)) {
        if (is_shift(operation)) right = int_number(builder, (int32_t)(right->number & (bit_width(left) - 1)));
        Node *simpler = simplify(builder, operation, left, right->number);
        if (simpler) return simpler;
    }
    return add_operation(builder, operation, left->kind, left, right);
}

Node *unary(Builder *builder, IrOperation operation, Node *value) {
    if (operation == IR_NEGATE && is_constant(value) && !kind_is_float(value->kind))
        return number(builder, value->kind, (int64_t) - (uint64_t)value->number);
    bool counts = operation == IR_BIT_COUNT || operation == IR_LEADING_ZEROS || operation == IR_TRAILING_ZEROS;
    return add_operation(builder, operation, counts ? KIND_INT : value->kind, value, NULL);
}

static Value convert_integer(BasicType type, int64_t value) {
    switch (type) {
    case TYPE_BYTE: return int_value((int8_t)value);
    case TYPE_CHAR: return int_value((uint16_t)value);
    case TYPE_SHORT: return int_value((int16_t)value);
    case TYPE_FLOAT: return (Value){.as_float = (float)value};
    case TYPE_DOUBLE: return (Value){.as_double = (double)value};
    default: return long_value(value);
    }
}

Node *convert(Builder *builder, BasicType type, Node *value) {
    if (type == TYPE_BOOLEAN) return with_number(builder, IR_AND, value, 1);
    Kind kind = kind_of_type(type);
    bool narrows = type == TYPE_BYTE || type == TYPE_CHAR || type == TYPE_SHORT;
    if (kind == value->kind && !narrows) return value;
    if (is_constant(value) && !kind_is_float(value->kind))
        return value_constant(builder, type, convert_integer(type, value->number));
    if (type == TYPE_INT && value->operation == IR_CONVERT && value->kind == KIND_LONG &&
        value->inputs[0]->kind == KIND_INT)
        return value->inputs[0];
    Node *node = node_new(builder->graph, IR_CONVERT, kind, 1);
    node->type = type;
    node->inputs[0] = value;
    Range has = node_range(value), allowed = node_range(node);
    return narrows && has.low >= allowed.low && has.high <= allowed.high ? value : add_numbered(builder, node);
}

// Granlund and Montgomery, "Division by invariant integers using multiplication", section 5.
static Node *quotient_by_constant(Builder *builder, Node *dividend, int64_t divisor) {
    unsigned width = bit_width(dividend);
    if (divisor == 1) return dividend;
    Node *sign = node_range(dividend).low >= 0 ? number(builder, dividend->kind, 0)
                                               : with_number(builder, IR_SHIFT_RIGHT, dividend, width - 1);
    unsigned logarithm = 64 - __builtin_clzll(divisor - 1);
    if (is_power_of_two(divisor)) {
        Node *bias = with_number(builder, IR_SHIFT_RIGHT_UNSIGNED, sign, width - logarithm);
        return with_number(builder, IR_SHIFT_RIGHT, binary(builder, IR_ADD, dividend, bias), logarithm);
    }
    int64_t factor = (int64_t)(((unsigned __int128)1 << (width + logarithm - 1)) / divisor + 1);
    Node *rounded_down;
    if (width == 32) {
        Node *product = with_number(builder, IR_MULTIPLY, convert(builder, TYPE_LONG, dividend), factor);
        rounded_down = convert(builder, TYPE_INT, with_number(builder, IR_SHIFT_RIGHT, product, width + logarithm - 1));
    } else {
        Node *high = binary(builder, IR_ADD, with_number(builder, IR_MULTIPLY_HIGH, dividend, factor), dividend);
        rounded_down = with_number(builder, IR_SHIFT_RIGHT, high, logarithm - 1);
    }
    return binary(builder, IR_SUBTRACT, rounded_down, sign);
}

Node *divide(Builder *builder, IrOperation operation, Node *left, Node *right) {
    if (kind_is_float(left->kind)) {
        if (operation == IR_DIVIDE) return add_operation(builder, operation, left->kind, left, right);
        void *function = left->kind == KIND_FLOAT ? (void *)fmodf : (void *)leaf_remainder;
        return add_leaf_call(builder, function, left->kind, ALIAS_IMMUTABLE, (Node *[]){left, right}, 2);
    }
    if (is_constant(right) && right->number > 0) {
        Node *quotient = quotient_by_constant(builder, left, right->number);
        if (operation == IR_DIVIDE) return quotient;
        return binary(builder, IR_SUBTRACT, left, binary(builder, IR_MULTIPLY, quotient, right));
    }
    guard_or_throw(builder, test_of(IS_NOT_EQUAL, right, number(builder, right->kind, 0)), TRAP_ZERO_DIVISOR);
    return add_operation(builder, operation, left->kind, left, right);
}
