// The types of locals and operands: as the instructions change them, and as the StackMapTable states them (JVMS 4.7.4).
#include "classloading/verify/verify.h"

bool verify_push(Verifier *verifier, VerifyType type) {
    TypeFrame *frame = &verifier->frame;
    if (frame->depth + 1 + verify_type_is_wide(type) > verifier->method->max_stack)
        return verify_fail(verifier, "Operand stack overflow", "Exceeded max stack size.");
    frame->stack[frame->depth++] = type;
    if (verify_type_is_wide(type)) frame->stack[frame->depth++] = verify_type(VERIFY_SECOND_HALF);
    return true;
}

static bool take(Verifier *verifier, unsigned slot_count, VerifyType *lowest) {
    TypeFrame *frame = &verifier->frame;
    if (frame->depth < slot_count)
        return verify_fail(verifier, "Operand stack underflow", "Attempt to pop empty stack.");
    *lowest = frame->stack[frame->depth -= slot_count];
    return true;
}

bool verify_pop(Verifier *verifier, VerifyType expected) {
    VerifyType found = {0};
    return take(verifier, 1 + verify_type_is_wide(expected), &found) &&
           verify_assignable(verifier, found, expected, "Bad type on operand stack");
}

bool verify_pop_reference(Verifier *verifier, VerifyType *found) {
    return take(verifier, 1, found) &&
           (verify_type_is_reference(*found) ||
            verify_assignable(verifier, *found, verify_type_named("java/lang/Object"), "Bad type on operand stack"));
}

void verify_replace_type(Verifier *verifier, VerifyType old, VerifyType new) {
    TypeFrame *frame = &verifier->frame;
    for (unsigned i = 0; i < frame->depth; i++)
        if (verify_type_equals(frame->stack[i], old)) frame->stack[i] = new;
    for (unsigned i = 0; i < frame->local_count; i++) {
        if (!verify_type_equals(frame->locals[i], old)) continue;
        frame->locals[i] = new;
        verifier->has_new_locals = true;
    }
}

bool verify_frame_fits(Verifier *verifier, const TypeFrame *frame, unsigned target_bci, const char *complaint) {
    if (target_bci >= verifier->method->code_length || !verifier->stack_maps[target_bci]) {
        SCOPED_TEXT(missing);
        text_printf(&missing, "Expecting a stackmap frame at branch target %d", (int)target_bci);
        return verify_fail(verifier, missing.chars, "Expected stackmap frame at this location.");
    }
    const TypeFrame *target = verifier->stack_maps[target_bci];
    if (frame->depth != target->depth)
        return verify_fail(verifier, complaint, "Current frame's stack size doesn't match stackmap.");
    if (frame->is_this_uninitialized && !target->is_this_uninitialized)
        return verify_fail(verifier, complaint, "Current frame's flags are not assignable to stack map frame's.");
    for (unsigned i = 0; i < target->local_count; i++) {
        VerifyType local = i < frame->local_count ? frame->locals[i] : verify_type(VERIFY_TOP);
        if (!verify_assignable(verifier, local, target->locals[i], complaint)) return false;
    }
    for (unsigned i = 0; i < target->depth; i++)
        if (!verify_assignable(verifier, frame->stack[i], target->stack[i], complaint)) return false;
    return true;
}

enum {
    FRAME_ONE_OPERAND = 64,
    FRAME_RESERVED = 128,
    FRAME_ONE_OPERAND_EXTENDED = 247,
    FRAME_SAME_EXTENDED = 251, // Those just below it chop locals, and those just above append them.
    FRAME_FULL = 255,
};

// Three bytes of a table can ask for a copy of 65,535 locals. This is more than javac can cause.
enum { MOST_COPIED_TYPES = 1 << 25 };

typedef struct {
    Verifier *verifier;
    const uint8_t *at, *end;
    size_t copied_count;
} MapReader;

static bool fail_format(MapReader *reader, const char *fault) {
    return load_fail(reader->verifier->error, LOAD_CLASS_FORMAT, "StackMapTable format error: %s in method %s.%s",
                     fault, class_java_name(reader->verifier->class), reader->verifier->method->name->text);
}

static bool read_number(MapReader *reader, unsigned size_bytes, unsigned *number) {
    if (reader->end - reader->at < size_bytes) return fail_format(reader, "access beyond the end of attribute");
    *number = size_bytes == 1 ? *reader->at : read_u2(reader->at);
    reader->at += size_bytes;
    return true;
}

