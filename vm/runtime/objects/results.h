// Building the objects and arrays that natives return.
//
// Invariant: a part is made before the object that takes it is read from its handle. These helpers take the part as
// their only Ref, so a call is right in whatever order C evaluates its arguments. Each does nothing, and returns false
// or null, if making the part has thrown.
#pragma once

#include "vm/runtime/frames/exception.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/objects/strings.h"

// An instance with no constructor run, of a class from KNOWN(), which may have failed.
static inline Handle result_new(JavaThread *thread, Class *class) {
    return handle_new(thread, class ? object_new(thread, class) : NULL_REF);
}

static inline bool result_set(JavaThread *thread, Handle object, size_t offset, Ref part) {
    if (has_exception(thread)) return false;
    set_ref(deref(object), offset, part);
    return true;
}

// An array of unknown length is gathered on the handle stack:
//
//     HandleMark list = handle_mark(thread);
//     for (...) if (!list_add(thread, part)) return NULL_REF;
//     return list_to_array(list, component);
//
// Whatever makes a part must release the handles that it uses. A list that outgrows the stack is an OutOfMemoryError.
bool list_add(JavaThread *thread, Ref part);
static inline size_t list_length(HandleMark list) { return (size_t)(list.thread->handles_top - list.top); }
// Releases the list's handles. `component` may come from KNOWN().
Ref list_to_array(HandleMark list, Class *component);

// One of known length, and of any, is made first and then filled. `component` may come from KNOWN().
static inline Handle result_array_new(JavaThread *thread, Class *component, size_t length) {
    return handle_new(thread, component ? array_new_of(thread, component, (int32_t)MIN(length, INT32_MAX)) : NULL_REF);
}

static inline bool result_set_element(JavaThread *thread, Handle array, size_t index, Ref part) {
    if (has_exception(thread)) return false;
    array_set(deref(array), index, part);
    return true;
}

// These give null for what is absent.
static inline Ref mirror_or_null(const Class *class) { return class ? class_mirror(class) : NULL_REF; }
Ref string_or_null(JavaThread *thread, const Symbol *symbol); // Not interned.
Ref bytes_or_null(JavaThread *thread, Bytes bytes);
