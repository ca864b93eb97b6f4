// Loads and stores of fields and elements, and the folding of those that can no longer change.
#include "support/table.h"
#include "vm/compiler/builder/builder.h"
#include "vm/runtime/classes/loading.h"
#include "vm/runtime/objects/object.h"

#include <string.h>

enum { ARRAY_ALIASES = TYPE_REFERENCE - TYPE_BOOLEAN + 1, FIELD_ALIASES = ALIAS_COUNT - ARRAY_ALIASES };

Node *access_new(Builder *builder, IrOperation operation, Kind kind, Place place, unsigned value_count) {
    Node *node = node_new(builder->graph, operation, kind, 2 + value_count);
    node->inputs[0] = place.base;
    node->inputs[1] = place.index;
    node->number = place.offset;
    node->type = place.type;
    node->shift = place.shift;
    node->alias = place.alias;
    return node;
}

Node *load(Builder *builder, Place place) {
    Node *known_value = recall_field(builder, place);
    if (known_value) return known_value;
    Node *node = access_new(builder, IR_LOAD, kind_of_type(place.type), place, 0);
    return place.alias == ALIAS_ANY ? add_node(builder, node) : add_numbered(builder, node);
}

Node *load_afresh(Builder *builder, Node *base, size_t offset, BasicType type) {
    return load(builder, (Place){base, .offset = (int32_t)offset, .type = type, .alias = ALIAS_ANY});
}

void store(Builder *builder, Place place, Node *value) {
    value = convert(builder, place.type, value);
    Node *old = recall_field(builder, place);
    if (old == value) return;
    Node *node = access_new(builder, IR_STORE, KIND_VOID, place, 1);
    node->inputs[2] = value;
    node->is_initializing = old && is_number(old, 0);
    add_node(builder, node);
    record_field(builder, place, value);
    // A later load must not become a constant that only this slot keeps alive: another thread may overwrite it.
    bool may_be_last_reference = place.type == TYPE_REFERENCE && builder->graph->has_foreign_code;
    if (place.alias != ALIAS_ANY && !may_be_last_reference) remember_store(builder, node);
}

void fence(Builder *builder, bool orders_store_and_load) {
    add_operation(builder, IR_FENCE, KIND_VOID, NULL, NULL)->number = orders_store_and_load;
}

// The library promises that reflection cannot change the final fields of these.
static bool is_trusted_final(const Field *field) {
    static const char method_handles[] = "java/lang/invoke/";
    const Class *holder = field->holder;
    if (!(field->access & ACC_FINAL) || field->traits & TRAIT_REASSIGNED) return false;
    if (field_is_static(field)) return holder != known.System; // setOut() and its kin.
    if (holder->is_hidden || holder->is_record || holder == known.String || holder == known.Class) return true;
    if (holder == known.Integer || holder == known.Long || holder == known.Boolean) return true;
    if (holder == known.MethodHandle && field->offset == known.MethodHandle_form) return false; // updateForm()
    return holder != known.CallSite && strncmp(holder->name->text, method_handles, sizeof method_handles - 1) == 0;
}

// A stable variable changes once, from zero. NULL if it has not. Racing writers, reflection, Unsafe or JNI may
// yet replace any reference.
static Node *fold_stable(Builder *builder, Place place, unsigned stable_depth, bool is_settled) {
    Ref holder = deref(place.base->object);
    Value value = place.type == TYPE_REFERENCE ? ref_value(task_freeze(builder->task, holder, place.offset))
                                               : value_load(ref_data(holder, place.offset), place.type);
    Node *constant = value_constant(builder, place.type, value);
    if (!is_settled && is_number(constant, 0)) return NULL;
    if (is_object_constant(constant)) constant->stable_depth = MAX(constant->stable_depth, stable_depth);
    return constant;
}

static Node *try_fold_field(Builder *builder, const Field *field, Place place) {
    if (!is_object_constant(place.base) || !builder->block) return NULL;
    // Lambda forms are not verified, and may pair an object with the wrong field on a path that never runs.
    if (!field_is_static(field) && !class_is_subtype(place.base->reference.class, field->holder)) return NULL;
    Ref object = deref(place.base->object);
    if (field->holder == known.CallSite && field->offset == known.CallSite_target && !field_is_static(field)) {
        if (!builder->task->may_speculate || ref_is_null(get_ref(object, field->offset))) return NULL;
        return object_constant(builder, task_assume_call_site_target(builder->task, object));
    }
    bool is_final = place.is_final && class_is_initialized(field->holder), is_stable = field->traits & TRAIT_STABLE;
    if (!is_final && !is_stable) return NULL;
    if (is_final && field_is_static(field) && field->type == TYPE_REFERENCE && !task_assume_final(builder->task, field))
        return NULL;
    // An object may be published before its constructor ends, so only a static field's zero is known to be final.
    bool is_coder = field->holder == known.String && field->type != TYPE_REFERENCE;
    bool is_settled = is_final && (field_is_static(field) || is_coder);
    return fold_stable(builder, place, is_stable ? strspn(field->descriptor->text, "[") : 0, is_settled);
}

