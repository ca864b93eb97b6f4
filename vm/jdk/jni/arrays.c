// JNI: arrays and direct buffers. Native code gets a copy of an array's elements, except in a critical region, for
// which the array is pinned.
#include "gc/gc.h"
#include "support/work.h"
#include "vm/jdk/jni/table.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/objects/object.h"

#include <stdlib.h>
#include <string.h>

static size_t elements_size_bytes(Ref array, jsize count) {
    return (size_t)count << gc_shapes[object_class_id(array)].element_shift;
}

static jsize get_array_length(JNIEnv *env, jarray array) {
    VM_ENTRY(env);
    return array_length(from_jni(array));
}

static bool check_index(JavaThread *thread, jarray array, jsize index) {
    int32_t length = array_length(from_jni(array));
    if (index >= 0 && index < length) return true;
    throw_index_out_of_bounds(thread, index, length);
    return false;
}

static bool check_store(JavaThread *thread, const Class *component, jobject element) {
    Ref value = from_jni(element);
    if (ref_is_null(value) || class_is_subtype(object_class(value), component)) return true;
    throw_array_store(thread, object_class(value));
    return false;
}

static jobjectArray new_object_array(JNIEnv *env, jsize length, jclass component, jobject initial) {
    VM_ENTRY(env);
    if (!check_store(thread, class_from_jni(component), initial)) return NULL;
    jobjectArray array = local_new(thread, array_new_of(thread, class_from_jni(component), length));
    for (Piece piece = pieces_of(array && initial ? (size_t)length : 0, SLOT_BYTES); piece_next(&piece);) {
        Ref filled = from_jni(array), element = from_jni(initial);
        for (size_t i = piece.start; i < piece.start + piece.count; i++) array_set(filled, i, element);
    }
    return array;
}

static jobject get_object_array_element(JNIEnv *env, jobjectArray array, jsize index) {
    VM_ENTRY(env);
    return check_index(thread, array, index) ? local_new(thread, array_get(from_jni(array), index)) : NULL;
}

static void set_object_array_element(JNIEnv *env, jobjectArray array, jsize index, jobject element) {
    VM_ENTRY(env);
    if (check_index(thread, array, index) && check_store(thread, object_class(from_jni(array))->component, element))
        array_set(from_jni(array), index, from_jni(element));
}

static jarray new_primitive_array(JNIEnv *env, BasicType type, jsize length) {
    VM_ENTRY(env);
    return local_new(thread, primitive_array_new(thread, type, length));
}

static void *get_elements(JNIEnv *env, jarray handle, jboolean *is_copy) {
    VM_ENTRY(env);
    Ref array = from_jni(handle);
    size_t size_bytes = elements_size_bytes(array, array_length(array));
    void *copy = native_memory_or_throw(thread, size_bytes);
    if (!copy) return NULL;
    if (is_copy) *is_copy = JNI_TRUE;
    array_transfer(thread, array, 0, (size_t)array_length(array), copy, OUT_OF_ARRAY);
    return copy;
}

static void write_back(JNIEnv *env, jarray handle, void *copy, jint mode) {
    VM_ENTRY(env);
    Ref array = from_jni(handle);
    if (mode != JNI_ABORT) array_transfer(thread, array, 0, (size_t)array_length(array), copy, INTO_ARRAY);
}

// Freeing a large block takes long too, so the thread does it as native code.
static void release_elements(JNIEnv *env, jarray handle, void *copy, jint mode) {
    write_back(env, handle, copy, mode);
    if (mode != JNI_COMMIT) free(copy);
}

static void copy_region(JNIEnv *env, jarray handle, jsize start, jsize count, void *buffer, Direction direction) {
    VM_ENTRY(env);
    Ref array = from_jni(handle);
    if (count < 0) {
        throw_new(thread, "ArrayIndexOutOfBoundsException", "Length %d is negative", count);
    } else if (start < 0 || start > array_length(array) - count) {
        throw_new(thread, "ArrayIndexOutOfBoundsException", "Array region %d..%ld out of bounds for length %d", start,
                  (long)start + count, array_length(array));
    } else {
        array_transfer(thread, array, (size_t)start, (size_t)count, buffer, direction);
    }
}

