// Part of execute(): calls and returns. A call from Java to Java pushes a frame and jumps: it does not recurse in C.
{
// Goes on once `callee` and `arguments` are set.
#define INVOKE(length)         \
    frame->pc = pc;            \
    return_pc = pc + (length); \
    goto call
// Sets `callee` and `arguments` from the instruction's operand.
#define OPERAND_IS_CALLEE() (callee = cells_pointer(&pc[1]), arguments = sp - callee->argument_slots)
// Records the receiver if the method has a profile.
#define PROFILE_RECEIVER(slots) \
    if (UNLIKELY(u16_load_acquire(&pc->site))) profile_receiver(frame, pc, sp[-(ptrdiff_t)(slots)])
#define FITS(end) (LIKELY((end) <= thread->stack_limit) || stacks_try_extend(thread, frame, end))
#define INVOKE_ADAPTER(linked)                                                \
    {                                                                         \
        const Adapter *adapter = (linked);                                    \
        if (adapter->appendix) *sp++ = ref_value(gc_load(adapter->appendix)); \
        callee = adapter->method;                                             \
        arguments = sp - callee->argument_slots;                              \
    }

do_INVOKE_STATIC:
    OPERAND_IS_CALLEE();
    INVOKE(3);
do_INVOKE_DIRECT:
    OPERAND_IS_CALLEE();
    if (UNLIKELY(ref_is_null(value_ref(*arguments)))) goto null_pointer;
    INVOKE(3);
do_CONSTRUCT_OBJECT : {
    NON_NULL(object, sp[-1]);
    if (UNLIKELY(object_class(object)->has_finalizer)) goto do_INVOKE_DIRECT;
} // Falls through.
do_INVOKE_EMPTY:
    if (UNLIKELY(((Method *)cells_pointer(&pc[1]))->access & ACC_REPLACED)) goto do_INVOKE_DIRECT;
    if (UNLIKELY(ref_is_null(value_ref(sp[-1])))) goto null_pointer;
    sp--;
    NEXT(3);
do_INVOKE_DIRECT_IN_INTERFACE : {
    OPERAND_IS_CALLEE();
    NON_NULL(receiver, *arguments);
    const Class *class = object_class(receiver);
    if (!class_is_subtype(class, frame->method->holder))
        THROW(throw_bad_receiver(thread, OP_INVOKESPECIAL, class, frame->method->holder));
    goto do_INVOKE_DIRECT;
}
do_INVOKE_VTABLE : {
    PROFILE_RECEIVER(pc[1].word);
    arguments = sp - pc[1].word;
    NON_NULL(receiver, *arguments);
    callee = object_class(receiver)->vtable[pc[2].word];
    if (UNLIKELY(!callee)) goto unselectable;
    INVOKE(3);
}
// An invokevirtual of a method that its class has only from an interface.
do_INVOKE_ITABLE : {
    PROFILE_RECEIVER(((Method *)cells_pointer(&pc[1]))->argument_slots);
    OPERAND_IS_CALLEE();
    NON_NULL(receiver, *arguments);
    callee = itable_lookup(object_class(receiver), callee);
    if (UNLIKELY(!callee)) goto unselectable;
    INVOKE(3);
}
do_INVOKE_INTERFACE : {
    PROFILE_RECEIVER(((Method *)cells_pointer(&pc[1]))->argument_slots);
    OPERAND_IS_CALLEE();
    NON_NULL(receiver, *arguments);
    const Class *class = object_class(receiver), *bound = cells_pointer(&pc[3]);
    if (bound && UNLIKELY(!class_itable_row(class, bound)))
        THROW(throw_bad_receiver(thread, OP_INVOKEINTERFACE, class, bound));
    Dispatch dispatch = bound ? method_dispatch(callee) : DISPATCH_ITABLE;
    if (dispatch == DISPATCH_ITABLE)
        callee = itable_lookup(class, callee);
    else if (dispatch == DISPATCH_VTABLE)
        callee = class->vtable[callee->table_index];
    if (UNLIKELY(!callee)) goto unselectable;
    if (dispatch == DISPATCH_VTABLE && UNLIKELY(!(callee->access & ACC_PUBLIC)))
        THROW(throw_naming_method(thread, "IllegalAccessError", callee));
    INVOKE(5);
}
do_INVOKE_ADAPTER:
    INVOKE_ADAPTER(cells_pointer(&pc[1]));
    if (UNLIKELY(ref_is_null(value_ref(*arguments)))) goto null_pointer;
    INVOKE(3);
do_INVOKE_DYNAMIC:
    INVOKE_ADAPTER(pointer_load(dynamic_call_entry(pc)));
    INVOKE(5);
unselectable:
    SAVE();
    callee = select_without_table(thread, frame, object_class(value_ref(*arguments)));
    if (!callee) goto throwing;
    INVOKE(3); // It is an invokevirtual.

call:
    if (pointer_load(&callee->nmethod)) goto call_compiled;
interpret_callee : {
    if (UNLIKELY(callee->access & (ACC_NATIVE | ACC_SYNCHRONIZED | ACC_WATCHED | ACC_REPLACED) ||
                 !method_cells(callee)))
        goto call_unusual;
#define PUSH_FRAME()                                                          \
    sp = arguments + callee->max_locals + FRAME_SLOTS;                        \
    if (!FITS(sp + callee->max_stack)) goto stack_overflow;                   \
    frame = frame_open((Frame *)sp - 1, frame, callee, arguments, return_pc); \
    locals = arguments;                                                       \
    pc = method_cells(callee)
    PUSH_FRAME();
}
entered:
    if (options.use_compiler) {
        uint32_t hotness = u32_load(&callee->hotness);
        u32_store(&callee->hotness, hotness + 1);
        if (UNLIKELY(hotness % CALL_PERIOD == 0)) goto method_is_warmer;
    }
    if (poll_is_armed(thread)) goto poll;
    NEXT(0);
method_is_warmer:
    SAVE();
    note_calls(thread, frame->method);
    goto poll;
stack_overflow:
    throw_stack_overflow(thread);
    goto throwing;

call_unusual:
    thread->top_frame = frame;
    if (method_is_native(callee)) goto call_without_code;
    if (callee->access & ACC_REPLACED) {
        callee = method_newest(callee);
        goto call;
    }
    if (!callee->code) {
        throw_naming_method(thread, "AbstractMethodError", callee);
        goto throwing;
    }
    method_prepare(callee);
    PUSH_FRAME();
    SAVE();
    if (callee->access & ACC_WATCHED) note_watched_entry(thread, frame);
    if (UNLIKELY(has_exception(thread))) goto throwing;
    if (callee->access & ACC_SYNCHRONIZED) frame_lock(thread, frame);
    callee = frame->method;
    goto entered;

call_without_code:
    if (method_is_stand_in(callee)) {
        callee = stand_in_target(thread, callee, arguments);
        if (UNLIKELY(!callee)) goto throwing;
        goto call;
    }
    if (!FITS(arguments)) goto stack_overflow;
    sp = arguments + type_slot_count(callee->result_type);
    pc = return_pc;
    *arguments = call_native(thread, frame, callee, arguments);
    if (UNLIKELY(has_exception(thread))) goto throwing;
    NEXT(0);

call_compiled:
    thread->top_frame = frame;
    if (UNLIKELY(!stacks_have_room_for_compiled(thread))) goto interpret_callee;
    sp = arguments + type_slot_count(callee->result_type);
    pc = return_pc;
    *arguments = compiler_host_call(thread, callee, arguments);
    if (UNLIKELY(has_exception(thread))) goto throwing;
    NEXT(0);

// The result takes the place of the first argument. A method with no locals has its own Frame there.
#define LEAVE(value, slots)       \
    {                             \
        Value returned = (value); \
        sp = locals + (slots);    \
        pc = frame->return_pc;    \
        frame = frame->caller;    \
        *locals = returned;       \
        locals = frame->locals;   \
        NEXT(0);                  \
    }

do_RETURN0:
    LEAVE(NO_VALUE, 0);
do_RETURN1:
    LEAVE(sp[-1], 1);
do_RETURN2:
    LEAVE(sp[-2], 2);
do_RETURN_BOOLEAN:
    LEAVE(narrow(sp[-1], TYPE_BOOLEAN), 1);
do_RETURN_BYTE:
    LEAVE(narrow(sp[-1], TYPE_BYTE), 1);
do_RETURN_CHAR:
    LEAVE(narrow(sp[-1], TYPE_CHAR), 1);
do_RETURN_ANY : {
    if (frame->method->access & ACC_SYNCHRONIZED) {
        SAVE();
        if (UNLIKELY(!frame_unlock(thread, frame))) goto leave_throwing;
    }
    BasicType type = frame->method->result_type;
    result = type == TYPE_VOID ? NO_VALUE : narrow(sp[-(ptrdiff_t)type_slot_count(type)], type);
}
leave_with_result:
    LEAVE(result, type_slot_count(frame->method->result_type));

// The result lies where the arguments did: at the top of the stack.
do_RETURN_TO_C:
    thread->top_frame = frame;
    return *stack_top(thread);
}
