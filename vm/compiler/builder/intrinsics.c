// Library methods that become a few nodes. Each may decline before it has added any, and is then inlined or called.
#include "vm/runtime/library/intrinsics.h"
#include "support/clock.h"
#include "support/work.h"
#include "vm/compiler/builder/builder.h"
#include "vm/compiler/helpers.h"
#include "vm/runtime/classes/loading.h"
#include "vm/runtime/classes/mirror.h"
#include "vm/runtime/frames/stack_walk.h"
#include "vm/runtime/objects/object.h"

#define USUALLY 0.99F
#define NEARLY_ALWAYS 0.9999F

static Class *constant_class(Builder *builder, const Node *mirror) {
    if (!is_object_constant(mirror) || mirror->reference.class != known.Class) return NULL;
    Class *class = mirror_class(deref(mirror->object));
    return keep_class(builder, class) ? class : NULL;
}

// The address of a Class keeps nothing alive, so it must not outlive its mirror across a safepoint (hazard 27).
static Node *load_class_field(Builder *builder, Node *mirror, size_t offset, BasicType type) {
    return load_afresh(builder, load_afresh(builder, mirror, known.Class_vm_class, TYPE_LONG), offset, type);
}

static Node *mirror_of(Builder *builder, Node *object) {
    ReferenceType type = type_of(builder, object);
    if (type.is_exact) return object_constant(builder, class_mirror(type.class));
    Node *mirror = add_operation(builder, IR_MIRROR, KIND_REFERENCE, object, NULL);
    mirror->reference = (ReferenceType){known.Class, true, true};
    return mirror;
}

// Ends the fast way with its result, and makes the real call for whatever has come to `slow`.
static void finish_or_call(Builder *builder, Method *method, Node *result, Join *slow) {
    Join done = {0};
    jump_with(builder, &done, builder->frame, builder->frame->stack_depth - method->argument_slots, result);
    if (continue_at(builder, slow, NULL)) add_plain_call(builder, method);
    jump(builder, &done);
    continue_at(builder, &done, NULL);
}

static void build_identity_hash(Builder *builder, Node *object) {
    Join done = {0}, is_null = {0}, has_none = {0};
    Activation *frame = builder->frame;
    continue_if(builder, test_of(IS_NOT_EQUAL, object, null_constant(builder)), USUALLY, &is_null);
    Node *status = load_afresh(builder, object, STATUS_OFFSET, TYPE_INT);
    Node *hash = binary(builder, IR_SHIFT_RIGHT_UNSIGNED, status, int_number(builder, STATUS_HASH_SHIFT));
    continue_if(builder, test_of(IS_NOT_EQUAL, hash, int_number(builder, 0)), USUALLY, &has_none);
    jump_with(builder, &done, frame, frame->stack_depth - 1, hash);
    if (continue_at(builder, &is_null, NULL))
        jump_with(builder, &done, frame, frame->stack_depth - 1, int_number(builder, 0));
    if (continue_at(builder, &has_none, NULL))
        add_runtime_call(builder, runtime_identity_hash, TYPE_INT, 1, &object, 1);
    jump(builder, &done);
    continue_at(builder, &done, NULL);
}

Node *class_address_of(Builder *builder, Node *object) {
    Node *id = load_afresh(builder, object, CLASS_ID_OFFSET, TYPE_INT);
    return load(builder, (Place){address_constant(builder, classes_by_id), id, .type = TYPE_LONG,
                                 .shift = type_size_shift(TYPE_LONG), .alias = ALIAS_ANY});
}

static void build_object_constructor(Builder *builder, Method *method, Node *object) {
    ReferenceType type = type_of(builder, object);
    if (type.is_exact && !type.class->has_finalizer) {
        finish_call(builder, method, NULL);
        return;
    }
    Join has_finalizer = {0};
    Node *flag = load_afresh(builder, class_address_of(builder, object), offsetof(Class, has_finalizer), TYPE_BYTE);
    continue_if(builder, test_of(IS_EQUAL, flag, int_number(builder, 0)), USUALLY, &has_finalizer);
    finish_or_call(builder, method, NULL, &has_finalizer);
}

// Many classes inherit Object.hashCode(), and a call of a native method costs far more than looking whether this does.
void try_inherited_hash_code(Builder *builder, Method *method, Join *done) {
    Node *object = *top_slots(builder, 1);
    Node *vtable = load_afresh(builder, class_address_of(builder, object), offsetof(Class, vtable), TYPE_LONG);
    Node *selected = load_afresh(builder, vtable, method->table_index * sizeof(Method *), TYPE_LONG);
    Join overridden = {0};
    continue_if(builder, test_of(IS_EQUAL, selected, address_constant(builder, method)), 0.5F, &overridden);
    build_identity_hash(builder, object);
    jump(builder, done);
    continue_at(builder, &overridden, NULL);
}

