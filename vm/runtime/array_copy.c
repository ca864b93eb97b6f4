// System.arraycopy().
#include "vm/runtime/exception.h"
#include "vm/runtime/object.h"

#include <string.h>

enum { ELEMENTS_PER_POLL = 32 * 1024 };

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

ALWAYS_INLINE bool copy_piece(JavaThread *thread, Ref from, size_t from_index, Ref to, size_t to_index, size_t count) {
    const Shape *shape = &gc_shapes[object_class_id(from)];
    if (shape->kind == SHAPE_DATA_ARRAY) {
        unsigned shift = shape->element_shift;
        memmove((char *)array_data(to) + (to_index << shift), (char *)array_data(from) + (from_index << shift),
                count << shift);
    } else if (object_class_id(from) == object_class_id(to) || class_is_subtype(object_class(from), object_class(to))) {
        gc_copy_slots(array_slot(to, to_index), array_slot(from, from_index), count);
    } else {
        return copy_checking_each(thread, from, from_index, to, to_index, count);
    }
    return true;
}

// Polls between pieces, so that a huge copy does not hold up a pause.
static NOINLINE void copy_in_pieces(JavaThread *thread, Ref from, size_t from_index, Ref to, size_t to_index,
                                    size_t length) {
    HANDLE_SCOPE(thread);
    Handle source = handle_new(thread, from), destination = handle_new(thread, to);
    bool is_backwards = ref_same(from, to) && from_index < to_index;
    for (size_t done = 0; done < length; done += ELEMENTS_PER_POLL) {
        size_t count = MIN(length - done, ELEMENTS_PER_POLL);
        size_t start = is_backwards ? length - done - count : done;
        if (!copy_piece(thread, deref(source), from_index + start, deref(destination), to_index + start, count)) return;
        thread_poll(thread);
    }
}

void array_copy(JavaThread *thread, Ref from, int32_t from_index, Ref to, int32_t to_index, int32_t length) {
    if (ref_is_null(from) || ref_is_null(to)) {
        throw_null_pointer(thread);
        return;
    }
    if (!check_types(thread, object_class(from), object_class(to))) return;
    if (!check_ranges(thread, from, from_index, to, to_index, length)) return;
    if (LIKELY(length <= ELEMENTS_PER_POLL))
        copy_piece(thread, from, from_index, to, to_index, length);
    else
        copy_in_pieces(thread, from, from_index, to, to_index, length);
}
