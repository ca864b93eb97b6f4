#include "vm/runtime/objects/object.h"

#include "gc/gc.h"
#include "support/work.h"
#include "vm/runtime/classes/loading.h"
#include "vm/runtime/diagnostics_host.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/options/options.h"
#include "vm/runtime/sabotage.h"

#include <string.h>

enum { MAX_ARRAY_LENGTH = INT32_MAX - 2 }; // As on HotSpot.

static Ref or_out_of_memory(JavaThread *thread, Ref object) {
    if (UNLIKELY(ref_is_null(object))) throw_out_of_memory(thread, OUT_OF_HEAP);
    return !ref_is_null(object) && is_sabotaged(thread) ? NULL_REF : object;
}

Ref object_register_finalizer(JavaThread *thread, Ref object) {
    if (options.disable_finalization) return object;
    HANDLE_SCOPE(thread);
    Handle handle = handle_new(thread, object);
    CALL(thread, known.Finalizer_register, ref_value(object));
    return has_exception(thread) ? NULL_REF : deref(handle);
}

static NOINLINE Ref with_origin(JavaThread *thread, Ref loader) {
    HANDLE_SCOPE(thread);
    Handle handle = handle_new(thread, loader);
    diagnostics_host_loader_made(thread, handle);
    return has_exception(thread) ? NULL_REF : deref(handle);
}

static Ref allocate_instance(JavaThread *thread, const Class *class) {
    return or_out_of_memory(thread, gc_allocate(&thread->gc, class->id, class->instance_bytes));
}

Ref object_new(JavaThread *thread, Class *class) {
    Ref object = allocate_instance(thread, class);
    return UNLIKELY(class_is_loader(class)) && !ref_is_null(object) ? with_origin(thread, object) : object;
}

static bool check_length(JavaThread *thread, int32_t length) {
    if (length < 0) throw_new(thread, "NegativeArraySizeException", "%d", length);
    return length >= 0;
}

Ref array_new(JavaThread *thread, Class *array_class, int32_t length) {
    if (LIKELY((uint32_t)length <= MAX_ARRAY_LENGTH))
        return or_out_of_memory(thread, gc_allocate_array(&thread->gc, array_class->id, length));
    if (!check_length(thread, length)) return NULL_REF;
    gc_collect(GC_CAUSE_IMPOSSIBLE_REQUEST);
    throw_out_of_memory(thread, OUT_OF_ARRAY_SIZE);
    return NULL_REF;
}

Ref array_new_of(JavaThread *thread, Class *component, int32_t length) {
    Class *array_class = array_class_of(thread, component);
    return array_class ? array_new(thread, array_class, length) : NULL_REF;
}

Ref primitive_array_new(JavaThread *thread, BasicType type, int32_t length) {
    return array_new(thread, primitive_array_classes[type], length);
}

Ref byte_array_from(JavaThread *thread, const void *bytes, size_t length) {
    HANDLE_SCOPE(thread);
    Handle array = handle_new(thread, primitive_array_new(thread, TYPE_BYTE, (int32_t)MIN(length, INT32_MAX)));
    if (!handle_is_null(array)) array_transfer(thread, deref(array), 0, length, (void *)bytes, INTO_ARRAY);
    return deref(array);
}

Ref array_new_multi(JavaThread *thread, Class *array_class, const int32_t *lengths, unsigned dimensions) {
    for (unsigned i = 0; i < dimensions; i++)
        if (!check_length(thread, lengths[i])) return NULL_REF;
    HANDLE_SCOPE(thread);
    Handle array = handle_new(thread, array_new(thread, array_class, lengths[0]));
    if (dimensions == 1 || handle_is_null(array)) return deref(array);
    for (int32_t i = 0; i < lengths[0]; i++) {
        thread_poll(thread);
        Ref element = array_new_multi(thread, array_class->component, lengths + 1, dimensions - 1);
        if (ref_is_null(element)) return NULL_REF;
        array_set(deref(array), i, element);
    }
    return deref(array);
}

// A copy of a Reference would be one that the collector knows nothing of.
static bool can_be_cloned(const Class *class) {
    return class_is_array(class) || (class->is_cloneable && gc_shapes[class->id].kind < SHAPE_SOFT_REFERENCE);
}

static NOINLINE Ref clone_in_pieces(JavaThread *thread, Handle original, Ref empty) {
    HANDLE_SCOPE(thread);
    Handle copy = handle_new(thread, empty);
    array_copy(thread, deref(original), 0, empty, 0, array_length(empty));
    return deref(copy);
}