static void *get_critical(JNIEnv *env, jarray array, jboolean *is_copy) {
    VM_ENTRY(env);
    if (is_copy) *is_copy = JNI_FALSE;
    gc_pin(from_jni(array));
    return array_data(from_jni(array));
}

// The mode speaks only of copies, and this is none.
static void release_critical(JNIEnv *env, jarray array, void *elements, jint mode) {
    VM_ENTRY(env);
    gc_unpin(from_jni(array));
}

static Ref wrap_memory(JavaThread *thread, void *address, int32_t capacity) {
    HANDLE_SCOPE(thread);
    Class *class = KNOWN(thread, DirectByteBuffer);
    Handle buffer = handle_new(thread, class ? object_new(thread, class) : NULL_REF);
    if (handle_is_null(buffer)) return NULL_REF;
    CALL(thread, known.DirectByteBuffer_new_wrapping, handle_value(buffer), long_value((intptr_t)address),
         int_value(capacity));
    return has_exception(thread) ? NULL_REF : deref(buffer);
}

static jobject new_direct_byte_buffer(JNIEnv *env, void *address, jlong capacity) {
    JNI_ENTRY(env);
    if (capacity >= 0 && capacity <= INT32_MAX)
        return local_new(thread, wrap_memory(thread, address, (int32_t)capacity));
    throw_new(thread, "IllegalArgumentException", "a direct buffer cannot hold %ld bytes", capacity);
    return NULL;
}

static bool is_direct_buffer(Ref object) {
    return !ref_is_null(object) && known.DirectBuffer && class_is_subtype(object_class(object), known.DirectBuffer);
}

static void *get_direct_buffer_address(JNIEnv *env, jobject buffer) {
    VM_ENTRY(env);
    return is_direct_buffer(from_jni(buffer)) ? FIELD(void *, from_jni(buffer), known.Buffer_address) : NULL;
}

static jlong get_direct_buffer_capacity(JNIEnv *env, jobject buffer) {
    VM_ENTRY(env);
    return is_direct_buffer(from_jni(buffer)) ? FIELD(int32_t, from_jni(buffer), known.Buffer_capacity) : -1;
}

#define DEFINE_TYPED(Name, Type, basic_type, member)                                                           \
    static jarray new_##Type##_array(JNIEnv *env, jsize length) {                                              \
        return new_primitive_array(env, basic_type, length);                                                   \
    }                                                                                                          \
    static Type *get_##Type##_elements(JNIEnv *env, jarray array, jboolean *is_copy) {                         \
        return get_elements(env, array, is_copy);                                                              \
    }                                                                                                          \
    static void release_##Type##_elements(JNIEnv *env, jarray array, Type *copy, jint mode) {                  \
        release_elements(env, array, copy, mode);                                                              \
    }                                                                                                          \
    static void get_##Type##_region(JNIEnv *env, jarray array, jsize start, jsize count, Type *buffer) {       \
        copy_region(env, array, start, count, buffer, OUT_OF_ARRAY);                                           \
    }                                                                                                          \
    static void set_##Type##_region(JNIEnv *env, jarray array, jsize start, jsize count, const Type *buffer) { \
        copy_region(env, array, start, count, (void *)buffer, INTO_ARRAY);                                     \
    }
EACH_JNI_PRIMITIVE(DEFINE_TYPED)

#define INSTALL_TYPED(Name, Type, ...)                               \
    table->New##Name##Array = new_##Type##_array;                    \
    table->Get##Name##ArrayElements = get_##Type##_elements;         \
    table->Release##Name##ArrayElements = release_##Type##_elements; \
    table->Get##Name##ArrayRegion = get_##Type##_region;             \
    table->Set##Name##ArrayRegion = set_##Type##_region;

void jni_install_arrays(JniTable *table) {
    EACH_JNI_PRIMITIVE(INSTALL_TYPED)
    table->GetArrayLength = get_array_length;
    table->NewObjectArray = new_object_array;
    table->GetObjectArrayElement = get_object_array_element;
    table->SetObjectArrayElement = set_object_array_element;
    table->GetPrimitiveArrayCritical = get_critical;
    table->ReleasePrimitiveArrayCritical = release_critical;
    table->NewDirectByteBuffer = new_direct_byte_buffer;
    table->GetDirectBufferAddress = get_direct_buffer_address;
    table->GetDirectBufferCapacity = get_direct_buffer_capacity;
}
