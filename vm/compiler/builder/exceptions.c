// What happens when a call throws, or a check fails. Each call lists the catches around it, through all inlined frames.
// A handler that has never run is not compiled: an exception that reaches it deoptimizes the frame.
#include "classloading/verify/slot_maps.h"
#include "support/parse.h"
#include "vm/compiler/builder/builder.h"
#include "vm/compiler/helpers.h"
#include "vm/runtime/frames/prepared.h"

// Where a catch leads. A NULL frame means out of the compiled method, giving back the locks on the way.
typedef struct {
    Activation *frame;
    unsigned bci;
} Destination;

typedef struct {
    Catch *catches;
    Destination *destinations;
    unsigned count, compiled_count;
} CatchList;

// Returns whether an exception can get past this catch.
static bool add_catch(CatchList *list, Catch catch, Destination destination) {
    list->catches[list->count] = catch;
    list->destinations[list->count++] = destination;
    list->compiled_count += catch.is_compiled;
    return catch.class;
}

static bool handler_has_run(const Method *method, const ExceptionHandler *handler) {
    Cell *cells = method_cells(method);
    return cells && u16_load(&cells[handler->handler_bci].operation);
}

static bool add_handler(Builder *builder, CatchList *list, Activation *frame, const ExceptionHandler *handler) {
    Class *class = handler->catch_index ? resolved_class(method_source(frame->method), handler->catch_index) : NULL;
    bool has_run = handler_has_run(frame->method, handler);
    bool is_compiled = (has_run || !builder->task->may_speculate) && (class || !handler->catch_index);
    return add_catch(list, (Catch){class, is_compiled}, (Destination){frame, handler->handler_bci});
}

static void list_catches(Builder *builder, CatchList *list) {
    bool holds_locks = false;
    for (Activation *frame = builder->frame; frame; frame = frame->caller) {
        for (unsigned i = 0; i < frame->method->handler_count; i++) {
            const ExceptionHandler *handler = &frame->method->handlers[i];
            if (handler_covers(handler, frame->bci) && !add_handler(builder, list, frame, handler)) return;
        }
        holds_locks |= frame->lock != NULL;
    }
    if (holds_locks) add_catch(list, (Catch){NULL, !may_speculate(builder, TRAP_HANDLER)}, (Destination){0});
}

// If the method may have lost its lock, the exception is thrown again for the interpreter, which then replaces it.
static void unlock_while_unwinding(Builder *builder, Activation *frame, Node *exception) {
    if (!frame->lock || !builder->block) return;
    Join is_held = {0};
    continue_if(builder, test_of(IS_NOT_LAST_LOCK, frame->lock, NULL), 0.001F, &is_held);
    Node *rethrow = node_new(builder->graph, IR_CALL, KIND_VOID, 1);
    rethrow->inputs[0] = exception;
    rethrow->call = BUILDER_NEW(builder, Call);
    *rethrow->call =
        (Call){.kind = CALL_THROW, .result_type = TYPE_VOID, .catches = BUILDER_NEW(builder, Catch), .catch_count = 1};
    rethrow->state = state_at(builder, frame, frame->bci, 0);
    add_node(builder, rethrow);
    end_block(builder, node_new(builder->graph, IR_UNREACHABLE, KIND_VOID, 0), 0);
    continue_at(builder, &is_held, NULL);
    unlock_on_exit(builder, frame);
}

static void go_to_handler(Builder *builder, Node *exception, Destination destination) {
    for (Activation *frame = builder->frame; frame != destination.frame; frame = frame->caller)
        unlock_while_unwinding(builder, frame, exception);
    if (destination.frame)
        jump_with(builder, join_at(destination.frame, destination.bci), destination.frame, 0, exception);
    else
        end_block(builder, add_operation(builder, IR_UNWIND, KIND_VOID, exception, NULL), 0);
}

static void build_dispatch(Builder *builder, const CatchList *list) {
    Node *exception = add_operation(builder, IR_EXCEPTION, KIND_REFERENCE, NULL, NULL);
    Node *index = add_operation(builder, IR_CATCH_INDEX, KIND_INT, NULL, NULL);
    exception->reference.is_non_null = true;
    for (unsigned i = 0, left = list->compiled_count; left; i++) {
        if (!list->catches[i].is_compiled) continue;
        Join others = {0};
        if (--left) continue_if(builder, test_of(IS_EQUAL, index, int_number(builder, (int32_t)i)), 0.5F, &others);
        go_to_handler(builder, exception, list->destinations[i]);
        continue_at(builder, &others, NULL);
    }
}

