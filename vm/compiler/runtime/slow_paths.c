#include "vm/compiler/runtime/slow_paths.h"

#include "gc/allocation.h"
#include "vm/compiler/runtime/frames.h"
#include "vm/runtime/threads/monitor.h"
#include "vm/runtime/threads/suspension.h"

// The interpreter knows the exact limit, and what to say about a longer array.
enum { SURELY_LEGAL_LENGTH = INT32_MAX - 16 };

static void *pointer_operand(const JavaThread *thread, int index) { return (void *)thread->stub_operands[index].bits; }

Value slow_poll(JavaThread *thread) {
    frame_stress_caller(thread);
    thread_poll_in_java(thread);
    if (mutator_is_alerted(thread_mutator(thread))) frame_patch(calling_frame(thread)); // The interpreter throws.
    return NO_VALUE;
}

// The interpreter repeats an allocation that has failed, and so throws from the right place.
static Value allocated(JavaThread *thread, Ref object) {
    if (ref_is_null(object)) frame_patch(calling_frame(thread));
    frame_stress_caller(thread);
    return ref_value(object);
}

Value slow_new_instance(JavaThread *thread) {
    const Class *class = pointer_operand(thread, 0);
    return allocated(thread, gc_allocate(&thread->gc, class->id, class->instance_bytes));
}

Value slow_new_array(JavaThread *thread) {
    const Class *class = pointer_operand(thread, 0);
    int32_t length = thread->stub_operands[1].as_int;
    if (length < 0 || length > SURELY_LEGAL_LENGTH) return allocated(thread, NULL_REF);
    return allocated(thread, gc_allocate_array(&thread->gc, class->id, length));
}

Value slow_monitor_enter(JavaThread *thread) {
    frame_stress_caller(thread);
    monitor_enter_for_bytecode(thread, value_ref(thread->stub_operands[0]));
    return NO_VALUE;
}

Value slow_monitor_exit(JavaThread *thread) {
    return int_value(monitor_try_exit(thread, value_ref(thread->stub_operands[0])));
}

Value slow_load(JavaThread *thread) { return ref_value(gc_load(pointer_operand(thread, 0))); }

Value slow_log_overwritten(JavaThread *thread) {
    gc_log_overwritten(pointer_operand(thread, 0));
    return NO_VALUE;
}

Value slow_remember(JavaThread *thread) {
    gc_remember(pointer_operand(thread, 0));
    return NO_VALUE;
}

Value slow_load_weak(JavaThread *thread) {
    return ref_value(gc_load_weak(pointer_operand(thread, 0), thread->stub_operands[1].as_int));
}

Value slow_is_subtype(JavaThread *thread) {
    return int_value(class_is_subtype(pointer_operand(thread, 0), pointer_operand(thread, 1)));
}
