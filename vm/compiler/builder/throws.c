// athrow, and checks that fail often. If the exception's class and its handler are known, throwing is a jump.
// If nothing will read the exception either, it needs no message and no trace.
#include "classloading/cld_graph.h"
#include "classloading/dictionary.h"
#include "classloading/verify/slot_maps.h"
#include "vm/compiler/builder/builder.h"
#include "vm/compiler/helpers.h"
#include "vm/runtime/resolution/resolution.h"

enum { MAX_RETHROWS = 8 };

// Its frame is NULL if the handler is outside the compiled method, or if the interpreter has yet to go that way.
static Destination find_handler(Activation *frame, unsigned bci, const Class *thrown) {
    const Method *method = frame->method;
    for (const ExceptionHandler *handler = method->handlers; handler < method->handlers + method->handler_count;
         handler++) {
        if (!handler_covers(handler, bci)) continue;
        const Class *class = handler->catch_index ? resolved_class(method_source(method), handler->catch_index) : NULL;
        if (class && !class_is_subtype(thrown, class)) continue;
        bool is_sure = (class || !handler->catch_index) && handler_has_run(method, handler);
        return (Destination){is_sure ? frame : NULL, handler->handler_bci};
    }
    return frame->caller ? find_handler(frame->caller, frame->caller->bci, thrown) : (Destination){0};
}

// A `finally` or a `synchronized` only throws it again, and so leaves the question to the next handler.
static bool may_be_read(Destination handler, const Class *thrown, unsigned *rethrow_count) {
    if (!handler.frame || ++*rethrow_count > MAX_RETHROWS) return true;
    Method *method = handler.frame->method;
    const uint8_t *code = method->code;
    LocalAccess store = instruction_local_access(code, handler.bci);
    if (store.type != TYPE_REFERENCE || !store.writes) return code[handler.bci] != OP_POP;
    if (!slot_bit(method_live_locals(method, handler.bci + instruction_length(code, handler.bci)), store.index))
        return false;
    for (unsigned bci = 0, next; bci < method->code_length; bci = next) {
        next = bci + instruction_length(code, bci);
        LocalAccess load = instruction_local_access(code, bci);
        if (load.type != TYPE_REFERENCE || !load.reads || load.index != store.index) continue;
        if (next == method->code_length || code[next] != OP_ATHROW) return true;
        if (may_be_read(find_handler(handler.frame, next, thrown), thrown, rethrow_count)) return true;
    }
    return false;
}

static void add_throwing_call(Builder *builder, Call call, Node *const *inputs, unsigned input_count) {
    unsigned stack_depth = builder->frame->stack_depth;
    add_call(builder, call, stack_depth, inputs, input_count);
    builder->frame->stack_depth = stack_depth; // The rest of the instruction is built even if no path leads there.
    end_block(builder, node_new(builder->graph, IR_UNREACHABLE, KIND_VOID, 0), 0);
}

void build_throw(Builder *builder) {
    Node *exception = *top_slots(builder, 1);
    check_non_null(builder, exception);
    ReferenceType type = type_of(builder, exception);
    Destination handler =
        type.is_exact ? find_handler(builder->frame, builder->frame->bci, type.class) : (Destination){0};
    if (handler.frame)
        go_to_handler(builder, exception, handler);
    else
        add_throwing_call(builder, (Call){.kind = CALL_THROW, .result_type = TYPE_VOID}, &exception, 1);
}

// NULL until the interpreter has thrown one.
static Class *class_thrown_for(TrapReason reason) {
    static const char *const NAMES[TRAP_REASON_COUNT] = {
        [TRAP_NULL_CHECK] = "java/lang/NullPointerException",
        [TRAP_RANGE_CHECK] = "java/lang/ArrayIndexOutOfBoundsException",
        [TRAP_ZERO_DIVISOR] = "java/lang/ArithmeticException",
        [TRAP_CAST] = "java/lang/ClassCastException",
        [TRAP_ARRAY_STORE] = "java/lang/ArrayStoreException",
    };
    SCOPED_SYMBOL name = symbol_of(NAMES[reason]);
    Class *class = dictionary_find(boot_cld, name);
    return class && class_is_initialized(class) ? class : NULL;
}

static void build_failure(Builder *builder, Test test, TrapReason reason) {
    Class *thrown = class_thrown_for(reason);
    Destination handler = thrown ? find_handler(builder->frame, builder->frame->bci, thrown) : (Destination){0};
    if (!may_be_read(handler, thrown, &(unsigned){0}))
        return go_to_handler(builder, allocate(builder, thrown, NULL), handler);
    Node *other = reason == TRAP_RANGE_CHECK ? test.right : address_constant(builder, test.predicate.class);
    Node *inputs[] = {int_number(builder, reason), test.left, other};
    Call call = {.kind = CALL_RUNTIME, .result_type = TYPE_VOID, .function = runtime_throw_for_check};
    add_throwing_call(builder, call, inputs, COUNT_OF(inputs));
}

void guard_or_throw(Builder *builder, Test test, TrapReason reason) {
    const Activation *frame = builder->frame; // An instruction may have several checks.
    if (!trap_has_happened(frame->method, (int)frame->bci, TRAP_FAILS_OFTEN) ||
        !trap_has_happened(frame->method, (int)frame->bci, reason))
        return guard(builder, test, reason);
    Join holds = {0}, fails = {0};
    branch(builder, test, 0.97F, &holds, &fails);
    if (continue_at(builder, &fails, NULL)) build_failure(builder, test, reason);
    continue_at(builder, &holds, NULL);
}
