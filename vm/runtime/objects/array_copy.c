// System.arraycopy(), and the other work on stretches of arrays.
//
// Invariant: a long stretch goes piece by piece, with a poll in between.
#include "support/bulk.h"
#include "support/work.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/objects/object.h"

#include <string.h>

static const char *element_name(const Class *array_class) {
    return class_is_primitive(array_class->component) ? array_class->component->name->text : "object array";
}

static bool check_types(JavaThread *thread, const Class *from, const Class *to) {
    if (!class_is_array(from))
        throw_new(thread, "ArrayStoreException", "arraycopy: source type %s is not an array", class_java_name(from));
    else if (!class_is_array(to))
        throw_new(thread, "ArrayStoreException", "arraycopy: destination type %s is not an array", class_java_name(to));
    else if (from->component->basic_type != to->component->basic_type)
        throw_new(thread, "ArrayStoreException", "arraycopy: type mismatch: can not copy %s[] into %s[]",
                  element_name(from), element_name(to));
    else
        return true;
    return false;
}

static void throw_outside(JavaThread *thread, const char *what, int64_t index, Ref array) {
    throw_new(thread, "ArrayIndexOutOfBoundsException", "arraycopy: %s index %ld out of bounds for %s[%d]", what, index,
              element_name(object_class(array)), array_length(array));
}

static bool check_ranges(JavaThread *thread, Ref from, int64_t from_index, Ref to, int64_t to_index, int32_t length) {
    if (from_index < 0)
        throw_outside(thread, "source", from_index, from);
    else if (to_index < 0)
        throw_outside(thread, "destination", to_index, to);
    else if (length < 0)
        throw_new(thread, "ArrayIndexOutOfBoundsException", "arraycopy: length %d is negative", length);
    else if (from_index + length > array_length(from))
        throw_outside(thread, "last source", from_index + length, from);
    else if (to_index + length > array_length(to))
        throw_outside(thread, "last destination", to_index + length, to);
    else
        return true;
    return false;
}

static void throw_wrong_element(JavaThread *thread, const Class *from, const Class *to) {
    const char *source = class_java_name(from), *destination = class_java_name(to);
    if (class_is_subtype(to, from))
        throw_new(thread, "ArrayStoreException",
                  "arraycopy: element type mismatch: can not cast one of the elements of %s[] to the type of the "
                  "destination array, %s",
                  source, destination);
    else
        throw_new(thread, "ArrayStoreException", "arraycopy: type mismatch: can not copy %s[] into %s[]", source,
                  destination);
}

// The arrays have different classes, so they do not overlap.
static bool copy_checking_each(JavaThread *thread, Ref from, size_t from_index, Ref to, size_t to_index, size_t count) {
    const Class *wanted = object_class(to)->component;
    for (size_t i = 0; i < count; i++) {
        Ref element = array_get(from, from_index + i);
        if (!ref_is_null(element) && !class_is_subtype(object_class(element), wanted)) {
            throw_wrong_element(thread, object_class(from)->component, wanted);
            return false;
        }
        array_set(to, to_index + i, element);
    }
    return true;
}

static bool needs_no_store_checks(Ref from, Ref to) {
    return object_class_id(from) == object_class_id(to) ||
           (class_is_array(object_class(to)) && class_is_subtype(object_class(from), object_class(to)));
}

ALWAYS_INLINE void copy_unchecked(Ref from, size_t from_index, Ref to, size_t to_index, size_t count) {
    unsigned shift = array_element_shift(from);
    void *target = (char *)array_data(to) + (to_index << shift),
         *source = (char *)array_data(from) + (from_index << shift);
    if (gc_shapes[object_class_id(from)].kind == SHAPE_REF_ARRAY)
        gc_copy_slots(target, source, count);
    else if (shift)
        bulk_move(target, source, count << shift);
    else
        memmove(target, source, count); // Bytes cannot be torn.
}

static bool is_within(Ref array, int32_t index, int32_t length) {
    return index >= 0 && index <= array_length(array) - length;
}

bool array_try_short_copy(Ref from, int32_t from_index, Ref to, int32_t to_index, int32_t length) {
    if (ref_is_null(from) || ref_is_null(to)) return false;
    const Shape *shape = &gc_shapes[object_class_id(from)];
    if (shape->kind != SHAPE_DATA_ARRAY && shape->kind != SHAPE_REF_ARRAY) return false;
    if ((size_t)(uint32_t)length << shape->element_shift > PIECE_BYTES || !needs_no_store_checks(from, to))
        return false;
    if (!is_within(from, from_index, length) || !is_within(to, to_index, length)) return false;
    copy_unchecked(from, from_index, to, to_index, length);
    return true;
}

static NOINLINE void copy_in_pieces(JavaThread *thread, Ref from, size_t from_index, Ref to, size_t to_index,
                                    size_t length) {
    HANDLE_SCOPE(thread);
    Handle source = handle_new(thread, from), target = handle_new(thread, to);
    bool is_unchecked = needs_no_store_checks(from, to);
    Piece piece = pieces_of(length, (size_t)1 << array_element_shift(from));
    piece.is_backwards = ref_same(from, to) && from_index < to_index;
    while (piece_next(&piece)) {
        size_t source_index = from_index + piece.start, target_index = to_index + piece.start;
        if (is_unchecked)
            copy_unchecked(deref(source), source_index, deref(target), target_index, piece.count);
        else if (!copy_checking_each(thread, deref(source), source_index, deref(target), target_index, piece.count))
            return;
    }
}

void array_copy(JavaThread *thread, Ref from, int32_t from_index, Ref to, int32_t to_index, int32_t length) {
    if (LIKELY(array_try_short_copy(from, from_index, to, to_index, length))) return;
    if (ref_is_null(from) || ref_is_null(to))
        throw_null_pointer(thread);
    else if (check_types(thread, object_class(from), object_class(to)) &&
             check_ranges(thread, from, from_index, to, to_index, length))
        copy_in_pieces(thread, from, from_index, to, to_index, length);
}

void array_transfer(JavaThread *thread, Ref array, size_t index, size_t count, void *native, Direction direction) {
    HANDLE_SCOPE(thread);
    Handle handle = handle_new(thread, array);
    unsigned shift = array_element_shift(array);
    for (Piece piece = pieces_of(count, (size_t)1 << shift); piece_next(&piece);) {
        char *inside = (char *)array_data(deref(handle)) + ((index + piece.start) << shift);
        char *outside = (char *)native + (piece.start << shift);
        void *to = direction == INTO_ARRAY ? inside : outside, *from = direction == INTO_ARRAY ? outside : inside;
        shift ? bulk_move(to, from, piece.count << shift) : (void)memmove(to, from, piece.count);
    }
    note_safepoint_chance();
}

bool byte_arrays_are_equal(JavaThread *thread, Ref one, Ref other) {
    HANDLE_SCOPE(thread);
    Handle first = handle_new(thread, one), second = handle_new(thread, other);
    for (Piece piece = pieces_of((size_t)array_length(one), 1); piece_next(&piece);) {
        const char *left = array_data(deref(first)), *right = array_data(deref(second));
        if (memcmp(left + piece.start, right + piece.start, piece.count) != 0) return false;
    }
    return true;
}
