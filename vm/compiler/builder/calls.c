// Calls. A virtual one is bound by the receiver's exact class if that is known, else by the class hierarchy, else by
// a test for each class in the profile. Only what is left goes through an inline cache or a table.
#include "classloading/cld_graph.h"
#include "classloading/link/lookup.h"
#include "classloading/versions.h"
#include "vm/compiler/builder/builder.h"
#include "vm/runtime/frames/profile.h"
#include "vm/runtime/library/intrinsics.h"

#include <string.h>

// A class is tested for if at least this share of the receivers had it.
#define WORTHY_SHARE 0.25F
// With fewer receivers seen than this, other classes get a call and not a trap.
#define CONVINCING_COUNT 20.0F

void finish_call(Builder *builder, const Method *method, Node *result) {
    builder->frame->stack_depth -= method->argument_slots;
    if (result) push(builder, result);
}

static Node *call_new(Builder *builder, IrOperation operation, Kind kind, Node *const *inputs, unsigned input_count) {
    Node *node = node_new(builder->graph, operation, kind, input_count);
    memcpy(node->inputs, inputs, input_count * sizeof(Node *));
    return node;
}

void add_call(Builder *builder, Call call, unsigned popped_slots, Node *const *inputs, unsigned input_count) {
    if (!builder->block) return;
    Activation *frame = builder->frame;
    Node *node = call_new(builder, IR_CALL, kind_of_type(call.result_type), inputs, input_count);
    node->call = arena_copy(&builder->graph->arena, &call, sizeof call);
    frame->stack_depth -= popped_slots;
    node->state = state_at(builder, frame, frame->bci, frame->stack_depth);
    add_node(builder, node);
    add_landing_pad(builder, node);
    if (node->kind != KIND_VOID) push(builder, node);
}

static void add_java_call(Builder *builder, CallKind kind, Method *method, Class *named) {
    unsigned slots = method->argument_slots;
    add_call(builder, (Call){kind, method->result_type, method, named, NULL, NULL, 0}, slots, top_slots(builder, slots),
             slots);
    if (builder->block && method->result_type == TYPE_REFERENCE)
        top_slots(builder, 1)[0]->reference = declared_type(descriptor_result(method->descriptor->text).text);
}

void add_plain_call(Builder *builder, Method *method) { add_java_call(builder, CALL_DIRECT, method, NULL); }

void add_runtime_call(Builder *builder, Value (*function)(JavaThread *, const Value *), BasicType result_type,
                      unsigned popped_slots, Node *const *inputs, unsigned input_count) {
    Call call = {.kind = CALL_RUNTIME, .result_type = result_type, .function = function};
    add_call(builder, call, popped_slots, inputs, input_count);
}

Node *add_leaf_call(Builder *builder, void *function, Kind kind, unsigned alias, Node *const *inputs,
                    unsigned input_count) {
    Node *node = call_new(builder, IR_LEAF_CALL, kind, inputs, input_count);
    node->number = (intptr_t)function;
    node->alias = alias;
    return add_node(builder, node);
}

static bool may_die_before_caller(const Builder *builder, const Class *class) {
    const Cld *cld = class->cld;
    return !cld->is_permanent && cld != builder->frame->method->holder->cld &&
           cld != builder->task->method->holder->cld;
}

// A load may be shared or moved out of a loop, and then only the receiver itself keeps its class alive: another thread
// may overwrite the field that it came from (hazard 27). A new object has come from no load.
static void keep_receiver_alive(Builder *builder, const Method *method) {
    Node *receiver = *top_slots(builder, method->argument_slots);
    if (is_constant(receiver) || receiver->operation == IR_NEW || receiver->operation == IR_NEW_ARRAY) return;
    ReferenceType type = type_of(builder, receiver);
    if (may_die_before_caller(builder, type.is_exact ? type.class : method->holder))
        add_operation(builder, IR_KEEP_ALIVE, KIND_VOID, receiver, NULL);
}

