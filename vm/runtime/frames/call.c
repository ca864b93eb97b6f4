#include "vm/runtime/frames/call.h"

#include "vm/runtime/compiler_host.h"
#include "vm/runtime/frames/frame.h"
#include "vm/runtime/interpreter_host.h"
#include "vm/runtime/resolution/resolution.h"
#include "vm/runtime/sabotage.h"

static void lay_out_as_locals(const Method *method, const Value *arguments, Value *locals) {
    if (!method_is_static(method)) *locals++ = *arguments++;
    for (DescribedType parameter = {0}; descriptor_next_parameter(method->descriptor->text, &parameter);) {
        *locals++ = *arguments++;
        if (type_slot_count(parameter.basic) == 2) *locals++ = NO_VALUE;
    }
}

Value call_with_locals(JavaThread *thread, Method *method, const Value *locals) {
    if (pointer_load(&method->nmethod) && stacks_have_room_for_compiled(thread))
        return compiler_host_call(thread, method, locals);
    return interpreter_call(thread, method, locals);
}

Value call_method(JavaThread *thread, Method *method, const Value *arguments) {
    ASSERT(!has_exception(thread), "%s is called with an exception pending", method->name->text);
    if (is_sabotaged(thread)) return NO_VALUE;
    Value locals[method->argument_slots + 1];
    lay_out_as_locals(method, arguments, locals);
    thread->calls_from_c++;
    Value result = call_with_locals(thread, method, locals);
    thread->calls_from_c--;
    return result;
}

Value call_virtual(JavaThread *thread, Method *method, const Value *arguments) {
    Method *selected = select_method(thread, object_class(value_ref(arguments[0])), method, OP_INVOKEINTERFACE);
    return selected ? call_method(thread, selected, arguments) : NO_VALUE;
}
