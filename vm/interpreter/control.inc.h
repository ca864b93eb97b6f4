// Part of execute(): branches, loops and exceptions.
{
// Every loop has a jump that goes no further forward, and so polls.
#define JUMP(distance)                   \
    {                                    \
        ptrdiff_t offset = (distance);   \
        pc += offset;                    \
        if (offset <= 0) goto back_edge; \
        NEXT(0);                         \
    }
// The condition sees the popped operands as sp[0] and sp[1].
#define BRANCH(popped, condition)                         \
    sp -= (popped);                                       \
    if (condition) {                                      \
        count_for_compiler(&pc[BRANCH_TAKEN_CELL].count); \
        JUMP(pc->number);                                 \
    }                                                     \
    count_for_compiler(&pc[BRANCH_NOT_TAKEN_CELL].count); \
    NEXT(3)

do_IFEQ:
    BRANCH(1, sp[0].as_int == 0);
do_IFNE:
    BRANCH(1, sp[0].as_int != 0);
do_IFLT:
    BRANCH(1, sp[0].as_int < 0);
do_IFGE:
    BRANCH(1, sp[0].as_int >= 0);
do_IFGT:
    BRANCH(1, sp[0].as_int > 0);
do_IFLE:
    BRANCH(1, sp[0].as_int <= 0);
do_IF_ICMPEQ:
    BRANCH(2, sp[0].as_int == sp[1].as_int);
do_IF_ICMPNE:
    BRANCH(2, sp[0].as_int != sp[1].as_int);
do_IF_ICMPLT:
    BRANCH(2, sp[0].as_int < sp[1].as_int);
do_IF_ICMPGE:
    BRANCH(2, sp[0].as_int >= sp[1].as_int);
do_IF_ICMPGT:
    BRANCH(2, sp[0].as_int > sp[1].as_int);
do_IF_ICMPLE:
    BRANCH(2, sp[0].as_int <= sp[1].as_int);
do_IF_ACMPEQ:
    BRANCH(2, ref_same(value_ref(sp[0]), value_ref(sp[1])));
do_IF_ACMPNE:
    BRANCH(2, !ref_same(value_ref(sp[0]), value_ref(sp[1])));
do_IFNULL:
    BRANCH(1, ref_is_null(value_ref(sp[0])));
do_IFNONNULL:
    BRANCH(1, !ref_is_null(value_ref(sp[0])));
do_GOTO:
    JUMP(pc->number);

do_TABLESWITCH : {
    SwitchCase *cases = switch_cases(pc);
    uint32_t position = (uint32_t)(--sp)->as_int - (uint32_t)cases[1].key;
    SwitchCase *chosen = position < (uint32_t)pc[SWITCH_CASE_COUNT_CELL].word ? &cases[position + 1] : cases;
    count_for_compiler(&chosen->count);
    JUMP(chosen->offset);
}
do_LOOKUPSWITCH : {
    SwitchCase *chosen = search_cases(switch_cases(pc), pc[SWITCH_CASE_COUNT_CELL].word, (--sp)->as_int);
    count_for_compiler(&chosen->count);
    JUMP(chosen->offset);
}
do_RARE : {
    SAVE();
    Step step = execute_rare(thread, frame, sp);
    if (has_exception(thread)) goto throwing;
    sp += step.pushed;
    JUMP(step.offset);
}

// `pc` is at the header of a loop.
back_edge:
    if (options.use_compiler && UNLIKELY(++frame->loop_count % LOOP_PERIOD == 0)) goto loop_is_warmer;
poll:
    if (poll_is_armed(thread)) {
        SAVE();
        thread_poll_in_java(thread);
        if (async_exception_try_throw(thread)) goto throwing;
    }
    NEXT(0);

loop_is_warmer : {
    SAVE();
    if (!note_back_edges(thread, frame)) goto poll;
    Value compiled_result;
    bool has_run = hot_code_host_try_osr(thread, frame, frame_bci(frame), &compiled_result);
    if (thread->top_frame->flags & FRAME_REBUILT) goto resume;
    if (!has_run) goto poll;
    if (has_exception(thread)) goto leave_throwing;
    result = compiled_result;
    goto leave_with_result;
}

do_ATHROW : {
    NON_NULL(exception, sp[-1]);
    THROW(set_exception(thread, exception));
}
null_pointer:
    THROW(throw_null_pointer(thread));

leave_throwing:
    frame = frame->caller;
// An exception is pending, and the frame's `pc` is saved.
throwing : {
    thread->top_frame = frame;
    if (frame == base) return NO_VALUE;
    frame->flags |= FRAME_UNWINDING;
    Method *method = frame->method;
    int handler_bci = method->handler_count ? find_exception_handler(thread, method, frame_bci(frame)) : NO_HANDLER;
    if (handler_bci == NO_HANDLER) {
        if (method->access & ACC_SYNCHRONIZED) frame_unlock(thread, frame);
        goto leave_throwing;
    }
    frame->flags &= ~FRAME_UNWINDING;
    pc = method_cells(method) + handler_bci;
    locals = frame->locals;
    sp = frame_operands(frame);
    *sp++ = ref_value(take_exception(thread));
    goto poll;
}
}