static bool read_type(MapReader *reader, VerifyType *type) {
    const Verifier *verifier = reader->verifier;
    unsigned kind = 0, operand = 0;
    if (!read_number(reader, 1, &kind)) return false;
    if (kind > VERIFY_UNINITIALIZED) return fail_format(reader, "bad verification type");
    *type = verify_type(kind);
    if (kind < VERIFY_OBJECT) return true;
    if (!read_number(reader, 2, &operand)) return false;
    if (kind == VERIFY_OBJECT) {
        if (constant_tag(verifier->pool, operand) != CONSTANT_CLASS) return fail_format(reader, "bad class index");
        *type = verify_type_of_constant(verifier->pool, operand);
        return true;
    }
    type->new_bci = operand;
    return (operand < verifier->method->code_length && verifier->is_instruction_start[operand] &&
            verifier->method->code[operand] == OP_NEW) ||
           fail_format(reader, "bad offset for Uninitialized");
}

// Makes a longer copy, since frames share their locals.
static bool append_types(MapReader *reader, unsigned count, unsigned most_slots, VerifyType **types, unsigned *length) {
    reader->copied_count += *length;
    if (reader->copied_count > MOST_COPIED_TYPES)
        return verify_fail(reader->verifier, "StackMapTable error: too many frames with too many locals", NULL);
    VerifyType *longer = ARENA_NEW_ARRAY(&reader->verifier->scratch, VerifyType, MIN(*length + 2 * count, most_slots));
    for (unsigned i = 0; i < *length; i++) longer[i] = (*types)[i];
    *types = longer;
    for (; count; count--) {
        VerifyType type = {0};
        if (!read_type(reader, &type)) return false;
        if (*length + 1 + verify_type_is_wide(type) > most_slots) return fail_format(reader, "bad type array size");
        longer[(*length)++] = type;
        if (verify_type_is_wide(type)) longer[(*length)++] = verify_type(VERIFY_SECOND_HALF);
    }
    return true;
}

static bool append_locals(MapReader *reader, TypeFrame *frame, unsigned count) {
    return append_types(reader, count, reader->verifier->method->max_locals, &frame->locals, &frame->local_count);
}

static bool append_operands(MapReader *reader, TypeFrame *frame, unsigned count) {
    return append_types(reader, count, reader->verifier->method->max_stack, &frame->stack, &frame->depth);
}

static bool chop_locals(MapReader *reader, TypeFrame *frame, unsigned count) {
    for (; count; count--) {
        if (!frame->local_count) return fail_format(reader, "bad chop");
        frame->local_count -= frame->locals[frame->local_count - 1].kind == VERIFY_SECOND_HALF ? 2 : 1;
    }
    return true;
}

// `frame` starts with the locals of the one before it.
static bool read_frame(MapReader *reader, TypeFrame *frame, unsigned *bci_delta) {
    unsigned form = 0, count = 0;
    if (!read_number(reader, 1, &form)) return false;
    if (form < FRAME_RESERVED) {
        *bci_delta = form % FRAME_ONE_OPERAND;
        return form < FRAME_ONE_OPERAND || append_operands(reader, frame, 1);
    }
    if (form < FRAME_ONE_OPERAND_EXTENDED) return fail_format(reader, "reserved frame type");
    if (!read_number(reader, 2, bci_delta)) return false;
    if (form == FRAME_ONE_OPERAND_EXTENDED) return append_operands(reader, frame, 1);
    if (form <= FRAME_SAME_EXTENDED) return chop_locals(reader, frame, FRAME_SAME_EXTENDED - form);
    if (form < FRAME_FULL) return append_locals(reader, frame, form - FRAME_SAME_EXTENDED);
    frame->local_count = 0;
    return read_number(reader, 2, &count) && append_locals(reader, frame, count) && read_number(reader, 2, &count) &&
           append_operands(reader, frame, count);
}

bool verify_read_stack_maps(Verifier *verifier) {
    const Method *method = verifier->method;
    verifier->stack_maps = ARENA_NEW_ARRAY(&verifier->scratch, TypeFrame *, method->code_length);
    Bytes table = class_find_attribute(verifier->class, method_code_attributes(method), "StackMapTable");
    if (!table.length) return true;
    MapReader reader = {verifier, table.start, table.start + table.length, 0};
    TypeFrame first = verifier->frame, *previous = &first;
    first.locals = arena_copy(&verifier->scratch, first.locals, first.local_count * sizeof(VerifyType));
    unsigned count = 0;
    if (!read_number(&reader, 2, &count)) return false;
    for (unsigned bci = 0, delta = 0; count; count--, bci++) {
        TypeFrame *frame = ARENA_NEW(&verifier->scratch, TypeFrame);
        *frame = (TypeFrame){.locals = previous->locals, .local_count = previous->local_count};
        if (!read_frame(&reader, frame, &delta)) return false;
        bci += delta;
        if (bci >= method->code_length || !verifier->is_instruction_start[bci])
            return verify_fail(verifier, "StackMapTable error: bad offset", "Invalid stackmap specification.");
        for (unsigned i = 0; i < frame->local_count; i++)
            frame->is_this_uninitialized |= frame->locals[i].kind == VERIFY_UNINITIALIZED_THIS;
        verifier->stack_maps[bci] = previous = frame;
    }
    return reader.at == reader.end || fail_format(&reader, "wrong attribute size");
}
