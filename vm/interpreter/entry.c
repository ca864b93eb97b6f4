// The ways into the interpreter: a call from C or from compiled code, and going on after deoptimization.
#include "classloading/versions.h"
#include "vm/interpreter/execute.h"
#include "vm/runtime/compiler_host.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/interpreter_host.h"
#include "vm/runtime/resolution/resolution.h"

#include <string.h>

// A return reads its caller's frame, so the first call of a thread gets an empty run to return to.
static NOINLINE Value call_from_empty_stack(JavaThread *thread, Method *method, const Value *arguments) {
    frame_push_run(thread, thread->stack_base);
    Value result = interpreter_call(thread, method, arguments);
    frame_pop(thread);
    return result;
}

Value interpreter_call(JavaThread *thread, Method *method, const Value *arguments) {
    note_safepoint_chance();
    if (UNLIKELY(!thread->top_frame)) return call_from_empty_stack(thread, method, arguments);
    if (UNLIKELY(!stacks_have_room(thread))) {
        throw_stack_overflow(thread);
        return NO_VALUE;
    }
    while (UNLIKELY(method_is_stand_in(method) || method->access & ACC_REPLACED)) {
        method = method_is_stand_in(method) ? stand_in_target(thread, method, arguments) : method_newest(method);
        if (!method) return NO_VALUE;
        if (pointer_load(&method->nmethod) && stacks_have_room_for_compiled(thread))
            return compiler_host_call(thread, method, arguments);
    }
    Value *locals = stack_top(thread);
    for (unsigned i = 0; i < method->argument_slots; i++) locals[i] = arguments[i];
    return execute(thread, thread->top_frame, method, locals);
}

static Cell *after_call(const Frame *frame) {
    return frame->pc + instruction_length(frame->method->code, frame_bci(frame));
}

// It may go past the limit, into the reserve: a frame that has been running cannot be refused.
static Frame *rebuild_frame(JavaThread *thread, const RebuiltFrame *rebuilt, Frame *caller, Value *locals,
                            Cell *return_pc) {
    Method *method = rebuilt->method;
    Frame *frame = (Frame *)(locals + method->max_locals);
    Value *end = frame_operands(frame) + method->max_stack + APPENDIX_SLOTS;
    if (end > thread->stack_limit) stacks_extend(thread, end);
    memcpy(locals, rebuilt->slots, method->max_locals * sizeof(Value));
    *frame = (Frame){
        .caller = caller,
        .method = method,
        .locals = locals,
        .pc = method_prepare(method) + rebuilt->bci,
        .return_pc = return_pc,
        .lock = rebuilt->lock,
        .resume_depth = (uint16_t)rebuilt->stack_depth,
        .loop_count = rebuilt->loop_count,
    };
    memcpy(frame_operands(frame), rebuilt->slots + method->max_locals, rebuilt->stack_depth * sizeof(Value));
    return frame;
}

// Compiled code also calls out for some allocations.
static BasicType result_type_at(const Frame *frame) {
    const uint8_t *instruction = &frame->method->code[frame_bci(frame)];
    if (*instruction == OP_NEW || *instruction == OP_MULTIANEWARRAY) return TYPE_REFERENCE;
    const Symbol *descriptor =
        constant_member_descriptor(&method_source(frame->method)->pool, read_u2(instruction + 1));
    return descriptor_result(descriptor->text).basic;
}

static void complete_call(Frame *frame, Value result) {
    frame_operands(frame)[frame->resume_depth] = result;
    frame->resume_depth += type_slot_count(result_type_at(frame));
    frame->pc = after_call(frame);
}

// `oldest` says where the first frame goes, and where it returns to.
static void rebuild(JavaThread *thread, Frame oldest, const RebuiltFrame *frames, unsigned count, Resumption how,
                    Value result) {
    Frame *frame = rebuild_frame(thread, &frames[0], oldest.caller, oldest.locals, oldest.return_pc);
    for (unsigned i = 1; i < count; i++)
        frame =
            rebuild_frame(thread, &frames[i], frame, frame_operands(frame) + frame->resume_depth, after_call(frame));
    if (how == RESUME_AFTER_CALL) complete_call(frame, result);
    frame->flags = FRAME_REBUILT | (how == RESUME_THROWING ? FRAME_UNWINDING : 0);
    thread->top_frame = frame;
}

Frame *interpreter_rebuild(JavaThread *thread, const RebuiltFrame *frames, unsigned count, Resumption how,
                           Value result) {
    Frame *base = thread->top_frame;
    Frame oldest = {.caller = base, .locals = stack_top(thread), .return_pc = &return_to_c};
    rebuild(thread, oldest, frames, count, how, result);
    return base;
}

Value interpreter_resume(JavaThread *thread, Frame *base) { return execute(thread, base, NULL, NULL); }

void interpreter_rebuild_in_place(JavaThread *thread, Frame *replaced, const RebuiltFrame *frames, unsigned count,
                                  Resumption how, Value result) {
    rebuild(thread, *replaced, frames, count, how, result);
}