// An intrinsic stands for the library's code, and not for what an agent has made of it.
static bool has_own_code(Builder *builder, Method *method) {
    if (!method->code || method->intrinsic == INTRINSIC_REACHABILITY_FENCE) return true;
    task_assume_same_code(builder->task, method->holder);
    const Method *newest = method->access & ACC_REPLACED ? method_newest(method) : method;
    return newest == method ||
           bytes_equal((Bytes){method->code, method->code_length}, (Bytes){newest->code, newest->code_length});
}

static void invoke_known(Builder *builder, Method *method) {
    if (!builder->block) return;
    if (!method_is_static(method)) keep_receiver_alive(builder, method);
    if (method->intrinsic && has_own_code(builder, method) && try_intrinsic(builder, method)) return;
    method = task_assume_newest(builder->task, method);
    if (!try_inline(builder, method)) add_plain_call(builder, method);
}

static Method *select_for(Class *receiver, Method *resolved, const Class *named) {
    if (byte_load_acquire(&receiver->state) == CLASS_LOADED || !class_is_subtype(receiver, named)) return NULL;
    return class_is_interface(receiver) ? NULL : class_select_method(receiver, resolved, NULL);
}

static Method *try_bind_by_hierarchy(Builder *builder, Node *receiver, Method *resolved, Class *named) {
    Class *bound = type_of(builder, receiver).class;
    bool is_checked = bound && class_is_subtype(bound, named);
    if (!builder->task->may_speculate) return NULL;
    if (!is_checked && class_is_interface(named)) return NULL; // The verifier lets any object pass for an interface.
    if (is_checked && class_is_array(bound)) return resolved;
    Class *type = is_checked ? bound : named;
    return type == known.Object ? NULL : task_assume_only_target(builder->task, type, resolved);
}

// Where there is no profile, an interface with one implementation is as good as one. Any other receiver is an error.
static Method *try_bind_to_only_class(Builder *builder, Node *receiver, Method *resolved, Class *named) {
    if (!builder->task->may_speculate || !class_is_interface(named)) return NULL;
    Class *only = task_assume_only_subtype(builder->task, named);
    Method *target = only && keep_class(builder, only) ? select_for(only, resolved, named) : NULL;
    if (target) guard(builder, type_test(IS_EXACTLY, receiver, only), TRAP_INTERPRET);
    return target;
}

typedef struct {
    Class *class;
    Method *target;
    float share;
} Receiver;

typedef struct {
    Receiver receivers[PROFILED_CLASSES];
    unsigned count;
    bool is_complete, is_megamorphic;
} Prediction;

static Prediction predict(Builder *builder, Node *receiver, Method *resolved, Class *named) {
    TypeProfile profile = profile_types(builder->frame->method, builder->frame->bci);
    Prediction prediction = {.is_complete = !profile.other_count,
                             .is_megamorphic = profile.classes[1].id || profile.other_count};
    float total = (float)profile.other_count;
    for (unsigned i = 0; i < PROFILED_CLASSES; i++) total += (float)profile.classes[i].count;
    prediction.is_complete &=
        total >= CONVINCING_COUNT && !builder->is_cautious && may_speculate(builder, TRAP_CLASS_GUARD);
    for (unsigned i = 0; i < PROFILED_CLASSES && profile.classes[i].id && total > 0; i++) {
        Class *class = class_try_keep_alive(profile.classes[i].id);
        Method *target = class ? select_for(class, resolved, named) : NULL;
        Test test = type_test(IS_EXACTLY, receiver, class);
        float share = (float)profile.classes[i].count / total;
        bool is_useful =
            target && decide(builder, &test) != NEVER_HOLDS && (share >= WORTHY_SHARE || !profile.other_count);
        if (is_useful)
            prediction.receivers[prediction.count++] = (Receiver){class, target, share};
        else
            prediction.is_complete = false;
    }
    return prediction;
}

