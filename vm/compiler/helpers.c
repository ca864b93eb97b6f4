#include "vm/compiler/helpers.h"

#include "vm/compiler/runtime/calls.h"
#include "vm/runtime/mirror.h"
#include "vm/runtime/object.h"

#include <string.h>

enum { MAX_DIMENSIONS = 255, MAX_LEAF_COPY_LENGTH = 16 * 1024 }; // A longer copy has to poll.

static Class *class_argument(Value argument) { return (Class *)argument.bits; }

Value runtime_new_instance(JavaThread *thread, const Value *arguments) {
    return ref_value(object_new(thread, class_argument(arguments[0])));
}

Value runtime_new_multi_array(JavaThread *thread, const Value *arguments) {
    int32_t lengths[MAX_DIMENSIONS];
    for (int32_t i = 0; i < arguments[1].as_int; i++) lengths[i] = call_argument(thread, arguments, 2 + i).as_int;
    return ref_value(array_new_multi(thread, class_argument(arguments[0]), lengths, arguments[1].as_int));
}

Value runtime_new_array_of(JavaThread *thread, const Value *arguments) {
    HANDLE_SCOPE(thread);
    Handle component = handle_new(thread, value_ref(arguments[0])); // Keeps the class alive.
    return ref_value(array_new_of(thread, mirror_class(deref(component)), arguments[1].as_int));
}

Value runtime_register_finalizer(JavaThread *thread, const Value *arguments) {
    object_register_finalizer(thread, value_ref(arguments[0]));
    return NO_VALUE;
}

Value runtime_clone(JavaThread *thread, const Value *arguments) {
    HANDLE_SCOPE(thread);
    return ref_value(object_clone(thread, handle_new(thread, value_ref(arguments[0]))));
}

Value runtime_identity_hash(JavaThread *thread, const Value *arguments) {
    return int_value(object_identity_hash(thread, value_ref(arguments[0])));
}

static bool is_within(Ref array, int32_t index, int32_t length) {
    return index >= 0 && index <= array_length(array) - length;
}

static bool needs_no_store_checks(Ref from, Ref to) {
    return object_class_id(from) == object_class_id(to) ||
           (class_is_array(object_class(to)) && class_is_subtype(object_class(from), object_class(to)));
}

int32_t leaf_try_array_copy(Root from_root, int32_t from_index, Root to_root, int32_t to_index, int32_t length) {
    Ref from = root_get(from_root), to = root_get(to_root);
    if (ref_is_null(from) || ref_is_null(to) || (uint32_t)length > MAX_LEAF_COPY_LENGTH) return false;
    const Shape *shape = &gc_shapes[object_class_id(from)];
    if (shape->kind != SHAPE_DATA_ARRAY && shape->kind != SHAPE_REF_ARRAY) return false;
    if (!needs_no_store_checks(from, to)) return false;
    if (!is_within(from, from_index, length) || !is_within(to, to_index, length)) return false;
    unsigned shift = shape->element_shift;
    if (shape->kind == SHAPE_REF_ARRAY)
        gc_copy_slots(array_slot(to, to_index), array_slot(from, from_index), length);
    else
        memmove((char *)array_data(to) + ((size_t)to_index << shift),
                (char *)array_data(from) + ((size_t)from_index << shift), (size_t)length << shift);
    return true;
}

int32_t leaf_bytes_equal(Root one, Root other) {
    return memcmp(array_data(root_get(one)), array_data(root_get(other)), array_length(root_get(one))) == 0;
}

int32_t leaf_is_instance(Root mirror, Root object) {
    return !ref_is_null(root_get(object)) &&
           class_is_subtype(object_class(root_get(object)), mirror_class(root_get(mirror)));
}

int32_t leaf_is_assignable_from(Root mirror, Root other_mirror) {
    return class_is_subtype(mirror_class(root_get(other_mirror)), mirror_class(root_get(mirror)));
}

Root leaf_superclass(Root mirror) {
    const Class *class = mirror_class(root_get(mirror));
    return root_of(class->super && !class_is_interface(class) ? class_mirror(class->super) : NULL_REF);
}

int32_t leaf_refers_to(Root reference, Root object) {
    return ref_same(gc_load_weak(ref_slot(root_get(reference), REFERENT_OFFSET), WEAK_PEEK), root_get(object));
}

Root leaf_compare_and_exchange(Root object, int64_t offset, Root desired, Root expected) {
    return root_of(gc_compare_and_exchange(ref_slot(root_get(object), offset), root_get(expected), root_get(desired)));
}

Root leaf_exchange(Root object, int64_t offset, Root value) {
    return root_of(gc_exchange(ref_slot(root_get(object), offset), root_get(value)));
}
