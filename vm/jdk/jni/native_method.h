// How a native method is called: what Method.prepared holds for one.
//
// Invariant: a record lives in its class's CLD. Only `function` changes once it is published.
#pragma once

#include "vm/jdk/entry.h"

#include <ffi.h>

// The System V calling convention.
enum { INTEGER_ARGUMENT_REGISTERS = 6, FLOAT_ARGUMENT_REGISTERS = 8 };

// It returns this in rax and xmm0, so it holds the result of a function of any type.
typedef struct {
    uint64_t integer;
    double floating;
} ResultRegisters;

// Integer and floating arguments fill their registers independently, and a function ignores those it does not need. So
// this one call fits every function that takes nothing on the stack, a variadic one too.
static inline ResultRegisters call_with_registers(void *function, const Value *integers, const Value *floats) {
    return ((ResultRegisters(*)(uint64_t, ...))function)(
        integers[0].bits, integers[1].bits, integers[2].bits, integers[3].bits, integers[4].bits, integers[5].bits,
        floats[0].as_double, floats[1].as_double, floats[2].as_double, floats[3].as_double, floats[4].as_double,
        floats[5].as_double, floats[6].as_double, floats[7].as_double);
}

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