static void invoke_by_profile(Builder *builder, Method *resolved, Dispatch dispatch, Class *named,
                              Prediction prediction) {
    Node *receiver = *top_slots(builder, resolved->argument_slots);
    Join done = {0};
    builder->merge = NULL;
    float remaining = 1;
    // All before any is inlined: that polls, and a class that only a profile names could be freed (hazard 32).
    unsigned kept_count = 0;
    while (kept_count < prediction.count && keep_class(builder, prediction.receivers[kept_count].class)) kept_count++;
    for (unsigned i = 0; i < kept_count; i++) {
        Receiver *expected = &prediction.receivers[i];
        Test test = type_test(IS_EXACTLY, receiver, expected->class);
        Join others = {0};
        if (prediction.is_complete && i + 1 == prediction.count)
            guard(builder, test, TRAP_CLASS_GUARD);
        else
            continue_if(builder, test, MIN(expected->share / remaining, 0.99F), &others);
        remaining = MAX(remaining - expected->share, 0.01F);
        invoke_known(builder, expected->target);
        if (!try_unmerge(builder, &done)) jump(builder, &done);
        if (!continue_at(builder, &others, NULL)) break;
    }
    bool uses_table = prediction.is_megamorphic && dispatch == DISPATCH_VTABLE && !class_is_interface(named);
    if (uses_table && resolved->intrinsic == INTRINSIC_HASH_CODE) try_inherited_hash_code(builder, resolved, &done);
    add_java_call(builder, uses_table ? CALL_VTABLE : CALL_CACHED, resolved, named);
    jump(builder, &done);
    continue_at(builder, &done, NULL);
}

void invoke(Builder *builder, Method *method, Dispatch dispatch, Class *named, bool has_profile) {
    Node *receiver = dispatch == DISPATCH_STATIC ? NULL : *top_slots(builder, method->argument_slots);
    if (receiver) guard_non_null(builder, receiver);
    if (!builder->block) return;
    if (dispatch == DISPATCH_STATIC || dispatch == DISPATCH_DIRECT) {
        invoke_known(builder, method);
        return;
    }
    ReferenceType type = type_of(builder, receiver);
    Method *target = type.is_exact ? select_for(type.class, method, named) : NULL;
    Prediction prediction = has_profile && !type.is_exact ? predict(builder, receiver, method, named) : (Prediction){0};
    // Searching the hierarchy is slow, and vain if the profile shows two targets.
    bool has_two_targets = prediction.count == 2 && prediction.receivers[0].target != prediction.receivers[1].target;
    if (!type.is_exact && !has_two_targets) target = try_bind_by_hierarchy(builder, receiver, method, named);
    bool has_no_profile = !type.is_exact && !prediction.count && !prediction.is_megamorphic;
    if (!target && has_no_profile) target = try_bind_to_only_class(builder, receiver, method, named);
    if (target)
        invoke_known(builder, target);
    else
        invoke_by_profile(builder, method, dispatch, named, prediction);
}

// An itable leaves out what is not public. But the methods of Object are found in the vtable, which does not.
static void guard_public_selection(Builder *builder, const Method *method) {
    Node *receiver = *top_slots(builder, method->argument_slots);
    if (!builder->block) return;
    Node *flag = load_afresh(builder, class_address_of(builder, receiver), offsetof(Class, narrows_access), TYPE_BYTE);
    guard(builder, test_of(IS_EQUAL, flag, int_number(builder, 0)), TRAP_INTERPRET);
}

void build_invoke(Builder *builder, Opcode opcode) {
    LinkedCall call;
    if (!resolved_call_at(builder->frame->method, builder->frame->bci, &call)) {
        trap(builder, TRAP_UNRESOLVED);
        return;
    }
    if (call.appendix) push(builder, object_constant(builder, gc_load(call.appendix)));
    if (opcode == OP_INVOKESTATIC && !intrinsics_may_round_freely(builder->frame->method, call.method))
        guard_initialized(builder, call.method->holder);
    if (opcode != OP_INVOKESTATIC && opcode != OP_INVOKEDYNAMIC)
        check_non_null(builder, *top_slots(builder, call.method->argument_slots));
    if (!builder->block) return;
    // A call through an itable tests its receiver anyway.
    if (call.receiver_bound && call.dispatch != DISPATCH_ITABLE)
        guard(builder, type_test(IS_INSTANCE, *top_slots(builder, call.method->argument_slots), call.receiver_bound),
              TRAP_INTERPRET);
    if (opcode == OP_INVOKEINTERFACE && call.dispatch == DISPATCH_VTABLE) guard_public_selection(builder, call.method);
    invoke(builder, call.method, call.dispatch, call.named, true);
}
