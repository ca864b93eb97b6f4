#include "vm/runtime/stack_walk.h"

#include "classloading/cld.h"
#include "classloading/modules.h"
#include "classloading/slot_maps.h"
#include "vm/runtime/frame.h"

StackWalk stack_walk_start(JavaThread *thread) { return (StackWalk){.next = thread->top_frame}; }

bool stack_walk_next(StackWalk *walk, JavaFrame *found) {
    for (;;) {
        if (walk->compiled.sp && compiled_walk_next(&walk->compiled, &found->method, &found->bci)) return true;
        walk->compiled.sp = NULL;
        const Frame *frame = walk->next;
        if (!frame) return false;
        walk->next = frame->caller;
        if (!frame->method) {
            if (frame->anchor) walk->compiled = compiled_walk_start(frame);
        } else if (!(frame->flags & FRAME_REPLACED)) {
            *found = (JavaFrame){frame->method, frame_bci(frame)};
            return true;
        }
    }
}

bool stack_top_is_native(JavaThread *thread) {
    JavaFrame frame;
    StackWalk walk = stack_walk_start(thread);
    return stack_walk_next(&walk, &frame) && method_is_native(frame.method);
}

static void visit_arguments(Frame *frame, RootVisitor *visitor) {
    Value *argument = frame->locals;
    if (!method_is_static(frame->method)) visitor->visit_root(visitor, &argument++->as_root);
    for (DescribedType parameter = {0}; descriptor_next_parameter(frame->method->descriptor->text, &parameter);) {
        if (parameter.basic == TYPE_REFERENCE) visitor->visit_root(visitor, &argument->as_root);
        argument += type_slot_count(parameter.basic);
    }
}

static unsigned return_bci_in(const void *context, unsigned slot) {
    const Frame *frame = context;
    unsigned local_count = frame->method->max_locals;
    return (slot < local_count ? frame->locals[slot] : frame_operands(frame)[slot - local_count]).as_int;
}

// The operands from `end` up have become the callee's locals, and may hold anything by now.
static void visit_slots(Frame *frame, const Value *end, RootVisitor *visitor) {
    SlotMap map = method_slot_map_in_frame(frame->method, frame_bci(frame), return_bci_in, frame);
    unsigned local_count = frame->method->max_locals;
    for (unsigned i = 0; i < local_count; i++)
        if (slot_bit(map.references, i)) visitor->visit_root(visitor, &frame->locals[i].as_root);
    if (frame->flags & FRAME_UNWINDING) return;
    Value *operands = frame_operands(frame);
    for (unsigned i = 0; i < map.stack_depth && &operands[i] < end; i++)
        if (slot_bit(map.references, local_count + i)) visitor->visit_root(visitor, &operands[i].as_root);
}

static void visit_frame(Frame *frame, const Value *end, RootVisitor *visitor) {
    visitor->visit_area(visitor, &frame->method->holder->cld->handles);
    if (frame->flags & FRAME_REPLACED) return;
    if (frame->method->access & ACC_SYNCHRONIZED) visitor->visit_root(visitor, &frame->lock);
    if (method_is_native(frame->method))
        visit_arguments(frame, visitor);
    else
        visit_slots(frame, end, visitor);
}

void stack_visit_roots(JavaThread *thread, RootVisitor *visitor) {
    const Value *end = thread->stack_end;
    for (Frame *frame = thread->top_frame; frame; end = frame->locals, frame = frame->caller) {
        if (frame->method)
            visit_frame(frame, end, visitor);
        else if (frame->anchor)
            compiled_frames_visit_roots(thread, frame, visitor);
    }
}

// Both stacks hold their frames in order, so the root's frame is the last that starts on its side of it.
bool stack_find_frame_holding(JavaThread *thread, const Root *root, JavaFrame *found) {
    bool is_interpreted = (const Value *)root >= thread->stack_base && (const Value *)root < thread->stack_end;
    bool is_compiled = (uintptr_t)root >= thread->native_stack_bottom && (uintptr_t)root < thread->native_stack_top;
    const uintptr_t *best_sp = NULL;
    for (const Frame *frame = thread->top_frame; frame; frame = frame->caller) {
        if (frame->method && is_interpreted && (const Value *)root >= frame->locals) {
            *found = (JavaFrame){frame->method, frame_bci(frame)};
            return true;
        }
        if (frame->method || !frame->anchor || !is_compiled) continue;
        JavaFrame call;
        for (CompiledWalk walk = compiled_walk_start(frame); compiled_walk_next(&walk, &call.method, &call.bci);) {
            if (best_sp && (walk.sp == best_sp || walk.sp > (const uintptr_t *)root)) continue;
            best_sp = walk.sp;
            *found = call;
        }
    }
    return best_sp;
}

void java_frame_print(Text *text, JavaFrame frame) {
    const Class *holder = frame.method->holder;
    const Module *module = class_module(holder);
    const Symbol *file = class_source_file(holder);
    int line = method_line_number(frame.method, frame.bci);
    text_printf(text, "%s.%s(", class_java_name(holder), frame.method->name->text);
    if (module->name)
        text_printf(text, "%s%s%s/", module->name->text, module->version ? "@" : "",
                    module->version ? module->version->text : "");
    text_printf(text, "%s", method_is_native(frame.method) ? "Native Method" : file ? file->text : "Unknown Source");
    if (file && line >= 0) text_printf(text, ":%d", line);
    text_printf(text, ")");
}
