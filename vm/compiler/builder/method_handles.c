// invokeBasic and linkTo*. With a constant handle or member they become ordinary calls, which are inlined in turn, so
// a whole chain of lambda forms melts away.
#include "vm/compiler/builder/builder.h"
#include "vm/runtime/host.h"
#include "vm/runtime/library/intrinsics.h"
#include "vm/runtime/objects/object.h"

#include <string.h>

static void call_member(Builder *builder, const Method *stand_in, Node *member_name, unsigned passed_slots) {
    Node *resolved = load_afresh(builder, member_name, known.MemberName_method, TYPE_REFERENCE);
    Node **inputs = BUILDER_NEW_ARRAY(builder, Node *, passed_slots + 1);
    memcpy(inputs, top_slots(builder, stand_in->argument_slots), passed_slots * sizeof(Node *));
    inputs[passed_slots] = load_afresh(builder, resolved, known.ResolvedMethodName_vm_method, TYPE_LONG);
    Call call = {.kind = CALL_COMPUTED, .result_type = stand_in->result_type};
    add_call(builder, call, stand_in->argument_slots, inputs, passed_slots + 1);
}

// The library has checked the types, but a path that it will never take may pair a handle with the wrong call.
static bool has_same_shape(const Method *stand_in, const Method *target, Node **arguments, unsigned slots) {
    if (target->argument_slots != slots || kind_of_type(target->result_type) != kind_of_type(stand_in->result_type))
        return false;
    unsigned slot = !method_is_static(target);
    for (DescribedType type = {0}; descriptor_next_parameter(target->descriptor->text, &type);
         slot += type_slot_count(type.basic))
        if (!arguments[slot] || arguments[slot]->kind != kind_of_type(type.basic)) return false;
    return method_is_static(target) || arguments[0]->kind == KIND_REFERENCE;
}

static Method *try_target(Builder *builder, const Method *stand_in, Ref member_name, unsigned slots) {
    if (ref_is_null(member_name) || object_class(member_name) != known.MemberName) return NULL;
    if (ref_is_null(get_ref(member_name, known.MemberName_method))) return NULL;
    Method *target = member_name_method(member_name);
    bool fits = has_same_shape(stand_in, target, top_slots(builder, stand_in->argument_slots), slots);
    return fits && keep_class(builder, target->holder) ? target : NULL;
}

// The library replaces a handle's lambda form, and a form's entry, while code goes on running the one that it has.
static void build_invoke_basic(Builder *builder, Method *stand_in) {
    Node *handle = *top_slots(builder, stand_in->argument_slots);
    if (is_object_constant(handle) && class_is_subtype(handle->reference.class, known.MethodHandle)) {
        Ref form = task_freeze(builder->task, deref(handle->object), known.MethodHandle_form);
        Ref entry = task_freeze(builder->task, form, known.LambdaForm_vmentry);
        Method *target = try_target(builder, stand_in, entry, stand_in->argument_slots);
        if (target) {
            invoke(builder, target, DISPATCH_STATIC, NULL, false);
            return;
        }
    }
    Node *form = load_afresh(builder, handle, known.MethodHandle_form, TYPE_REFERENCE);
    call_member(builder, stand_in, load_afresh(builder, form, known.LambdaForm_vmentry, TYPE_REFERENCE),
                stand_in->argument_slots);
}

// A virtual call of an interface's method is made through some class, and Object is one that every receiver has.
static Class *named_class(const Method *stand_in, const Method *target) {
    return stand_in->intrinsic == INTRINSIC_LINK_TO_VIRTUAL && class_is_interface(target->holder) ? known.Object
                                                                                                  : target->holder;
}

static bool try_link_to(Builder *builder, Method *stand_in) {
    Node *member_name = *top_slots(builder, 1);
    unsigned slots = stand_in->argument_slots - 1;
    bool is_static = stand_in->intrinsic == INTRINSIC_LINK_TO_STATIC;
    bool is_bound = is_static || stand_in->intrinsic == INTRINSIC_LINK_TO_SPECIAL;
    Method *target =
        is_object_constant(member_name) ? try_target(builder, stand_in, deref(member_name->object), slots) : NULL;
    if (target && method_is_static(target) == is_static) {
        pop(builder);
        Dispatch dispatch = is_static ? DISPATCH_STATIC : is_bound ? DISPATCH_DIRECT : method_dispatch(target);
        invoke(builder, target, dispatch, named_class(stand_in, target), false);
        return true;
    }
    if (!is_bound) return false;
    if (!is_static) guard_non_null(builder, *top_slots(builder, stand_in->argument_slots));
    call_member(builder, stand_in, member_name, slots);
    return true;
}

static bool try_link_to_native(Builder *builder, Method *stand_in) {
    Node *entry_point = *top_slots(builder, 1);
    DowncallPlan plan;
    if (!is_object_constant(entry_point) || !host_try_plan_downcall(deref(entry_point->object), &plan)) return false;
    Node *inputs[DOWNCALL_SLOTS + 1] = {[DOWNCALL_DESCRIPTION_SLOT] = int_number(builder, plan.description)};
    Node **argument = top_slots(builder, stand_in->argument_slots);
    unsigned input_count = DOWNCALL_DESCRIPTION_SLOT + 1;
    for (const uint8_t *slot = plan.slots; argument < top_slots(builder, 1); slot++) {
        inputs[*slot] = *argument;
        argument += kind_slot_count((*argument)->kind);
        if (*slot != DOWNCALL_DROPPED) input_count = MAX(input_count, *slot + 1U);
    }
    add_runtime_call(builder, host_planned_downcall, stand_in->result_type, stand_in->argument_slots, inputs,
                     input_count);
    return true;
}

bool try_method_handle_intrinsic(Builder *builder, Method *method) {
    if (method->intrinsic == INTRINSIC_LINK_TO_NATIVE) return try_link_to_native(builder, method);
    if (method->intrinsic != INTRINSIC_INVOKE_BASIC) return try_link_to(builder, method);
    build_invoke_basic(builder, method);
    return true;
}
