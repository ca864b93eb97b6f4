#include "vm/runtime/frames/stack_walk.h"

#include "classloading/cld.h"
#include "classloading/modules.h"
#include "classloading/verify/slot_maps.h"
#include "vm/runtime/continuations/continuation.h"
#include "vm/runtime/frames/frame.h"
#include "vm/runtime/library/known.h"

#include <string.h>

StackWalk stack_walk_start(JavaThread *thread) {
    return (StackWalk){.next = thread->top_frame, .mount = thread->mount, .last_mount = virtual_thread_mount(thread)};
}

StackWalk stack_walk_start_on_carrier(JavaThread *thread) {
    const Mount *mount = virtual_thread_mount(thread);
    return mount ? (StackWalk){.next = mount->entry->caller, .last = mount->entry, .mount = mount->outer}
                 : stack_walk_start(thread);
}

StackWalk stack_walk_start_unmounted(Handle continuation) {
    return (StackWalk){.saved = saved_walk_start(continuation)};
}

// The frames that it has not yet restored stand in the place of its entry.
static void pass_entry(StackWalk *walk) {
    walk->saved = saved_walk_start(mount_continuation(walk->mount));
    if (walk->mount == walk->last_mount) walk->next = NULL;
    walk->mount = walk->mount->outer;
}

bool stack_walk_next(StackWalk *walk, JavaFrame *found) {
    for (;;) {
        const uintptr_t *sp = walk->compiled.sp;
        if (sp && compiler_host_walk_next(&walk->compiled, &found->method, &found->bci)) {
            walk->inlining_depth = sp == walk->compiled.sp ? walk->inlining_depth + 1 : 0;
            return true;
        }
        walk->compiled.sp = NULL;
        if (UNLIKELY(walk->saved.continuation.root) && saved_walk_next(&walk->saved, found)) return true;
        Frame *frame = walk->next;
        if (!frame) return false;
        walk->last_end = walk->last ? walk->last->locals : NULL;
        walk->last = frame;
        walk->inlining_depth = -1;
        walk->next = frame->caller;
        if (walk->mount && frame == walk->mount->entry) {
            pass_entry(walk);
        } else if (!frame->method) {
            if (frame->anchor) walk->compiled = compiler_host_walk_start(frame);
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

SlotMap frame_slot_map(const Frame *frame, const Value *end) {
    SlotMap map = method_slot_map_in_frame(frame->method, frame_bci(frame), return_bci_in, frame);
    if (end) map.stack_depth = MIN(map.stack_depth, end - frame_operands(frame));
    if (frame->flags & FRAME_UNWINDING) map.stack_depth = 0;
    return map;
}

bool stack_walk_is_in_compiled(const StackWalk *walk) {
    return walk->saved.continuation.root ? walk->saved.frame.kind == SAVED_COMPILED : !walk->last->method;
}

SlotMap stack_walk_read_slots(const StackWalk *walk, JavaFrame call, Value *slots) {
    if (walk->saved.continuation.root) return saved_walk_read_slots(&walk->saved, call, slots);
    Frame *frame = walk->last;
    if (!frame->method) {
        unsigned stack_depth = 0;
        compiler_host_read_slots(walk->compiled.sp, walk->inlining_depth, slots, &stack_depth);
        SlotMap map = method_slot_map(call.method, call.bci);
        map.stack_depth = (uint16_t)stack_depth;
        return map;
    }
    SlotMap map = frame_slot_map(frame, walk->last_end);
    memcpy(slots, frame->locals, call.method->max_locals * sizeof(Value));
    memcpy(slots + call.method->max_locals, frame_operands(frame), map.stack_depth * sizeof(Value));
    return map;
}

Ref stack_walk_read_local(const StackWalk *walk, JavaFrame call, unsigned index) {
    Value slots[call.method->max_locals + call.method->max_stack];
    return slot_bit(stack_walk_read_slots(walk, call, slots).references, index) ? value_ref(slots[index]) : NULL_REF;
}

static void visit_frame(Frame *frame, const Value *end, RootVisitor *visitor) {
    visitor->visit_area(visitor, &method_source(frame->method)->cld->handles);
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
            compiler_host_visit_roots(thread, frame, visitor);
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
        for (CompiledWalk walk = compiler_host_walk_start(frame);
             compiler_host_walk_next(&walk, &call.method, &call.bci);) {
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
    const Symbol *file = class_source_file(method_source(frame.method));
    int line = method_line_number(frame.method, frame.bci);
    text_printf(text, "%s.%s(", class_java_name(holder), frame.method->name->text);
    if (module->name)
        text_printf(text, "%s%s%s/", module->name->text, module->version ? "@" : "",
                    module->version ? module->version->text : "");
    text_printf(text, "%s", method_is_native(frame.method) ? "Native Method" : file ? file->text : "Unknown Source");
    if (file && line >= 0) text_printf(text, ":%d", line);
    text_printf(text, ")");
}

bool method_only_passes_call_on(const Method *method) {
    return method->traits & TRAIT_LAMBDA_FORM ||
           (method->holder == known.Method && method->name == known.Method_invoke->name) ||
           (known.MethodAccessorImpl && class_is_subtype(method->holder, known.MethodAccessorImpl));
}