static Node *add_short_copy(Builder *builder, Node **arguments, Join *refused) {
    enum { FROM, FROM_INDEX, TO, TO_INDEX, LENGTH };
    const Class *class = type_of(builder, arguments[FROM]).class;
    if (!class || class != type_of(builder, arguments[TO]).class || !class_is_array(class) ||
        !class_is_primitive(class->component))
        return add_leaf_call(builder, leaf_try_array_copy, KIND_INT, ALIAS_ANY, arguments, LENGTH + 1);
    continue_if(builder, test_of(IS_NOT_EQUAL, arguments[FROM], null_constant(builder)), USUALLY, refused);
    continue_if(builder, test_of(IS_NOT_EQUAL, arguments[TO], null_constant(builder)), USUALLY, refused);
    Node *inputs[] = {arguments[FROM],   arguments[FROM_INDEX],
                      arguments[TO],     arguments[TO_INDEX],
                      arguments[LENGTH], int_number(builder, (int32_t)type_size_shift(class->component->basic_type))};
    return add_leaf_call(builder, leaf_try_primitive_copy, KIND_INT, ALIAS_ANY, inputs, COUNT_OF(inputs));
}

static void build_array_copy(Builder *builder, Method *method, Node **arguments) {
    Join refused = {0};
    Node *has_copied = add_short_copy(builder, arguments, &refused);
    continue_if(builder, test_of(IS_NOT_EQUAL, has_copied, int_number(builder, 0)), USUALLY, &refused);
    finish_or_call(builder, method, NULL, &refused);
}

static void build_string_equals(Builder *builder, Method *method, Node *one, Node *other) {
    Join done = {0}, differs = {0}, is_long = {0};
    Activation *frame = builder->frame;
    Node *length = length_of(builder, one);
    continue_if(builder, test_of(IS_EQUAL, length, length_of(builder, other)), 0.5F, &differs);
    continue_if(builder, test_of(IS_LESS, length, int_number(builder, PIECE_BYTES)), NEARLY_ALWAYS, &is_long);
    Node *are_equal = add_leaf_call(builder, leaf_bytes_equal, KIND_INT, ALIAS_IMMUTABLE, (Node *[]){one, other}, 2);
    jump_with(builder, &done, frame, frame->stack_depth - method->argument_slots, are_equal);
    if (continue_at(builder, &differs, NULL))
        jump_with(builder, &done, frame, frame->stack_depth - method->argument_slots, int_number(builder, 0));
    if (continue_at(builder, &is_long, NULL))
        add_runtime_call(builder, runtime_bytes_equal, TYPE_INT, 2, (Node *[]){one, other}, 2);
    jump(builder, &done);
    continue_at(builder, &done, NULL);
}

static void build_new_array(Builder *builder, Method *method, Node *mirror, Node *length) {
    Class *component = constant_class(builder, mirror);
    Class *class = component ? pointer_load_acquire(&component->array_class) : NULL;
    if (class) {
        finish_call(builder, method, allocate(builder, class, length));
        return;
    }
    // The library's own method refuses void, and too many dimensions.
    Join unusual = {0};
    guard_non_null(builder, mirror);
    Node *array_class = load_class_field(builder, mirror, offsetof(Class, array_class), TYPE_LONG);
    continue_if(builder, test_of(IS_NOT_EQUAL, array_class, address_constant(builder, NULL)), USUALLY, &unusual);
    add_runtime_call(builder, runtime_new_array_of, TYPE_REFERENCE, 2, (Node *[]){mirror, length}, 2);
    Join done = {0};
    jump(builder, &done);
    if (continue_at(builder, &unusual, NULL)) add_plain_call(builder, method);
    jump(builder, &done);
    continue_at(builder, &done, NULL);
}

static void build_clone(Builder *builder, Node *object) {
    ReferenceType type = type_of(builder, object);
    add_runtime_call(builder, runtime_clone, TYPE_REFERENCE, 1, &object, 1);
    if (builder->block) top_slots(builder, 1)[0]->reference = type;
}

static bool try_allocate_instance(Builder *builder, Method *method, Node *mirror) {
    Class *class = constant_class(builder, mirror);
    if (!class || class->kind != CLASS_INSTANCE || !class_is_initialized(class) || class == known.Class) return false;
    if (class->access & (ACC_ABSTRACT | ACC_INTERFACE) || class_is_loader(class)) return false;
    finish_call(builder, method, allocate(builder, class, NULL));
    return true;
}

static Node *class_kind_is(Builder *builder, Node *mirror, ClassKind kind) {
    Class *class = constant_class(builder, mirror);
    if (class) return int_number(builder, class->kind == kind);
    Node *actual = load_class_field(builder, mirror, offsetof(Class, kind), TYPE_BYTE);
    return test_result(builder, test_of(IS_EQUAL, actual, int_number(builder, kind)));
}

