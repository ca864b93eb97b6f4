// Constants from the pool, allocation, casts and locks.
#include "classloading/cld_graph.h"
#include "vm/compiler/builder/builder.h"
#include "vm/compiler/helpers.h"
#include "vm/runtime/classes/loading.h"
#include "vm/runtime/frames/profile.h"
#include "vm/runtime/objects/object.h"

#include <string.h>

enum { CONVINCING_COUNT = 100 }; // Of the objects that a type test has seen.

static Node *try_pool_constant(Builder *builder, const Class *holder, unsigned index) {
    static const Kind kinds[] = {KIND_INT, KIND_FLOAT, KIND_LONG, KIND_DOUBLE};
    ConstantTag tag = holder->pool.tags[index];
    if (tag <= CONSTANT_DOUBLE)
        return number(builder, kinds[tag - CONSTANT_INTEGER], (int64_t)holder->pool.constants[index].bits);
    Slot *slot = resolved_object(holder, index);
    if (!slot) return NULL;
    if (tag != CONSTANT_DYNAMIC ||
        type_of_letter(constant_member_descriptor(&holder->pool, index)->text[0]) == TYPE_REFERENCE)
        return object_constant(builder, gc_load(slot));
    Value value;
    BasicType type = box_read(gc_load(slot), &value);
    return value_constant(builder, type, value);
}

void build_ldc(Builder *builder, unsigned index) {
    Node *constant = try_pool_constant(builder, method_source(builder->frame->method), index);
    if (constant)
        push(builder, constant);
    else
        trap(builder, TRAP_UNRESOLVED);
}

// NULL if the interpreter has yet to make it.
static Class *allocated_class(Builder *builder, Opcode opcode) {
    const Method *method = builder->frame->method;
    if (opcode == OP_NEWARRAY) return primitive_array_classes[method->code[builder->frame->bci + 1]];
    Class *named = resolved_class(method_source(method), operand_u2(builder));
    return named && opcode == OP_ANEWARRAY ? pointer_load_acquire(&named->array_class) : named;
}

static void build_multi_array(Builder *builder, Class *class) {
    unsigned dimensions = builder->frame->method->code[builder->frame->bci + 3];
    Node **inputs = BUILDER_NEW_ARRAY(builder, Node *, 2 + dimensions);
    inputs[0] = address_constant(builder, class);
    inputs[1] = int_number(builder, (int32_t)dimensions);
    memcpy(inputs + 2, top_slots(builder, dimensions), dimensions * sizeof(Node *));
    add_runtime_call(builder, runtime_new_multi_array, TYPE_REFERENCE, dimensions, inputs, 2 + dimensions);
    if (builder->block) top_slots(builder, 1)[0]->reference = (ReferenceType){class, true, true};
}

static void build_instance(Builder *builder, Class *class) {
    if (class->access & (ACC_ABSTRACT | ACC_INTERFACE) || class == known.Class) trap(builder, TRAP_INTERPRET);
    guard_initialized(builder, class);
    if (class_is_loader(class))
        add_runtime_call(builder, runtime_new_instance, TYPE_REFERENCE, 0, (Node *[]){address_constant(builder, class)},
                         1);
    else
        push(builder, allocate(builder, class, NULL));
}

void build_new(Builder *builder, Opcode opcode) {
    Class *class = allocated_class(builder, opcode);
    if (!class)
        trap(builder, TRAP_UNRESOLVED);
    else if (opcode == OP_NEW)
        build_instance(builder, class);
    else if (opcode == OP_MULTIANEWARRAY)
        build_multi_array(builder, class);
    else
        push(builder, allocate(builder, class, pop(builder)));
}

// Only a class that will stay is worth naming for a mere hint.
static Class *lasting_class(Builder *builder, ClassId id) {
    Class *class = id ? class_try_keep_alive(id) : NULL;
    return class && (class->cld->is_permanent || class->cld == builder->task->method->holder->cld) ? class : NULL;
}

