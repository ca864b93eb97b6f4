// What happens when a call throws. Each call lists the catches around it, through all inlined frames.
// A handler that has never run is not compiled: an exception that reaches it deoptimizes the frame.
#include "support/parse.h"
#include "vm/compiler/builder/builder.h"
#include "vm/runtime/frames/prepared.h"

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

bool handler_has_run(const Method *method, const ExceptionHandler *handler) {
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

void go_to_handler(Builder *builder, Node *exception, Destination destination) {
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