static Node *is_instance(Builder *builder, Node **arguments) {
    Class *class = constant_class(builder, arguments[0]);
    if (!class) return add_leaf_call(builder, leaf_is_instance, KIND_INT, ALIAS_IMMUTABLE, arguments, 2);
    return class_is_primitive(class) ? int_number(builder, 0)
                                     : test_result(builder, type_test(IS_INSTANCE, arguments[1], class));
}

static Node *is_assignable_from(Builder *builder, Node **arguments) {
    Class *class = constant_class(builder, arguments[0]), *other = constant_class(builder, arguments[1]);
    if (class && other) return int_number(builder, class_is_subtype(other, class));
    guard_non_null(builder, arguments[1]);
    return add_leaf_call(builder, leaf_is_assignable_from, KIND_INT, ALIAS_IMMUTABLE, arguments, 2);
}

static Node *is_interface(Builder *builder, Node *mirror) {
    Class *class = constant_class(builder, mirror);
    if (class) return int_number(builder, class_is_interface(class));
    Node *access = load_class_field(builder, mirror, offsetof(Class, access), TYPE_CHAR);
    Node *flag = binary(builder, IR_AND, access, int_number(builder, ACC_INTERFACE));
    return test_result(builder, test_of(IS_NOT_EQUAL, flag, int_number(builder, 0)));
}

// The library's own method complains of what is no array.
static void build_array_length(Builder *builder, Method *method, Node *object) {
    Join is_none = {0};
    continue_if(builder, test_of(IS_NOT_EQUAL, object, null_constant(builder)), NEARLY_ALWAYS, &is_none);
    Node *kind = load_afresh(builder, class_address_of(builder, object), offsetof(Class, kind), TYPE_BYTE);
    continue_if(builder, test_of(IS_EQUAL, kind, int_number(builder, CLASS_ARRAY)), NEARLY_ALWAYS, &is_none);
    finish_or_call(builder, method, load_afresh(builder, object, ARRAY_LENGTH_OFFSET, TYPE_INT), &is_none);
}

static void build_modifiers(Builder *builder, Method *method, Node *mirror) {
    Join is_unknown = {0};
    Node *kept = load_class_field(builder, mirror, offsetof(Class, modifiers), TYPE_INT);
    continue_if(builder, test_of(IS_NOT_EQUAL, kept, int_number(builder, 0)), NEARLY_ALWAYS, &is_unknown);
    finish_or_call(builder, method, binary(builder, IR_AND, kept, int_number(builder, UINT16_MAX)), &is_unknown);
}

static Place thread_root(Builder *builder, size_t offset, uint8_t alias) {
    Node *thread = add_operation(builder, IR_THREAD, KIND_LONG, NULL, NULL);
    return (Place){thread, .offset = (int32_t)offset, .type = TYPE_LONG, .alias = alias};
}

// A virtual thread may come back from any call on another carrier, but it is still the current thread.
static Node *load_thread_root(Builder *builder, size_t offset) {
    bool stays = offset == offsetof(JavaThread, current) && !(builder->task->method->traits & TRAIT_CHANGES_THREAD);
    Node *node = access_new(builder, IR_LOAD, KIND_REFERENCE,
                            thread_root(builder, offset, stays ? ALIAS_IMMUTABLE : ALIAS_ANY), 0);
    return stays ? add_numbered(builder, node) : add_node(builder, node);
}

static void store_thread_root(Builder *builder, Method *method, size_t offset) {
    Node *node = access_new(builder, IR_STORE, KIND_VOID, thread_root(builder, offset, ALIAS_ANY), 1);
    node->inputs[2] = *top_slots(builder, 1);
    add_node(builder, node);
    finish_call(builder, method, NULL);
}

// The callers have checked the index, in ways that the compiler does not follow.
static Place char_place(Builder *builder, Node *bytes, Node *index) {
    guard_non_null(builder, bytes);
    Place place = element_place(bytes, index, TYPE_CHAR);
    place.alias = ALIAS_ANY;
    return place;
}

// Known if the method that asks is inlined into its caller.
static Node *try_caller_class(Builder *builder) {
    if (!(builder->frame->method->traits & TRAIT_CALLER_SENSITIVE)) return NULL;
    const Activation *frame = builder->frame->caller;
    while (frame && method_only_passes_call_on(frame->method)) frame = frame->caller;
    return frame ? object_constant(builder, class_mirror(frame->method->holder)) : NULL;
}

