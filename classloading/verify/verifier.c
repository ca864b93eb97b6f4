// One pass over each method. Where paths meet the StackMapTable gives the types, so nothing is inferred.
#include "classloading/parse/parser.h"
#include "classloading/verify/verify.h"

bool verify_fail(Verifier *verifier, const char *complaint, const char *reason) {
    const Method *method = verifier->method;
    load_fail(verifier->error, LOAD_VERIFY, "%s\nException Details:\n  Location:\n    %s.%s%s @%u: %s\n", complaint,
              method->holder->name->text, method->name->text, method->descriptor->text, verifier->bci,
              opcode_name(method->code[verifier->bci]));
    return reason && load_fail(verifier->error, LOAD_VERIFY, "  Reason:\n    %s\n", reason);
}

static bool find_instruction_starts(Verifier *verifier) {
    const Method *method = verifier->method;
    verifier->is_instruction_start = ARENA_NEW_ARRAY(&verifier->scratch, bool, method->code_length + 1);
    for (unsigned length = 0; verifier->bci < method->code_length; verifier->bci += length) {
        verifier->is_instruction_start[verifier->bci] = true;
        length = instruction_checked_length(method->code, method->code_length, verifier->bci);
        if (!length) return verify_fail(verifier, "Bad instruction", NULL);
    }
    verifier->is_instruction_start[method->code_length] = true; // A handler's range may end there.
    verifier->bci = 0;
    return true;
}

static VerifyType caught_type(const Verifier *verifier, const ExceptionHandler *handler) {
    return handler->catch_index ? verify_type_of_constant(verifier->pool, handler->catch_index)
                                : verify_type_named("java/lang/Throwable");
}

// The parser has checked that it is within the code.
static bool check_boundary(Verifier *verifier, unsigned bci, const char *what) {
    if (verifier->is_instruction_start[bci]) return true;
    SCOPED_TEXT(method);
    method_print(&method, verifier->method);
    return load_fail(verifier->error, LOAD_CLASS_FORMAT, "Illegal %s %u in method '%s'", what, bci, method.chars);
}

static bool check_local_variable_tables(Verifier *verifier) {
    AttributeCursor cursor = first_attribute(method_code_attributes(verifier->method));
    for (Bytes table; (table = next_attribute_named(verifier->class, &cursor, "LocalVariableTable")).start;)
        for (uint32_t offset = 2; offset < table.length; offset += LOCAL_VARIABLE_BYTES) {
            unsigned start = read_u2(table.start + offset), length = read_u2(table.start + offset + 2);
            if (!check_boundary(verifier, start, "local variable table start_pc") ||
                !check_boundary(verifier, start + length, "local variable table end"))
                return false;
        }
    return true;
}

static bool check_handler_table(Verifier *verifier) {
    for (unsigned i = 0; i < verifier->method->handler_count; i++) {
        const ExceptionHandler *handler = &verifier->method->handlers[i];
        if (!check_boundary(verifier, handler->start_bci, "exception table start_pc") ||
            !check_boundary(verifier, handler->end_bci, "exception table end_pc") ||
            !check_boundary(verifier, handler->handler_bci, "exception table handler_pc"))
            return false;
        if (!verify_assignable(verifier, caught_type(verifier, handler), verify_type_named("java/lang/Throwable"),
                               "Catch type is not a subclass of Throwable in exception handler"))
            return false;
    }
    return true;
}

static void make_first_frame(Verifier *verifier) {
    const Method *method = verifier->method;
    TypeFrame *frame = &verifier->frame;
    *frame = (TypeFrame){.locals = ARENA_NEW_ARRAY(&verifier->scratch, VerifyType, method->max_locals),
                         .stack = ARENA_NEW_ARRAY(&verifier->scratch, VerifyType, method->max_stack),
                         .is_this_uninitialized = method->traits & TRAIT_CONSTRUCTOR && verifier->class->super};
    if (!method_is_static(method))
        frame->locals[frame->local_count++] =
            frame->is_this_uninitialized ? verify_type(VERIFY_UNINITIALIZED_THIS) : verify_this_type(verifier);
    for (DescribedType parameter = {0}; descriptor_next_parameter(method->descriptor->text, &parameter);) {
        VerifyType type = frame->locals[frame->local_count++] = verify_type_of_descriptor(parameter);
        if (verify_type_is_wide(type)) frame->locals[frame->local_count++] = verify_type(VERIFY_SECOND_HALF);
    }
}

static bool adopt_stack_map(Verifier *verifier, bool is_fallen_into) {
    const TypeFrame *stated = verifier->stack_maps[verifier->bci];
    TypeFrame *frame = &verifier->frame;
    if (!stated)
        return is_fallen_into ||
               verify_fail(verifier, "Expecting a stack map frame", "Expected stackmap frame at this location.");
    if (is_fallen_into &&
        !verify_frame_fits(verifier, frame, verifier->bci, "Instruction type does not match stack map"))
        return false;
    for (unsigned i = 0; i < stated->local_count; i++) frame->locals[i] = stated->locals[i];
    for (unsigned i = 0; i < stated->depth; i++) frame->stack[i] = stated->stack[i];
    *frame =
        (TypeFrame){frame->locals, frame->stack, stated->local_count, stated->depth, stated->is_this_uninitialized};
    return verifier->has_new_locals = true;
}

bool verify_handlers(Verifier *verifier) {
    unsigned bci = verifier->bci;
    for (unsigned i = 0; i < verifier->method->handler_count; i++) {
        const ExceptionHandler *handler = &verifier->method->handlers[i];
        if (!handler_covers(handler, bci)) continue;
        if (bci != handler->start_bci && !verifier->has_new_locals) continue;
        VerifyType caught = caught_type(verifier, handler);
        TypeFrame thrown = verifier->frame;
        thrown.stack = &caught;
        thrown.depth = 1;
        if (!verify_frame_fits(verifier, &thrown, handler->handler_bci,
                               "Stack map does not match the one at exception handler"))
            return false;
    }
    verifier->has_new_locals = false;
    return true;
}

static bool verify_method(Verifier *verifier) {
    const Method *method = verifier->method;
    make_first_frame(verifier);
    if (!find_instruction_starts(verifier) || !check_handler_table(verifier) ||
        !check_local_variable_tables(verifier) || !verify_read_stack_maps(verifier))
        return false;
    Instruction instruction = {.opcode = OP_NOP};
    while (instruction.next < method->code_length) {
        verifier->bci = instruction.next;
        if (!adopt_stack_map(verifier, opcode_falls_through(instruction.opcode)) || !verify_handlers(verifier))
            return false;
        instruction = instruction_at(method->code, verifier->bci);
        if (!verify_instruction(verifier, instruction)) return false;
    }
    return !opcode_falls_through(instruction.opcode) ||
           verify_fail(verifier, "Control flow falls through code end", NULL);
}

bool class_verify(Class *class, Assumptions *assumptions, LoadError *error) {
    for (const Method *method = class->methods; method < class->methods + class->method_count; method++) {
        if (!method->code) continue;
        Verifier verifier = {
            .class = class, .pool = &class->pool, .assumptions = assumptions, .error = error, .method = method};
        bool is_sound = verify_method(&verifier);
        arena_free(&verifier.scratch);
        if (!is_sound) return false;
    }
    return true;
}
