// How a native method is called: what Method.prepared holds for one.
//
// Invariant: a record lives in its class's CLD. Only `function` changes once it is published.
#pragma once

#include "vm/jdk/entry.h"

#include <ffi.h>

// The System V calling convention.
enum { INTEGER_ARGUMENT_REGISTERS = 6, FLOAT_ARGUMENT_REGISTERS = 8 };

typedef struct {
    Builtin *builtin;       // If there is one, nothing else counts.
    AtomicPointer function; // NULL until it is looked up or registered.
    ffi_cif *interface;     // NULL if all arguments fit in registers.
    bool touches_raw_memory;
    unsigned parameter_count;
    uint8_t parameter_types[]; // BasicTypes, without the receiver's.
} NativeMethod;

static inline bool type_is_floating(BasicType type) { return type == TYPE_FLOAT || type == TYPE_DOUBLE; }

NativeMethod *native_method_prepare(Method *method);
static inline NativeMethod *native_method_of(Method *method) {
    NativeMethod *native = pointer_load_acquire(&method->prepared);
    return LIKELY(native) ? native : native_method_prepare(method);
}

// Finds the function by its JNI name. NULL with UnsatisfiedLinkError pending if no library has it.
void *native_method_link(JavaThread *thread, Method *method);