// Those that are one expression. NULL declines.
static Node *try_expression(Builder *builder, Method *method, Node **arguments) {
    switch (method->intrinsic) {
    case INTRINSIC_GET_CLASS: return mirror_of(builder, arguments[0]);
    case INTRINSIC_CURRENT_THREAD: return load_thread_root(builder, offsetof(JavaThread, current));
    case INTRINSIC_CURRENT_CARRIER: return load_thread_root(builder, offsetof(JavaThread, object));
    case INTRINSIC_SCOPED_VALUE_CACHE: return load_thread_root(builder, offsetof(JavaThread, scoped_value_cache));
    case INTRINSIC_GET_CALLER_CLASS: return try_caller_class(builder);
    case INTRINSIC_NANO_TIME: return add_leaf_call(builder, clock_now_ns, KIND_LONG, ALIAS_ANY, arguments, 0);
    case INTRINSIC_CURRENT_TIME: return add_leaf_call(builder, leaf_current_time, KIND_LONG, ALIAS_ANY, arguments, 0);
    case INTRINSIC_IS_INSTANCE: return is_instance(builder, arguments);
    case INTRINSIC_IS_ASSIGNABLE_FROM: return is_assignable_from(builder, arguments);
    case INTRINSIC_IS_ARRAY: return class_kind_is(builder, arguments[0], CLASS_ARRAY);
    case INTRINSIC_IS_PRIMITIVE: return class_kind_is(builder, arguments[0], CLASS_PRIMITIVE);
    case INTRINSIC_IS_INTERFACE: return is_interface(builder, arguments[0]);
    case INTRINSIC_GET_SUPERCLASS:
        return add_leaf_call(builder, leaf_superclass, KIND_REFERENCE, ALIAS_IMMUTABLE, arguments, 1);
    case INTRINSIC_REFERS_TO: return add_leaf_call(builder, leaf_refers_to, KIND_INT, ALIAS_IMMUTABLE, arguments, 2);
    case INTRINSIC_IS_COMPILE_CONSTANT: return int_number(builder, is_constant(arguments[0]));
    case INTRINSIC_PROFILE_BOOLEAN: return arguments[0];
    case INTRINSIC_GET_CHAR: return load(builder, char_place(builder, arguments[0], arguments[1]));
    default: return NULL;
    }
}

bool try_intrinsic(Builder *builder, Method *method) {
    Node **arguments = top_slots(builder, method->argument_slots);
    switch (method->intrinsic) {
    case INTRINSIC_INVOKE_BASIC ... INTRINSIC_LINK_TO_NATIVE: return try_method_handle_intrinsic(builder, method);
    case INTRINSIC_MIN ... INTRINSIC_LONG_ROTATE_RIGHT: return try_math_intrinsic(builder, method);
    case INTRINSIC_UNSAFE_GET ... INTRINSIC_UNSAFE_FULL_FENCE: return try_unsafe_intrinsic(builder, method);
    case INTRINSIC_LATIN1_COMPARE ... INTRINSIC_GHASH: return try_bulk_intrinsic(builder, method);
    case INTRINSIC_UNSAFE_ALLOCATE_INSTANCE: return try_allocate_instance(builder, method, arguments[1]);
    case INTRINSIC_HASH_CODE:
    case INTRINSIC_IDENTITY_HASH_CODE: build_identity_hash(builder, arguments[0]); return true;
    case INTRINSIC_OBJECT_CONSTRUCTOR: build_object_constructor(builder, method, arguments[0]); return true;
    case INTRINSIC_CLONE: build_clone(builder, arguments[0]); return true;
    case INTRINSIC_ARRAY_COPY: build_array_copy(builder, method, arguments); return true;
    case INTRINSIC_STRING_EQUALS: build_string_equals(builder, method, arguments[0], arguments[1]); return true;
    case INTRINSIC_NEW_ARRAY: build_new_array(builder, method, arguments[0], arguments[1]); return true;
    case INTRINSIC_ARRAY_LENGTH: build_array_length(builder, method, arguments[0]); return true;
    case INTRINSIC_GET_MODIFIERS:
        if (method_is_native(method)) build_modifiers(builder, method, arguments[0]);
        return method_is_native(method);
    case INTRINSIC_SET_CURRENT_THREAD: store_thread_root(builder, method, offsetof(JavaThread, current)); return true;
    case INTRINSIC_SET_SCOPED_VALUE_CACHE:
        store_thread_root(builder, method, offsetof(JavaThread, scoped_value_cache));
        return true;
    case INTRINSIC_TELL_DEBUGGER: finish_call(builder, method, NULL); return true;
    case INTRINSIC_PUT_CHAR:
        store(builder, char_place(builder, arguments[0], arguments[1]), arguments[2]);
        finish_call(builder, method, NULL);
        return true;
    case INTRINSIC_REACHABILITY_FENCE:
        add_operation(builder, IR_KEEP_ALIVE, KIND_VOID, arguments[0], NULL);
        finish_call(builder, method, NULL);
        return true;
    default: break;
    }
    Node *result = try_expression(builder, method, arguments);
    if (result) finish_call(builder, method, result);
    return result;
}
