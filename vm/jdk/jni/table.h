// The JNI function table. Each jni_*.c file fills in the functions of one topic.
//
// Invariant: a jmethodID is a Method and a jfieldID a Field, so an id is good for as long as its class is loaded. A JNI
// function leaves no handle behind but its result, so native code that deletes what it is given runs in bounded space.
#pragma once

#include "vm/jdk/jni/locals.h"
#include "vm/runtime/frames/exception.h"

typedef struct JNINativeInterface_ JniTable;

// Name, C type, BasicType, member of Value.
#define EACH_JNI_PRIMITIVE(X)                  \
    X(Boolean, jboolean, TYPE_BOOLEAN, as_int) \
    X(Byte, jbyte, TYPE_BYTE, as_int)          \
    X(Char, jchar, TYPE_CHAR, as_int)          \
    X(Short, jshort, TYPE_SHORT, as_int)       \
    X(Int, jint, TYPE_INT, as_int)             \
    X(Long, jlong, TYPE_LONG, as_long)         \
    X(Float, jfloat, TYPE_FLOAT, as_float)     \
    X(Double, jdouble, TYPE_DOUBLE, as_double)

void jni_install_arrays(JniTable *table);
void jni_install_calls(JniTable *table);
void jni_install_classes(JniTable *table);
void jni_install_exceptions(JniTable *table);
void jni_install_fields(JniTable *table);
void jni_install_natives(JniTable *table);
void jni_install_references(JniTable *table);
void jni_install_strings(JniTable *table);

// The specification forbids most calls while an exception is pending, but libraries make them, and `java` lets them. So
// a function that may run Java opens with this: the exception waits aside, and is back afterwards unless there is a new
// one.
#define JNI_ENTRY(env)                     \
    VM_ENTRY(env);                         \
    SCOPED(exception_bring_back, Slot *) = \
        UNLIKELY(has_exception(thread)) ? strong_handle_new(take_exception(thread)) : NULL

static inline void exception_bring_back(Slot *const *aside) {
    if (LIKELY(!*aside)) return;
    if (!has_exception(current_thread())) set_exception(current_thread(), gc_load(*aside));
    strong_handle_release(*aside);
}

bool jni_version_is_supported(jint version);
jlong jni_string_utf_length(JNIEnv *env, jstring string);
// The calling thread's. A thread that had none is a daemon from now on, and detaches as it ends. NULL if out of memory.
JNIEnv *jni_attach_until_exit(void);

// Widens a primitive that native code hands over, whose upper bits may be anything. Any boolean but zero is true.
static inline Value value_from_native(BasicType type, jvalue native) {
    switch (type) {
    case TYPE_BOOLEAN: return int_value(native.z != 0);
    case TYPE_BYTE: return int_value(native.b);
    case TYPE_CHAR: return int_value(native.c);
    case TYPE_SHORT: return int_value(native.s);
    case TYPE_INT:
    case TYPE_FLOAT: return int_value(native.i);
    case TYPE_LONG:
    case TYPE_DOUBLE: return long_value(native.j);
    case TYPE_REFERENCE: return ref_value(from_jni(native.l));
    default: return NO_VALUE;
    }
}
