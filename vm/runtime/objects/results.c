#include "vm/runtime/objects/results.h"

#include "vm/runtime/objects/strings.h"

bool list_add(JavaThread *thread, Ref part) {
    if (spare_handle_count(thread) > 0)
        handle_new(thread, part);
    else if (!has_exception(thread))
        throw_out_of_memory(thread, OUT_OF_ARRAY_SIZE);
    return !has_exception(thread);
}

Ref list_to_array(HandleMark list, Class *component) {
    JavaThread *thread = list.thread;
    size_t length = list_length(list);
    Ref array = has_exception(thread) ? NULL_REF : array_new_of(thread, component, (int32_t)length);
    if (!ref_is_null(array))
        for (size_t i = 0; i < length; i++) array_set(array, i, root_get(list.top[i]));
    handles_release_to(&list);
    return array;
}

Ref string_or_null(JavaThread *thread, const Symbol *symbol) {
    return symbol ? string_from_utf8(thread, symbol->text, symbol->length) : NULL_REF;
}

Ref bytes_or_null(JavaThread *thread, Bytes bytes) {
    return bytes.start ? byte_array_from(thread, bytes.start, bytes.length) : NULL_REF;
}
