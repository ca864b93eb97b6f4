// Calling a native method: a builtin directly, and a JNI function with its thread blocked.
#include "vm/jdk/jni/native_method.h"
#include "vm/jdk/jni/table.h"
#include "vm/jdk/unsafe/memory_faults.h"
#include "vm/runtime/host.h"
#include "vm/runtime/threads/async_exception.h"
#include "vm/runtime/threads/suspension.h"

// A reference goes as the address of its slot in the frame, which is a root.
static Value native_argument(Value *slot, BasicType type) {
    if (type == TYPE_REFERENCE) return (Value){.bits = ref_is_null(value_ref(*slot)) ? 0 : (uintptr_t)slot};
    return *slot;
}

static jvalue call_in_registers(JavaThread *thread, const Method *method, const NativeMethod *native, void *function,
                                jobject target, Value *slot) {
    Value integers[INTEGER_ARGUMENT_REGISTERS] = {{(uintptr_t)thread_env(thread)}, {(uintptr_t)target}};
    Value floats[FLOAT_ARGUMENT_REGISTERS] = {0}, *next_integer = integers + 2, *next_float = floats;
    for (unsigned i = 0; i < native->parameter_count; i++) {
        BasicType type = native->parameter_types[i];
        if (type_is_floating(type))
            *next_float++ = *slot;
        else
            *next_integer++ = native_argument(slot, type);
        slot += type_slot_count(type);
    }
    BLOCKED_SCOPE(thread_mutator(thread));
    ResultRegisters result = call_with_registers(function, integers, floats);
    return type_is_floating(method->result_type) ? (jvalue){.d = result.floating}
                                                 : (jvalue){.j = (jlong)result.integer};
}

static NOINLINE jvalue call_through_ffi(JavaThread *thread, const NativeMethod *native, void *function, jobject target,
                                        Value *slot) {
    JNIEnv *env = thread_env(thread);
    Value values[native->parameter_count];
    void *addresses[2 + native->parameter_count];
    addresses[0] = &env;
    addresses[1] = &target;
    for (unsigned i = 0; i < native->parameter_count; i++) {
        values[i] = native_argument(slot, native->parameter_types[i]);
        addresses[2 + i] = &values[i];
        slot += type_slot_count(native->parameter_types[i]);
    }
    BLOCKED_SCOPE(thread_mutator(thread));
    jvalue result = {.j = 0};
    ffi_call(native->interface, function, &result, addresses);
    return result;
}

static NOINLINE Value call_jni(JavaThread *thread, Method *method, const NativeMethod *native, Value *arguments) {
    void *function = pointer_load_acquire(&native->function);
    if (UNLIKELY(!function)) function = native_method_link(thread, method);
    if (UNLIKELY(!function)) return NO_VALUE;
    jobject target = method_is_static(method) ? to_jni(thread, class_mirror(method->holder)) : (jobject)arguments++;
    LOCAL_FRAME_SCOPE(thread);
    jvalue result = native->interface ? call_through_ffi(thread, native, function, target, arguments)
                                      : call_in_registers(thread, method, native, function, target, arguments);
    float_mode_enter_java();
    return has_exception(thread) ? NO_VALUE : value_from_native(method->result_type, result);
}

static NOINLINE Value return_alerted(JavaThread *thread, const Method *method, Value result) {
    bool is_reference = method->result_type == TYPE_REFERENCE && !has_exception(thread);
    Handle kept = handle_new(thread, is_reference ? value_ref(result) : NULL_REF);
    thread_await_resumption(thread);
    if (async_exception_try_throw(thread)) return NO_VALUE;
    return is_reference ? handle_value(kept) : result;
}

Value host_call_native(JavaThread *thread, Method *method, Value *arguments) {
    HANDLE_SCOPE(thread);
    const NativeMethod *native = native_method_of(method);
    Value result = !native->builtin             ? call_jni(thread, method, native, arguments)
                   : native->touches_raw_memory ? memory_faults_call_guarded(native->builtin, thread, arguments)
                                                : native->builtin(thread, arguments);
    return UNLIKELY(mutator_is_alerted(thread_mutator(thread))) ? return_alerted(thread, method, result) : result;
}

void *host_linked_function(const Method *method) {
    const NativeMethod *native = pointer_load_acquire(&method->prepared);
    return native ? pointer_load_acquire(&native->function) : NULL;
}
