// Unsafe's accesses. They may alias anything, and nothing is known of what makes them safe, so they are never shared
// or moved. A null base needs no test: null is address zero.
#include "vm/compiler/builder/builder.h"
#include "vm/compiler/helpers.h"
#include "vm/runtime/library/intrinsics.h"

enum { BASE_SLOT = 1, OFFSET_SLOT = 2, VALUE_SLOT = 4 };

static BasicType accessed_type(const Method *method, bool has_value) {
    if (!has_value) return method->result_type;
    DescribedType parameter = {0};
    for (int i = 0; i < 3; i++) descriptor_next_parameter(method->descriptor->text, &parameter);
    return parameter.basic;
}

static Place place_of(Node **arguments, BasicType type) {
    Node *offset = arguments[OFFSET_SLOT];
    bool is_small = is_constant(offset) && fits_int32(offset->number);
    return (Place){arguments[BASE_SLOT],
                   is_small ? NULL : offset,
                   is_small ? (int32_t)offset->number : 0,
                   type,
                   0,
                   ALIAS_ANY,
                   false};
}

// A referent is weak by any route (hazard 47). The library's own method knows how to treat it.
static void guard_not_referent(Builder *builder, Node **arguments) {
    Join checked = {0};
    Test may_be_referent = test_of(IS_EQUAL, arguments[OFFSET_SLOT], number(builder, KIND_LONG, REFERENT_OFFSET));
    if (decide(builder, &may_be_referent) == NEVER_HOLDS) return;
    continue_if(builder, may_be_referent, 0.1F, &checked);
    guard(builder, type_test(IS_NOT_INSTANCE, arguments[BASE_SLOT], known.SoftReference->super), TRAP_INTERPRET);
    jump(builder, &checked);
    continue_at(builder, &checked, NULL);
}

static Node *get(Builder *builder, const Method *method, Place place) {
    bool is_boolean = place.type == TYPE_BOOLEAN;
    if (is_boolean) place.type = TYPE_BYTE;
    Node *value = load(builder, place);
    if (method->intrinsic == INTRINSIC_UNSAFE_GET_VOLATILE) fence(builder, false);
    return is_boolean ? test_result(builder, test_of(IS_NOT_EQUAL, value, int_number(builder, 0))) : value;
}

static Node *update(Builder *builder, IrOperation operation, Node **arguments, Place place) {
    Node *first = arguments[VALUE_SLOT];
    bool compares = operation == IR_COMPARE_AND_EXCHANGE;
    Node *value = compares ? arguments[VALUE_SLOT + type_slot_count(place.type)] : first;
    if (place.type == TYPE_REFERENCE) {
        Node *inputs[] = {arguments[BASE_SLOT], arguments[OFFSET_SLOT], value, first};
        void *function = compares ? (void *)leaf_compare_and_exchange : (void *)leaf_exchange;
        return add_leaf_call(builder, function, KIND_REFERENCE, ALIAS_ANY, inputs, 3 + compares);
    }
    Node *node = access_new(builder, operation, value->kind, place, 1 + compares);
    node->inputs[2] = value;
    if (compares) node->inputs[3] = first;
    return add_node(builder, node);
}

static Node *build_access(Builder *builder, const Method *method, Node **arguments, Place place) {
    switch (method->intrinsic) {
    case INTRINSIC_UNSAFE_GET ... INTRINSIC_UNSAFE_GET_VOLATILE: return get(builder, method, place);
    case INTRINSIC_UNSAFE_GET_AND_ADD: return update(builder, IR_FETCH_AND_ADD, arguments, place);
    case INTRINSIC_UNSAFE_GET_AND_SET: return update(builder, IR_EXCHANGE, arguments, place);
    case INTRINSIC_UNSAFE_COMPARE_AND_EXCHANGE: return update(builder, IR_COMPARE_AND_EXCHANGE, arguments, place);
    case INTRINSIC_UNSAFE_COMPARE_AND_SET:
        return test_result(builder, test_of(IS_EQUAL, update(builder, IR_COMPARE_AND_EXCHANGE, arguments, place),
                                            arguments[VALUE_SLOT]));
    default:
        store(builder, place, arguments[VALUE_SLOT]);
        if (method->intrinsic == INTRINSIC_UNSAFE_PUT_VOLATILE) fence(builder, true);
        return NULL;
    }
}

bool try_unsafe_intrinsic(Builder *builder, Method *method) {
    Intrinsic intrinsic = method->intrinsic;
    if (intrinsic >= INTRINSIC_UNSAFE_LOAD_FENCE) {
        fence(builder, intrinsic == INTRINSIC_UNSAFE_FULL_FENCE);
        finish_call(builder, method, NULL);
        return true;
    }
    bool has_value = intrinsic >= INTRINSIC_UNSAFE_PUT, is_atomic = intrinsic >= INTRINSIC_UNSAFE_COMPARE_AND_SET;
    BasicType type = accessed_type(method, has_value);
    if (is_atomic && type != TYPE_INT && type != TYPE_LONG && type != TYPE_REFERENCE) return false;
    bool takes_byte_order = method->argument_slots > VALUE_SLOT + (has_value ? type_slot_count(type) : 0);
    if (!is_atomic && takes_byte_order) return false;
    if (type == TYPE_REFERENCE && !known.SoftReference) return false;

    Node **arguments = top_slots(builder, method->argument_slots);
    if (type == TYPE_REFERENCE && (is_atomic || !has_value)) guard_not_referent(builder, arguments);
    finish_call(builder, method, build_access(builder, method, arguments, place_of(arguments, type)));
    return true;
}