static ClassId likely_subtype(Builder *builder, const TypeProfile *profile, const Class *class) {
    for (unsigned i = 0; i < PROFILED_CLASSES; i++) {
        Class *seen = lasting_class(builder, profile->classes[i].id);
        if (seen && profile->classes[i].count > profile->other_count && class_is_subtype(seen, class)) return seen->id;
    }
    return NO_CLASS_ID;
}

// An exact class answers this test, and the calls and tests that follow.
static void speculate_on_operand(Builder *builder, const TypeProfile *profile, Node *object) {
    if (profile->classes[0].count < CONVINCING_COUNT || profile->has_seen_null || builder->is_cautious) return;
    if (!may_speculate(builder, TRAP_NULL_OPERAND)) return;
    guard(builder, test_of(IS_NOT_EQUAL, object, null_constant(builder)), TRAP_NULL_OPERAND);
    Class *only =
        profile->classes[1].id || profile->other_count ? NULL : lasting_class(builder, profile->classes[0].id);
    if (only && may_speculate(builder, TRAP_CLASS_GUARD))
        guard(builder, type_test(IS_EXACTLY, object, only), TRAP_CLASS_GUARD);
}

void build_type_test(Builder *builder, Opcode opcode) {
    Node *object = pop(builder);
    Class *class = resolved_class(method_source(builder->frame->method), operand_u2(builder));
    if (!class) { // The interpreter resolves it for the first object that is not null.
        guard(builder, test_of(IS_EQUAL, object, null_constant(builder)), TRAP_UNRESOLVED);
        push(builder, opcode == OP_CHECKCAST ? null_constant(builder) : int_number(builder, 0));
        return;
    }
    Test test = type_test(opcode == OP_CHECKCAST ? IS_CASTABLE : IS_INSTANCE, object, class);
    TypeProfile profile = profile_types(builder->frame->method, builder->frame->bci);
    if (decide(builder, &test) == MAY_HOLD) speculate_on_operand(builder, &profile, object);
    if (class->depth == DISPLAY_SIZE && !test.predicate.likely_id)
        test.predicate.likely_id = likely_subtype(builder, &profile, class);
    if (opcode == OP_CHECKCAST) guard_or_throw(builder, test, TRAP_CAST);
    push(builder, opcode == OP_CHECKCAST ? object : test_result(builder, test));
}

// If the code has just unlocked the object, and nothing since could wait or look at the frame, it keeps the lock
// instead.
static bool try_keep_lock(Builder *builder, const Node *object) {
    enum { MAX_NODES_BETWEEN = 16 };
    Node *node = builder->block ? builder->block->last : NULL;
    for (int i = 0; node && !node->state && node->operation != IR_UNLOCK && i < MAX_NODES_BETWEEN; i++)
        node = node->previous;
    if (!node || node->operation != IR_UNLOCK || node->inputs[0] != object) return false;
    block_remove(node);
    return true;
}

static void lock(Builder *builder, Node *object, unsigned resume_bci) {
    if (try_keep_lock(builder, object)) return;
    Activation *frame = builder->frame;
    add_operation(builder, IR_LOCK, KIND_VOID, object, NULL)->state =
        state_at(builder, frame, resume_bci, frame->stack_depth);
}

void build_monitor(Builder *builder, Opcode opcode) {
    Node *object = pop(builder);
    check_non_null(builder, object);
    if (opcode == OP_MONITORENTER) {
        lock(builder, object, builder->frame->next_bci);
    } else {
        guard(builder, test_of(IS_LAST_LOCK, object, NULL), TRAP_INTERPRET);
        add_operation(builder, IR_UNLOCK, KIND_VOID, object, NULL);
    }
}

void lock_on_entry(Builder *builder) {
    Activation *frame = builder->frame;
    if (!(frame->method->access & ACC_SYNCHRONIZED)) return;
    frame->lock = method_is_static(frame->method) ? object_constant(builder, class_mirror(frame->method->holder))
                                                  : frame->slots[0];
    lock(builder, frame->lock, 0);
}

void unlock_on_exit(Builder *builder, const Activation *frame) {
    if (frame->lock) add_operation(builder, IR_UNLOCK, KIND_VOID, frame->lock, NULL);
}
