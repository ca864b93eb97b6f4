#include "vm/compiler/runtime/deoptimization.h"

#include "codecache/sweeper.h"
#include "vm/compiler/runtime/frames.h"
#include "vm/compiler/runtime/report.h"
#include "vm/compiler/runtime/traps.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/frame_locks.h"
#include "vm/runtime/interpreter_host.h"
#include "vm/runtime/monitor.h"
#include "vm/runtime/object.h"

typedef struct {
    JavaThread *thread;
    uintptr_t *sp;
    NMethod *nmethod;
    Arena arena;
    SiteState state;
    Handle *objects; // The virtual ones, once they are made.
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

// The program has made this object already, as far as it knows. So it may have the reserve that the collector lends
// once a request has failed.
static Ref allocate(JavaThread *thread, const VirtualObject *object) {
    Ref made = try_allocate(thread, object);
    return ref_is_null(made) ? try_allocate(thread, object) : made;
}

// This reaches safepoints, at which the compiled frame is still walked. False if the heap is full.
static bool materialize_objects(Deoptimization *frame) {
    const SiteState *state = &frame->state;
    frame->objects = ARENA_NEW_ARRAY(&frame->arena, Handle, state->object_count);
    for (size_t i = 0; i < state->object_count; i++) {
        frame->objects[i] = handle_new(frame->thread, allocate(frame->thread, &state->objects[i]));
        if (handle_is_null(frame->objects[i])) return false;
    }
    for (size_t i = 0; i < state->object_count; i++) {
        const VirtualField *fields = state->objects[i].fields;
        for (const VirtualField *field = fields; field < fields + state->objects[i].field_count; field++)
            value_store(ref_data(deref(frame->objects[i]), field->offset), field->type,
                        value_at(frame, field->location));
    }
    return true;
}

static bool materialize_keeping_result(Deoptimization *frame, const Site *site) {
    bool is_reference = frame->how == RESUME_AFTER_CALL && site->result_type == TYPE_REFERENCE;
    Handle result = handle_new(frame->thread, is_reference ? value_ref(frame->result) : NULL_REF);
    bool is_done = materialize_objects(frame);
    if (is_reference) frame->result = handle_value(result);
    return is_done;
}

static const RebuiltFrame *rebuild_frames(Deoptimization *frame) {
    size_t count = frame->state.scope_count;
    RebuiltFrame *rebuilt = ARENA_NEW_ARRAY(&frame->arena, RebuiltFrame, count);
    for (size_t i = 0; i < count; i++) {
        const Scope *scope = &frame->state.scopes[count - 1 - i];
        size_t slot_count = (size_t)scope->method->max_locals + scope->stack_depth;
        Value *slots = ARENA_NEW_ARRAY(&frame->arena, Value, slot_count);
        for (size_t slot = 0; slot < slot_count; slot++) slots[slot] = value_at(frame, scope->slots[slot]);
        rebuilt[i] =
            (RebuiltFrame){scope->method, scope->bci, slots, scope->stack_depth, value_at(frame, scope->lock).as_root};
    }
    return rebuilt;
}

// Objects that the program already counts on cannot be made. Its handlers would need them, so the frames are dropped,
// and only their locks are seen to.
static void abandon_frames(Deoptimization *frame) {
    JavaThread *thread = frame->thread;
    size_t lock_count = 0;
    for (size_t i = 0; i < frame->state.scope_count; i++)
        lock_count += locks_taken_at(frame->state.scopes[i].method, frame->state.scopes[i].bci);
    for (; lock_count && thread->locks_top > thread->locks_base; lock_count--)
        if (!monitor_try_exit(thread, root_get(thread->locks_top[-1].object))) break;
    take_exception(thread);
    throw_out_of_memory(thread, OUT_OF_HEAP);
}

// NULL with an exception pending if the frames are abandoned.
static const RebuiltFrame *read_frame(Deoptimization *frame) {
    Site site = site_at(frame->nmethod, frame_pc(frame->sp));
    report_deoptimization(frame->nmethod, &site);
    if (site.kind == SITE_TRAP) trap_react(frame->nmethod, site.trap.reason, trap_record(site.trap));
    if (site.kind == SITE_CALL) frame->how = has_exception(frame->thread) ? RESUME_THROWING : RESUME_AFTER_CALL;
    frame->state = site_read_state(&site, &frame->arena);

    HANDLE_SCOPE(frame->thread);
    if (materialize_keeping_result(frame, &site)) return rebuild_frames(frame);
    abandon_frames(frame);
    return NULL;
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
    if (rebuilt && frame.nmethod->details->osr_bci != NO_OSR_BCI)
        interpreter_rebuild_in_place(thread, run->caller, rebuilt, count, frame.how, frame.result);
    else if (rebuilt)
        outcome.result = interpreter_resume(thread, rebuilt, count, frame.how, frame.result);
    arena_free(&frame.arena);
    return outcome;
}