void add_landing_pad(Builder *builder, Node *call) {
    unsigned room = 0;
    for (Activation *frame = builder->frame; frame; frame = frame->caller)
        room += frame->method->handler_count + !!frame->lock;
    if (!room) return;
    CatchList list = {BUILDER_NEW_ARRAY(builder, Catch, room), BUILDER_NEW_ARRAY(builder, Destination, room), 0, 0};
    list_catches(builder, &list);
    call->call->catches = list.catches;
    call->call->catch_count = list.count;
    if (!list.compiled_count) return;

    Activation *frame = builder->frame;
    Block *from = end_block(builder, call, 2);
    Join returned = {0}, thrown = {0};
    from->successors[0].frequency = builder->frequency;
    from->successors[1].frequency = builder->frequency / 100;
    arrive(builder, &returned, &from->successors[0], from, frame, frame->stack_depth, NULL);
    arrive(builder, &thrown, &from->successors[1], from, frame, 0, NULL);
    continue_at(builder, &thrown, NULL);
    build_dispatch(builder, &list);
    continue_at(builder, &returned, NULL);
}

void build_throw(Builder *builder) {
    Node *exception = *top_slots(builder, 1);
    check_non_null(builder, exception);
    add_call(builder, (Call){.kind = CALL_THROW, .result_type = TYPE_VOID}, builder->frame->stack_depth, &exception, 1);
    end_block(builder, node_new(builder->graph, IR_UNREACHABLE, KIND_VOID, 0), 0);
}

// The classes that catch what a failed check throws. Only the boot loader can define these names.
static bool catches_failure(const Class *class, TrapReason reason) {
    static const char *const THROWN[TRAP_REASON_COUNT] = {
        [TRAP_NULL_CHECK] = " NullPointerException ",
        [TRAP_RANGE_CHECK] = " ArrayIndexOutOfBoundsException IndexOutOfBoundsException ",
        [TRAP_ZERO_DIVISOR] = " ArithmeticException ",
        [TRAP_CAST] = " ClassCastException ",
        [TRAP_ARRAY_STORE] = " ArrayStoreException ",
    };
    const char *name = after_prefix(class->name->text, "java/lang/");
    return name && (words_have(" RuntimeException Exception Throwable ", name) || words_have(THROWN[reason], name));
}

static bool handler_ignores_exception(Method *method, const ExceptionHandler *handler) {
    unsigned bci = handler->handler_bci, next = bci + instruction_length(method->code, bci);
    LocalAccess store = instruction_local_access(method->code, bci);
    if (!handler->catch_index || method->code[bci] == OP_POP) return handler->catch_index;
    return store.type == TYPE_REFERENCE && store.writes && !slot_bit(method_live_locals(method, next), store.index);
}

// A handler whose class is unresolved has never seen an exception, so it is passed over, but the answer is not sure.
static Destination find_ignoring_handler(Builder *builder, TrapReason reason, bool *has_run) {
    *has_run = true;
    for (Activation *frame = builder->frame; frame; frame = frame->caller) {
        Method *method = frame->method;
        for (const ExceptionHandler *handler = method->handlers; handler < method->handlers + method->handler_count;
             handler++) {
            if (!handler_covers(handler, frame->bci)) continue;
            const Class *class =
                handler->catch_index ? resolved_class(method_source(method), handler->catch_index) : NULL;
            if (class && !catches_failure(class, reason)) continue;
            bool ignores = handler_ignores_exception(method, handler);
            *has_run &= class && handler_has_run(method, handler);
            if (ignores || class || !handler->catch_index)
                return (Destination){ignores ? frame : NULL, handler->handler_bci};
        }
        if (frame->lock) break;
    }
    return (Destination){0};
}

static void add_throw(Builder *builder, Test test, TrapReason reason) {
    Node *other = reason == TRAP_RANGE_CHECK ? test.right : address_constant(builder, test.predicate.class);
    Node *inputs[] = {int_number(builder, reason), test.left, other};
    unsigned stack_depth = builder->frame->stack_depth;
    add_runtime_call(builder, runtime_throw_for_check, TYPE_VOID, stack_depth, inputs, COUNT_OF(inputs));
    builder->frame->stack_depth = stack_depth; // The rest of the instruction is built even if no path leads there.
    end_block(builder, node_new(builder->graph, IR_UNREACHABLE, KIND_VOID, 0), 0);
}

void guard_or_throw(Builder *builder, Test test, TrapReason reason) {
    if (!builder->block) return;
    if (!trap_has_happened(builder->frame->method, (int)builder->frame->bci, reason))
        return guard(builder, test, reason);
    bool has_run;
    Destination handler = find_ignoring_handler(builder, reason, &has_run);
    Join holds = {0}, fails = {0};
    branch(builder, test, 0.9F, &holds, &fails);
    continue_at(builder, &fails, NULL);
    if (handler.frame && has_run)
        jump_with(builder, join_at(handler.frame, handler.bci), handler.frame, 0, null_constant(builder));
    else
        add_throw(builder, test, reason);
    continue_at(builder, &holds, NULL);
}
