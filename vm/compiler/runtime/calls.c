#include "vm/compiler/runtime/calls.h"

#include "classloading/versions.h"
#include "codecache/entry_barrier.h"
#include "codecache/eviction.h"
#include "gc/safeguards.h"
#include "support/probe.h"
#include "vm/compiler/runtime/frames.h"
#include "vm/runtime/compiler_host.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/host.h"
#include "vm/runtime/hot_code_host.h"
#include "vm/runtime/interpreter_host.h"
#include "vm/runtime/options/options.h"
#include "vm/runtime/resolution/resolution.h"
#include "vm/runtime/threads/async_exception.h"
#include "vm/runtime/threads/suspension.h"

typedef Value EnterFunction(JavaThread *thread, Method *method, const Value *arguments, unsigned slot_count,
                            const void *target);

static Value enter(JavaThread *thread, Method *method, const Value *arguments, unsigned slot_count,
                   const void *target) {
    note_safepoint_chance();
    return ((EnterFunction *)stub_addresses[STUB_FROM_INTERPRETER])(thread, method, arguments, slot_count, target);
}

// With the barrier off, the thread is let in as if the nmethod had been healed.
static bool pass_entry_barrier(NMethod *nmethod) {
    if (!safeguard_is_off_for(SAFEGUARD_ENTRY_BARRIER, nmethod->details->method->holder->id))
        return nmethod_heal_early(nmethod, "entry");
    uint32_t guard = u32_load(&nmethod->guard);
    return guard != GUARD_INVALID && u32_cas_acq_rel(&nmethod->guard, guard, entry_key()) != GUARD_INVALID;
}

Value compiler_host_call(JavaThread *thread, Method *method, const Value *arguments) {
    // Arguments on an interpreted caller's stack are the callee's now, as its locals would be: the caller holds none.
    bool is_on_stack = arguments >= thread->stack_base && arguments < thread->stack_end;
    Frame *run = frame_push_run(thread, is_on_stack ? (Value *)arguments + method->argument_slots : stack_top(thread));
    if (is_on_stack) run->locals = (Value *)arguments;
    Value result = enter(thread, method, arguments, method->argument_slots, pointer_load_acquire(&method->entry));
    run->anchor = NULL;
    // Throwing can reach a safepoint. The collector has not been updating the arguments, so it must not see them again:
    // throw before the frame that covers them is popped.
    if (async_exception_try_throw(thread)) result = NO_VALUE;
    frame_pop(thread);
    return result;
}

bool hot_code_host_try_osr(JavaThread *thread, Frame *frame, int bci, Value *result) {
    NMethod *nmethod = nmethod_find_osr(frame->method, bci);
    if (!nmethod || !stacks_have_room_for_compiled(thread) || !pass_entry_barrier(nmethod)) return false;
    nmethod_note_use(nmethod);
    Value arguments[] = {{.bits = (uintptr_t)frame->locals}, {.as_root = frame->lock}};
    frame->flags |= FRAME_REPLACED;
    frame_push_run(thread, frame_operands(frame));
    *result = enter(thread, frame->method, arguments, COUNT_OF(arguments), nmethod->details->code);
    if (!thread->top_frame->method) frame_pop(thread); // Else deoptimization has put frames in the run's place.
    return true;
}

static Value *argument_at(JavaThread *thread, Value *registers, unsigned slot) {
    if (slot < REGISTER_ARGUMENT_COUNT) return &registers[slot];
    return (Value *)&calling_frame(thread)[outgoing_argument_word(slot)];
}

Value call_argument(JavaThread *thread, const Value *registers, unsigned slot) {
    return *argument_at(thread, (Value *)registers, slot);
}

static size_t gathered_count(const Method *method) {
    return method->argument_slots > REGISTER_ARGUMENT_COUNT ? method->argument_slots : 1;
}

// The arguments as one array: `registers` itself if they all fit, else a copy in `gathered`.
static const Value *gather(JavaThread *thread, Value *registers, const Method *method, Value *gathered) {
    if (LIKELY(method->argument_slots <= REGISTER_ARGUMENT_COUNT)) return registers;
    for (unsigned slot = 0; slot < method->argument_slots; slot++)
        gathered[slot] = call_argument(thread, registers, slot);
    return gathered;
}

