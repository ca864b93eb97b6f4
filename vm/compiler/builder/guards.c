// Whatever is rare is left to the interpreter: a guard that fails makes it run the current instruction again. So the
// interpreter alone throws what instructions throw, resolves constants and initializes classes.
#include "classloading/verify/slot_maps.h"
#include "vm/compiler/builder/builder.h"

#include <string.h>

FrameState *state_at(Builder *builder, Activation *frame, unsigned bci, unsigned stack_depth) {
    Activation *caller = frame->caller;
    if (caller && !frame->caller_state)
        frame->caller_state = state_at(builder, caller, caller->bci, caller->stack_depth);
    Method *method = frame->method;
    FrameState *state = frame_state_new(builder->graph, method, bci, stack_depth, frame->caller_state);
    const uint64_t *live = method_live_locals(method, bci);
    for (unsigned i = 0; i < method->max_locals; i++)
        if (slot_bit(live, i)) state->values[i] = frame->slots[i];
    memcpy(state->values + method->max_locals, frame->stack, stack_depth * sizeof(Node *));
    state->values[state->count - 1] = frame->lock;
    return state;
}

FrameState *state_before(Builder *builder) {
    Activation *frame = builder->frame;
    if (!frame->state_before) frame->state_before = state_at(builder, frame, frame->bci, frame->depth_before);
    return frame->state_before;
}

bool may_speculate(const Builder *builder, TrapReason reason) {
    return builder->task->may_speculate && !trap_has_happened(builder->frame->method, (int)builder->frame->bci, reason);
}

void trap(Builder *builder, TrapReason reason) {
    if (!builder->block) return;
    Node *node = node_new(builder->graph, IR_TRAP, KIND_VOID, 0);
    node->reason = reason;
    node->state = state_before(builder);
    end_block(builder, node, 0);
}

void guard(Builder *builder, Test test, TrapReason reason) {
    Verdict verdict = decide(builder, &test);
    if (verdict == NEVER_HOLDS) trap(builder, reason);
    if (verdict == ALWAYS_HOLDS || !builder->block) return;
    Node *node = node_new_test(builder->graph, IR_GUARD, KIND_VOID, test);
    node->reason = reason;
    node->state = state_before(builder);
    add_node(builder, node);
    learn(builder, test);
}

void check_non_null(Builder *builder, Node *object) {
    if (!object->reference.is_non_null)
        guard_or_throw(builder, test_of(IS_NOT_EQUAL, object, null_constant(builder)), TRAP_NULL_CHECK);
}

void guard_non_null(Builder *builder, Node *object) {
    guard(builder, test_of(IS_NOT_EQUAL, object, null_constant(builder)), TRAP_INTERPRET);
}

static Node *class_field_is(Builder *builder, Class *class, size_t offset, BasicType type, Node *expected) {
    Node *actual = load_afresh(builder, address_constant(builder, class), offset, type);
    return test_result(builder, test_of(IS_EQUAL, actual, expected));
}

void guard_initialized(Builder *builder, Class *class) {
    ClassState state = byte_load_acquire(&class->state);
    if (state == CLASS_INITIALIZED) return;
    if (state != CLASS_INITIALIZING) {
        trap(builder, state == CLASS_ERRONEOUS ? TRAP_INTERPRET : TRAP_UNRESOLVED);
        return;
    }
    // An initializer with a hot loop. Other threads must wait for it, and do that in the interpreter.
    Node *is_done =
        class_field_is(builder, class, offsetof(Class, state), TYPE_BYTE, int_number(builder, CLASS_INITIALIZED));
    Node *thread = load_afresh(builder, add_operation(builder, IR_THREAD, KIND_LONG, NULL, NULL),
                               offsetof(JavaThread, self), TYPE_LONG);
    Node *is_mine = class_field_is(builder, class, offsetof(Class, initializing_thread), TYPE_LONG, thread);
    guard(builder, test_of(IS_NOT_EQUAL, binary(builder, IR_OR, is_done, is_mine), int_number(builder, 0)),
          TRAP_INTERPRET);
    fence(builder, false);
}

Node *select_value(Builder *builder, Test test, Node *if_holds, Node *otherwise) {
    Verdict verdict = decide(builder, &test);
    if (verdict != MAY_HOLD) return verdict == ALWAYS_HOLDS ? if_holds : otherwise;
    Node *node = node_new_test(builder->graph, IR_SELECT, if_holds->kind, test);
    node->inputs[2] = if_holds;
    node->inputs[3] = otherwise;
    return add_node(builder, node);
}

Node *test_result(Builder *builder, Test test) {
    return select_value(builder, test, int_number(builder, 1), int_number(builder, 0));
}
