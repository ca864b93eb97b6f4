// Calls of the routines in vm/compiler/bulk/.
#include "vm/compiler/builder/builder.h"
#include "vm/compiler/bulk/bulk.h"
#include "vm/runtime/classes/loading.h"
#include "vm/runtime/library/intrinsics.h"

#include <string.h>

// A leaf takes each argument in a general register.
static unsigned gather_inputs(Builder *builder, const Method *method, Bulk bulk, Node **inputs) {
    Node **slots = top_slots(builder, method->argument_slots);
    unsigned count = 0;
    for (unsigned slot = bulk.first_argument; slot < method->argument_slots && count < MAX_BULK_ARGUMENTS; slot++) {
        Node *value = slots[slot];
        if (value && kind_is_float(value->kind))
            value =
                add_operation(builder, IR_REINTERPRET, value->kind == KIND_FLOAT ? KIND_INT : KIND_LONG, value, NULL);
        if (value) inputs[count++] = value;
    }
    // Before JDK 25 this method makes its own result if it is given none.
    if (method->intrinsic == INTRINSIC_BIG_MULTIPLY && is_number(inputs[4], 0))
        inputs[4] = allocate(builder, primitive_array_classes[TYPE_INT], binary(builder, IR_ADD, inputs[1], inputs[3]));
    return count;
}

static void add_polling_call(Builder *builder, Method *method) {
    Node **inputs = BUILDER_NEW_ARRAY(builder, Node *, 1 + method->argument_slots);
    inputs[0] = address_constant(builder, method);
    memcpy(inputs + 1, top_slots(builder, method->argument_slots), method->argument_slots * sizeof(Node *));
    add_runtime_call(builder, runtime_bulk, method->result_type, method->argument_slots, inputs,
                     1 + method->argument_slots);
}

bool try_bulk_intrinsic(Builder *builder, Method *method) {
    Bulk bulk = bulk_prepare(builder->task->thread, method);
    if (!bulk.run) return false;
    Node *inputs[MAX_BULK_ARGUMENTS] = {0};
    unsigned count = gather_inputs(builder, method, bulk, inputs);
    Node *outcome =
        add_leaf_call(builder, bulk.leaf, KIND_LONG, bulk.writes ? ALIAS_ANY : ALIAS_IMMUTABLE, inputs, count);
    Test is_done = test_of(IS_NOT_EQUAL, outcome, number(builder, KIND_LONG, DECLINED));
    Join done = {0}, declined = {0};
    if (may_speculate(builder, TRAP_UNREACHED))
        guard(builder, is_done, TRAP_UNREACHED);
    else
        continue_if(builder, is_done, 0.9F, &declined);
    Node *result = method->result_type == TYPE_REFERENCE ? inputs[bulk.result_argument]
                   : method->result_type == TYPE_VOID    ? NULL
                                                         : convert(builder, TYPE_INT, outcome);
    jump_with(builder, &done, builder->frame, builder->frame->stack_depth - method->argument_slots, result);
    if (continue_at(builder, &declined, NULL)) add_polling_call(builder, method);
    jump(builder, &done);
    continue_at(builder, &done, NULL);
    return true;
}