Value call_interpreted(JavaThread *thread, Value *registers, Method *method) {
    frame_stress_caller(thread);
    Value gathered[gathered_count(method)];
    return interpreter_call(thread, method, gather(thread, registers, method, gathered));
}

// As the interpreter would, but without the cost of starting it.
Value call_native_method(JavaThread *thread, Value *registers, Method *method) {
    if (UNLIKELY(!stacks_have_room_for_compiled(thread) || options.stress_deoptimization))
        return call_interpreted(thread, registers, method);
    note_safepoint_chance();
    Frame *run = thread->top_frame;
    Value *locals = frame_operands(run);
    for (unsigned slot = 0; slot < method->argument_slots; slot++) locals[slot] = *argument_at(thread, registers, slot);
    Frame *frame = (Frame *)(locals + method->argument_slots);
    *frame = (Frame){.caller = run, .method = method, .locals = locals};
    thread->top_frame = frame;
    Value result = host_call_native(thread, method, locals);
    thread->top_frame = run;
    return result;
}

// The target takes the same arguments, but for a last one that it ignores.
Method *call_after_stand_in(JavaThread *thread, Value *registers, const Method *stand_in) {
    Value gathered[gathered_count(stand_in)];
    return stand_in_target(thread, stand_in, gather(thread, registers, stand_in, gathered));
}

// The callee has no frame yet, so handles hold its class and its arguments.
static void poll_before_call(JavaThread *thread, Value *registers, Method *method) {
    uint8_t reference_slots[UINT8_MAX];
    unsigned count = 0, slot = 0;
    if (!method_is_static(method)) reference_slots[count++] = slot++;
    for (DescribedType parameter = {0}; descriptor_next_parameter(method->descriptor->text, &parameter);) {
        if (parameter.basic == TYPE_REFERENCE) reference_slots[count++] = (uint8_t)slot;
        slot += type_slot_count(parameter.basic);
    }

    HANDLE_SCOPE(thread);
    Handle handles[UINT8_MAX];
    handle_new(thread, class_mirror(method_source(method)));
    for (unsigned i = 0; i < count; i++)
        handles[i] = handle_new(thread, value_ref(*argument_at(thread, registers, reference_slots[i])));
    thread_poll_in_java(thread);
    for (unsigned i = 0; i < count; i++) *argument_at(thread, registers, reference_slots[i]) = handle_value(handles[i]);
}

Method *call_after_entry_checks(JavaThread *thread, Value *registers, NMethod *nmethod) {
    Method *method = nmethod->details->method;
    PROBE(race);
    pass_entry_barrier(nmethod); // If it refuses, the method's entry leads elsewhere.
    if (u32_load(&thread_mutator(thread)->poll)) poll_before_call(thread, registers, method);
    return async_exception_try_throw(thread) ? NULL : method;
}

Method *call_after_idling(JavaThread *thread, Value *registers, Method *method) {
    NMethod *nmethod = pointer_load_acquire(&method->nmethod);
    if (nmethod) nmethod_note_use_slow(nmethod);
    return method;
}

Method *call_after_replacement(JavaThread *thread, Value *registers, Method *method) { return method_newest(method); }

Method *call_after_selection(JavaThread *thread, Value *registers, Method *resolved) {
    return select_method(thread, object_class(value_ref(registers[0])), resolved, OP_INVOKEVIRTUAL);
}

Method *call_after_cache_miss(JavaThread *thread, Value *registers, const CacheRecord *record) {
    InlineCache *cache = record->cache;
    Class *receiver = object_class(value_ref(registers[0]));
    if (record->interface && !class_is_subtype(receiver, record->interface)) {
        throw_bad_receiver(thread, OP_INVOKEINTERFACE, receiver, record->interface);
        return NULL;
    }
    Method *target = select_method(thread, receiver, cache->clean.method,
                                   cache->is_through_interface ? OP_INVOKEINTERFACE : OP_INVOKEVIRTUAL);
    if (target) inline_cache_update(cache, receiver, target);
    return target;
}
