// The methods of Math and of the boxes that are one instruction, or nearly.
#include "vm/compiler/backend/machine.h"
#include "vm/compiler/builder/builder.h"
#include "vm/runtime/host.h"
#include "vm/runtime/library/intrinsics.h"

#include <math.h>

static Node *try_unary(Builder *builder, IrOperation operation, Node *value) {
    return machine_supports(operation) ? unary(builder, operation, value) : NULL;
}

static Node *try_round(Builder *builder, Node *value, Rounding rounding) {
    if (!machine_supports(IR_ROUND)) return NULL;
    Node *node = node_new(builder->graph, IR_ROUND, KIND_DOUBLE, 1);
    node->inputs[0] = value;
    node->number = rounding;
    return add_numbered(builder, node);
}

// Among floats, NaN and the two zeros need the library's care.
static Node *try_extreme(Builder *builder, Relation relation, Node *one, Node *other) {
    return kind_is_float(one->kind) ? NULL : select_value(builder, test_of(relation, one, other), one, other);
}

static Node *absolute_value(Builder *builder, Node *value) {
    if (kind_is_float(value->kind)) return unary(builder, IR_ABSOLUTE, value);
    Test is_negative = test_of(IS_LESS, value, number(builder, value->kind, 0));
    return select_value(builder, is_negative, unary(builder, IR_NEGATE, value), value);
}

// These natives ignore the two JNI arguments, and floats have registers of their own. So they are plain C functions.
static Node *try_library_function(Builder *builder, const Method *method, Node *first, Node *second) {
    void *function = method_is_native(method) ? host_linked_function(method) : NULL;
    if (!function) return NULL;
    return add_leaf_call(builder, function, KIND_DOUBLE, ALIAS_IMMUTABLE, (Node *[]){first, second}, second ? 2 : 1);
}

static Node *fused_multiply_add(Builder *builder, const Method *method) {
    Node **slots = top_slots(builder, method->argument_slots);
    unsigned step = kind_slot_count(slots[0]->kind);
    Node *inputs[] = {slots[0], slots[step], slots[2 * step]};
    if (!machine_supports(IR_MULTIPLY_ADD))
        return add_leaf_call(builder, step == 2 ? (void *)fma : (void *)fmaf, slots[0]->kind, ALIAS_IMMUTABLE, inputs,
                             3);
    Node *node = node_new(builder->graph, IR_MULTIPLY_ADD, slots[0]->kind, COUNT_OF(inputs));
    for (unsigned i = 0; i < COUNT_OF(inputs); i++) node->inputs[i] = inputs[i];
    return add_node(builder, node); // Numbering compares only two inputs.
}

static Node *power(Builder *builder, Node *base, Node *exponent) {
    if (is_number(exponent, (Value){.as_double = 2}.as_long)) return binary(builder, IR_MULTIPLY, base, base);
    return add_leaf_call(builder, intrinsics_pow, KIND_DOUBLE, ALIAS_IMMUTABLE, (Node *[]){base, exponent}, 2);
}

static Node *try_expression(Builder *builder, const Method *method, Node *first, Node *second) {
    switch (method->intrinsic) {
    case INTRINSIC_MIN: return try_extreme(builder, IS_LESS, first, second);
    case INTRINSIC_MAX: return try_extreme(builder, IS_GREATER, first, second);
    case INTRINSIC_ABS: return absolute_value(builder, first);
    case INTRINSIC_SQRT:
    case INTRINSIC_STRICT_SQRT: return unary(builder, IR_SQUARE_ROOT, first);
    case INTRINSIC_FLOOR: return try_round(builder, first, ROUND_DOWN);
    case INTRINSIC_CEIL: return try_round(builder, first, ROUND_UP);
    case INTRINSIC_RINT: return try_round(builder, first, ROUND_TO_EVEN);
    case INTRINSIC_MULTIPLY_HIGH: return binary(builder, IR_MULTIPLY_HIGH, first, second);
    case INTRINSIC_FMA: return fused_multiply_add(builder, method);
    case INTRINSIC_POW:
        return intrinsics_may_round_freely(builder->frame->method, method) ? power(builder, first, second) : NULL;
    case INTRINSIC_EXP:
        return intrinsics_may_round_freely(builder->frame->method, method)
                   ? add_leaf_call(builder, exp, KIND_DOUBLE, ALIAS_IMMUTABLE, &first, 1)
                   : NULL;
    case INTRINSIC_SIN ... INTRINSIC_TANH: return try_library_function(builder, method, first, second);
    case INTRINSIC_FLOAT_TO_BITS ... INTRINSIC_BITS_TO_DOUBLE:
        return add_operation(builder, IR_REINTERPRET, kind_of_type(method->result_type), first, NULL);
    case INTRINSIC_INT_BIT_COUNT:
    case INTRINSIC_LONG_BIT_COUNT: return try_unary(builder, IR_BIT_COUNT, first);
    case INTRINSIC_INT_LEADING_ZEROS:
    case INTRINSIC_LONG_LEADING_ZEROS: return try_unary(builder, IR_LEADING_ZEROS, first);
    case INTRINSIC_INT_TRAILING_ZEROS:
    case INTRINSIC_LONG_TRAILING_ZEROS: return try_unary(builder, IR_TRAILING_ZEROS, first);
    case INTRINSIC_INT_REVERSE_BYTES:
    case INTRINSIC_LONG_REVERSE_BYTES: return unary(builder, IR_REVERSE_BYTES, first);
    case INTRINSIC_INT_ROTATE_LEFT:
    case INTRINSIC_LONG_ROTATE_LEFT: return binary(builder, IR_ROTATE_LEFT, first, second);
    case INTRINSIC_INT_ROTATE_RIGHT:
    case INTRINSIC_LONG_ROTATE_RIGHT: return binary(builder, IR_ROTATE_LEFT, first, unary(builder, IR_NEGATE, second));
    default: return NULL;
    }
}

bool try_math_intrinsic(Builder *builder, Method *method) {
    Node **arguments = top_slots(builder, method->argument_slots);
    unsigned second = kind_slot_count(arguments[0]->kind);
    Node *result =
        try_expression(builder, method, arguments[0], second < method->argument_slots ? arguments[second] : NULL);
    if (result) finish_call(builder, method, result);
    return result;
}