Ref object_clone(JavaThread *thread, Handle object) {
    Class *class = object_class(deref(object));
    if (!can_be_cloned(class)) {
        throw_new(thread, "CloneNotSupportedException", "%s", class_java_name(class));
        return NULL_REF;
    }
    Ref copy = class_is_array(class) ? array_new(thread, class, array_length(deref(object)))
                                     : allocate_instance(thread, class);
    if (ref_is_null(copy)) return NULL_REF;
    if (class_is_array(class) && UNLIKELY(object_size_bytes(copy) > PIECE_BYTES))
        return clone_in_pieces(thread, object, copy);
    gc_copy_object(copy, deref(object));
    return class->has_finalizer ? object_register_finalizer(thread, copy) : copy;
}

// Marsaglia's xorshift, so that a hash says nothing of an address.
static uint32_t next_hash(JavaThread *thread) {
    do {
        thread->hash_seed ^= thread->hash_seed << 13;
        thread->hash_seed ^= thread->hash_seed >> 17;
        thread->hash_seed ^= thread->hash_seed << 5;
    } while (thread->hash_seed >> STATUS_HASH_SHIFT == 0);
    return thread->hash_seed >> STATUS_HASH_SHIFT;
}

int32_t object_identity_hash(JavaThread *thread, Ref object) {
    if (ref_is_null(object)) return 0;
    for (;;) {
        uint32_t status = u32_load(object_status(object));
        if (LIKELY(status >> STATUS_HASH_SHIFT)) return (int32_t)(status >> STATUS_HASH_SHIFT);
        u32_try_cas_acq_rel(object_status(object), status, status | next_hash(thread) << STATUS_HASH_SHIFT);
    }
}

// Each box has one instance field, so it lies right after the header.
enum { BOX_VALUE_OFFSET = HEADER_BYTES };
static Class **const box_classes[TYPE_LIMIT] = {
    [TYPE_BOOLEAN] = &known.Boolean, [TYPE_CHAR] = &known.Character, [TYPE_FLOAT] = &known.Float,
    [TYPE_DOUBLE] = &known.Double,   [TYPE_BYTE] = &known.Byte,      [TYPE_SHORT] = &known.Short,
    [TYPE_INT] = &known.Integer,     [TYPE_LONG] = &known.Long,
};

Ref box_new(JavaThread *thread, BasicType type, Value value) {
    if (type == TYPE_REFERENCE) return value_ref(value);
    Class *class = type == TYPE_VOID ? NULL : known_initialized(thread, box_classes[type]);
    Ref box = class ? object_new(thread, class) : NULL_REF;
    if (!ref_is_null(box)) value_store(ref_data(box, BOX_VALUE_OFFSET), type, value);
    return box;
}

BasicType box_read(Ref box, Value *value) {
    for (BasicType type = TYPE_BOOLEAN; type <= TYPE_LONG && !ref_is_null(box); type++) {
        if (object_class(box) != *box_classes[type]) continue;
        *value = value_load(ref_data(box, BOX_VALUE_OFFSET), type);
        return type;
    }
    return TYPE_VOID;
}

Value value_load(void *address, BasicType type) {
    switch (type) {
    case TYPE_BOOLEAN: return int_value(*(uint8_t *)address != 0);
    case TYPE_BYTE: return int_value(*(int8_t *)address);
    case TYPE_CHAR: return int_value(*(uint16_t *)address);
    case TYPE_SHORT: return int_value(*(int16_t *)address);
    case TYPE_INT:
    case TYPE_FLOAT: return int_value(*(int32_t *)address);
    case TYPE_LONG:
    case TYPE_DOUBLE: return long_value(*(int64_t *)address);
    case TYPE_REFERENCE: return ref_value(gc_load(address));
    case TYPE_VOID:
    case TYPE_LIMIT: break;
    }
    FATAL("no field has the type %d", type);
}

void value_store(void *address, BasicType type, Value value) {
    switch (type) {
    case TYPE_BOOLEAN: *(uint8_t *)address = value.as_int & 1; return;
    case TYPE_BYTE: *(uint8_t *)address = (uint8_t)value.as_int; return;
    case TYPE_CHAR:
    case TYPE_SHORT: *(uint16_t *)address = (uint16_t)value.as_int; return;
    case TYPE_INT:
    case TYPE_FLOAT: *(int32_t *)address = value.as_int; return;
    case TYPE_LONG:
    case TYPE_DOUBLE: *(int64_t *)address = value.as_long; return;
    case TYPE_REFERENCE: gc_store(address, value_ref(value)); return;
    case TYPE_VOID:
    case TYPE_LIMIT: break;
    }
    FATAL("no field has the type %d", type);
}
