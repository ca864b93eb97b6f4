// The tables of builtin natives, one for each subject.
//
// Invariant: a builtin is named by its class and method alone, since no native of these classes is overloaded. A table
// ends with an empty row.
#pragma once

#include "vm/jdk/entry.h"

typedef struct {
    const char *class_name, *name;
    Builtin *function;
} BuiltinRow;

EXTERN const BuiltinRow array_builtins[], caller_builtins[], class_builtins[], method_handle_builtins[],
    number_builtins[], object_builtins[], perf_builtins[], reference_builtins[], system_builtins[], thread_builtins[],
    unsafe_access_builtins[], unsafe_class_builtins[], unsafe_memory_builtins[], virtual_thread_builtins[],
    foreign_builtins[], arena_builtins[];

EXTERN const BuiltinRow recording_api_builtins[], code_api_builtins[], collector_api_builtins[], loader_api_builtins[],
    object_api_builtins[], unloading_api_builtins[];

#define UNSAFE "jdk/internal/misc/Unsafe"

bool builtin_touches_raw_memory(const Method *method);

Value builtin_nothing(JavaThread *thread, Value *arguments);
static inline Class *argument_class(Value argument) { return mirror_class(value_ref(argument)); }
// Throws NullPointerException if it is null.
MUST_USE bool argument_is_present(JavaThread *thread, Value argument);
