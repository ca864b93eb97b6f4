#include "vm/compiler/runtime/deoptimization.h"

#include "codecache/sweeper.h"
#include "vm/compiler/runtime/frames.h"
#include "vm/compiler/runtime/report.h"
#include "vm/compiler/runtime/traps.h"
#include "vm/runtime/compiler_host.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/interpreter_host.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/threads/monitor.h"

typedef struct {
    JavaThread *thread;
    uintptr_t *sp;
    NMethod *nmethod;
    Arena arena;
    SiteState state;
    Handle *objects; // The virtual ones, once they are made.
    bool heap_is_full, lacks_objects;
    Resumption how;
    Value result;
} Deoptimization;

static Value value_at(const Deoptimization *frame, Location location) {
    switch (location.kind) {
    case LOCATION_NONE: break;
    case LOCATION_FRAME: return (Value){.bits = frame->sp[location.value]};
    case LOCATION_NUMBER: return long_value(location.value);
    case LOCATION_OOP: return ref_value(gc_load(nmethod_oop(frame->nmethod, (size_t)location.value)));
    case LOCATION_VIRTUAL: return handle_value(frame->objects[location.value]);
    }
    return NO_VALUE;
}

static Ref try_allocate(JavaThread *thread, const VirtualObject *object) {
    if (class_is_array(object->class)) return gc_allocate_array(&thread->gc, object->class->id, object->array_length);
    return gc_allocate(&thread->gc, object->class->id, object->class->instance_bytes);
}

static size_t size_bytes_of(const VirtualObject *object) {
    if (!class_is_array(object->class)) return object->class->instance_bytes;
    return array_size_bytes(gc_shapes[object->class->id].element_shift, (size_t)object->array_length);
}

// Null only if the collector's own reserve is used up too.
static Ref allocate(Deoptimization *frame, const VirtualObject *object) {
    Ref made = frame->heap_is_full ? NULL_REF : try_allocate(frame->thread, object);
    if (!ref_is_null(made)) return made;
    frame->heap_is_full = true;
    return gc_try_borrow_buffer(&frame->thread->gc, size_bytes_of(object)) ? try_allocate(frame->thread, object)
                                                                           : NULL_REF;
}

// This reaches safepoints, at which the compiled frame is still walked.
static void materialize_objects(Deoptimization *frame) {
    const SiteState *state = &frame->state;
    frame->objects = ARENA_NEW_ARRAY(&frame->arena, Handle, state->object_count);
    for (size_t i = 0; i < state->object_count; i++) {
        frame->objects[i] = handle_new(frame->thread, allocate(frame, &state->objects[i]));
        if (handle_is_null(frame->objects[i])) frame->lacks_objects = true;
    }
    for (size_t i = 0; i < state->object_count; i++) {
        if (handle_is_null(frame->objects[i])) continue;
        const VirtualField *fields = state->objects[i].fields;
        for (const VirtualField *field = fields; field < fields + state->objects[i].field_count; field++)
            value_store(ref_data(deref(frame->objects[i]), field->offset), field->type,
                        value_at(frame, field->location));
    }
}

static void materialize_keeping_result(Deoptimization *frame, const Site *site) {
    bool is_reference = frame->how == RESUME_AFTER_CALL && site->result_type == TYPE_REFERENCE;
    Handle result = handle_new(frame->thread, is_reference ? value_ref(frame->result) : NULL_REF);
    materialize_objects(frame);
    if (is_reference) frame->result = handle_value(result);
}

static const RebuiltFrame *rebuild_frames(Deoptimization *frame) {
    size_t count = frame->state.scope_count;
    RebuiltFrame *rebuilt = ARENA_NEW_ARRAY(&frame->arena, RebuiltFrame, count);
    for (size_t i = 0; i < count; i++) {
        const Scope *scope = &frame->state.scopes[count - 1 - i];
        size_t slot_count = (size_t)scope->method->max_locals + scope->stack_depth;
        Value *slots = ARENA_NEW_ARRAY(&frame->arena, Value, slot_count);
        for (size_t slot = 0; slot < slot_count; slot++) slots[slot] = value_at(frame, scope->slots[slot]);
        rebuilt[i] = (RebuiltFrame){
            scope->method, scope->bci, slots, scope->stack_depth, value_at(frame, scope->lock).as_root, 0};
    }
    return rebuilt;
}

static const RebuiltFrame *read_frame(Deoptimization *frame) {
    Site site = site_at(frame->nmethod, frame_pc(frame->sp));
    report_deoptimization(frame->nmethod, &site);
    if (site.kind == SITE_TRAP) trap_react(frame->nmethod, site.trap, trap_record(site.trap));
    if (site.kind == SITE_CALL) frame->how = has_exception(frame->thread) ? RESUME_THROWING : RESUME_AFTER_CALL;
    frame->state = site_read_state(&site, &frame->arena);

    HANDLE_SCOPE(frame->thread);
    materialize_keeping_result(frame, &site);
    if (frame->lacks_objects) { // The `new` fails late. The handlers still run, and find null in the object's place.
        take_exception(frame->thread);
        throw_out_of_memory(frame->thread, OUT_OF_HEAP);
        frame->how = RESUME_THROWING;
    }
    return rebuild_frames(frame);
}

FrameOutcome deoptimize_top_frame(JavaThread *thread) {
    Frame *run = thread->top_frame;
    Deoptimization frame = {.thread = thread, .sp = run->anchor, .how = RESUME_AT_INSTRUCTION};
    frame.nmethod = frame_nmethod(frame.sp);
    frame.result.bits = frame.sp[saved_register_word(RAX)];
    const RebuiltFrame *rebuilt = read_frame(&frame);

    FrameOutcome outcome = {.caller_sp = frame_caller(frame.sp, frame.nmethod)};
    run->anchor = outcome.caller_sp;
    if (nmethod_is_invalid(frame.nmethod)) sweeper_note_frame_left();
    unsigned count = frame.state.scope_count;
    Frame *base = NULL;
    // An OSR frame that a continuation has restored replaces no frame any more.
    if (frame.nmethod->details->osr_bci != NO_OSR_BCI && run->caller->flags & FRAME_REPLACED)
        interpreter_rebuild_in_place(thread, run->caller, rebuilt, count, frame.how, frame.result);
    else
        base = interpreter_rebuild(thread, rebuilt, count, frame.how, frame.result);
    arena_free(&frame.arena);
    if (base) outcome.result = interpreter_resume(thread, base);
    return outcome;
}

void compiler_host_read_slots(uintptr_t *sp, unsigned inlining_depth, Value *slots, unsigned *stack_depth) {
    Deoptimization frame = {.sp = sp, .nmethod = frame_nmethod(sp)};
    Site site = site_at(frame.nmethod, frame_pc(sp));
    const Scope *scope = &site_read_state(&site, &frame.arena).scopes[inlining_depth];
    *stack_depth = scope->stack_depth;
    for (size_t i = 0; i < (size_t)scope->method->max_locals + scope->stack_depth; i++)
        slots[i] = scope->slots[i].kind == LOCATION_VIRTUAL ? NO_VALUE : value_at(&frame, scope->slots[i]);
    arena_free(&frame.arena);
}