static Node *load_field(Builder *builder, const Field *field, Place place) {
    Node *value = try_fold_field(builder, field, place);
    if (value) return value;
    if (field->traits & TRAIT_REFERENT) place.alias = ALIAS_ANY;
    uint32_t first_new_id = builder->graph->node_count;
    value = load(builder, place);
    if (value->operation == IR_LOAD && value->id >= first_new_id) {
        value->is_weak = field->traits & TRAIT_REFERENT;
        value->reference = declared_type(field->descriptor->text);
    }
    if (field->access & ACC_VOLATILE) fence(builder, false);
    return value;
}

void build_field_access(Builder *builder, Opcode opcode) {
    Field *field = resolved_field_at(builder->frame->method, builder->frame->bci);
    if (!field) {
        trap(builder, TRAP_UNRESOLVED);
        return;
    }
    Node *value = opcode == OP_PUTFIELD || opcode == OP_PUTSTATIC ? pop(builder) : NULL;
    Place place = {.offset = (int32_t)field->offset, .type = field->type, .is_final = is_trusted_final(field)};
    place.alias = field->access & ACC_VOLATILE ? ALIAS_ANY : ARRAY_ALIASES + hash_pointer(field) % FIELD_ALIASES;
    if (field_is_static(field)) {
        guard_initialized(builder, field->holder);
        place.base = object_constant(builder, class_mirror(field->holder));
    } else {
        place.base = pop(builder);
        check_non_null(builder, place.base);
    }
    if (!value) {
        push(builder, load_field(builder, field, place));
        return;
    }
    store(builder, place, value);
    if (field->access & ACC_VOLATILE) fence(builder, true);
}

Node *length_of(Builder *builder, Node *array) {
    guard_non_null(builder, array);
    if (array->operation == IR_NEW_ARRAY) return array->inputs[0];
    // Unverified code may take any object for an array, on a path that never runs.
    if (is_object_constant(array) && class_is_array(array->reference.class))
        return int_number(builder, array_length(deref(array->object)));
    return add_operation(builder, IR_LENGTH, KIND_INT, array, NULL);
}

Place element_place(Node *array, Node *index, BasicType type) {
    Place place = {array, index, ARRAY_DATA_OFFSET, type, type_size_shift(type), type - TYPE_BOOLEAN, false};
    if (!is_constant(index) || index->number < 0 || index->number > INT32_MAX >> 4) return place;
    return (Place){array, NULL, place.offset + (int32_t)(index->number << place.shift), type, 0, place.alias, false};
}

// Returns the length.
static Node *guard_index(Builder *builder, Node *array, Node *index) {
    check_non_null(builder, array);
    Node *length = length_of(builder, array);
    guard_or_throw(builder, test_of(IS_BELOW, index, length), TRAP_RANGE_CHECK);
    return length;
}

void build_array_load(Builder *builder, BasicType type) {
    Node *index = pop(builder), *array = pop(builder), *length = guard_index(builder, array, index);
    if (!builder->block) return;
    Place place = element_place(array, index, type);
    Node *value =
        array->stable_depth && !place.index ? fold_stable(builder, place, array->stable_depth - 1, false) : NULL;
    uint32_t first_new_id = builder->graph->node_count;
    if (!value) value = load(builder, place);
    if (value->operation == IR_LOAD && value->id >= first_new_id) {
        Class *array_class = type_of(builder, array).class;
        if (is_constant(index) && !is_constant(length)) value->length = length;
        if (type == TYPE_REFERENCE && array_class) value->reference.class = array_class->component;
    }
    push(builder, value);
}

static void guard_storable(Builder *builder, Node *array, Node *value) {
    ReferenceType type = type_of(builder, array);
    if (is_number(value, 0) || (value->operation == IR_LOAD && value->inputs[0] == array && value->alias != ALIAS_ANY))
        return;
    guard_or_throw(builder,
                   type.is_exact && type.class->component ? type_test(IS_CASTABLE, value, type.class->component)
                                                          : test_of(IS_STORABLE, value, array),
                   TRAP_ARRAY_STORE);
}

// bastore serves both kinds of array, and a boolean keeps only its lowest bit.
static Node *narrow_for_byte_array(Builder *builder, Node *array, Node *value) {
    Node *lowest_bit = convert(builder, TYPE_BOOLEAN, value);
    if (lowest_bit == value) return value;
    Test is_bytes = type_test(IS_EXACTLY, array, primitive_array_classes[TYPE_BYTE]);
    if (decide(builder, &is_bytes) == MAY_HOLD && may_speculate(builder, TRAP_CLASS_GUARD))
        guard(builder, is_bytes, TRAP_CLASS_GUARD);
    return select_value(builder, is_bytes, value, lowest_bit);
}

void build_array_store(Builder *builder, BasicType type) {
    Node *value = pop(builder), *index = pop(builder), *array = pop(builder);
    guard_index(builder, array, index);
    if (type == TYPE_REFERENCE) guard_storable(builder, array, value);
    if (type == TYPE_BYTE) value = narrow_for_byte_array(builder, array, value);
    store(builder, element_place(array, index, type), value);
}
