#include "vm/compiler/helpers.h"

#include "support/bulk.h"
#include "support/clock.h"
#include "support/work.h"
#include "vm/compiler/runtime/calls.h"
#include "vm/compiler/runtime/traps.h"
#include "vm/runtime/classes/mirror.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/objects/object.h"

#include <math.h>
#include <string.h>

enum { MAX_DIMENSIONS = 255 };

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

Value runtime_clone(JavaThread *thread, const Value *arguments) {
    HANDLE_SCOPE(thread);
    return ref_value(object_clone(thread, handle_new(thread, value_ref(arguments[0]))));
}

Value runtime_identity_hash(JavaThread *thread, const Value *arguments) {
    return int_value(object_identity_hash(thread, value_ref(arguments[0])));
}

Value runtime_bytes_equal(JavaThread *thread, const Value *arguments) {
    return int_value(byte_arrays_are_equal(thread, value_ref(arguments[0]), value_ref(arguments[1])));
}

Value runtime_throw_for_check(JavaThread *thread, const Value *arguments) {
    Value left = arguments[1], right = arguments[2];
    switch (arguments[0].as_int) {
    case TRAP_NULL_CHECK: throw_null_pointer(thread); break;
    case TRAP_RANGE_CHECK: throw_index_out_of_bounds(thread, left.as_int, right.as_int); break;
    case TRAP_ZERO_DIVISOR: throw_division_by_zero(thread); break;
    case TRAP_CAST: throw_class_cast(thread, object_class(value_ref(left)), class_argument(right)); break;
    default: throw_array_store(thread, object_class(value_ref(left)));
    }
    return NO_VALUE;
}

int32_t leaf_try_array_copy(Root from, int32_t from_index, Root to, int32_t to_index, int32_t length) {
    return array_try_short_copy(root_get(from), from_index, root_get(to), to_index, length);
}

int32_t leaf_try_primitive_copy(Root from_root, int32_t from_index, Root to_root, int32_t to_index, int32_t length,
                                unsigned shift) {
    Ref from = root_get(from_root), to = root_get(to_root);
    if ((from_index | to_index) < 0 || (uint32_t)length > (uint32_t)PIECE_BYTES >> shift) return false;
    if (from_index > array_length(from) - length || to_index > array_length(to) - length) return false;
    void *target = (char *)array_data(to) + ((size_t)to_index << shift);
    const void *source = (char *)array_data(from) + ((size_t)from_index << shift);
    shift || length <= 32 ? bulk_move(target, source, (size_t)length << shift) : (void)memmove(target, source, length);
    return true;
}

// Most strings are short. An array is padded with zeroes to a whole number of words.
int32_t leaf_bytes_equal(Root one, Root other) {
    size_t length = (size_t)array_length(root_get(one));
    const uint64_t *left = array_data(root_get(one)), *right = array_data(root_get(other));
    work_count_bytes(length);
    if (length > 32) return memcmp(left, right, length) == 0;
    for (size_t i = 0; i * sizeof *left < length; i++)
        if (left[i] != right[i]) return false;
    return true;
}

int64_t leaf_current_time(void) { return clock_wall_ns() / NS_PER_MS; }

// Script languages keep their integers in doubles, and the C library divides those a bit at a time.
double leaf_remainder(double dividend, double divisor) {
    bool are_in_range = dividend >= 1 && dividend < 0x1p53 && divisor >= 1 && divisor < 0x1p53;
    bool are_whole = are_in_range && dividend == (double)(int64_t)dividend && divisor == (double)(int64_t)divisor;
    return are_whole ? (double)((int64_t)dividend % (int64_t)divisor) : fmod(dividend, divisor);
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
