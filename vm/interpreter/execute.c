// A threaded interpreter: each operation is a label, and ends by jumping straight to the next. They are all in one
// function, so that its state stays in registers, and are written in the .inc.h files beside this one.
//
// Invariant: `sp` points past the top operand, and a slot is always written whole. Before anything that can reach a
// safepoint, an operation calls SAVE() and has changed no operand, so the frame matches the slot map of its bci.
#include "vm/interpreter/execute.h"

#include "classloading/versions.h"
#include "vm/interpreter/hotness.h"
#include "vm/interpreter/numbers.h"
#include "vm/interpreter/quicken.h"
#include "vm/interpreter/rare.h"
#include "vm/runtime/classes/loading.h"
#include "vm/runtime/diagnostics_host.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/frames/profile.h"
#include "vm/runtime/host.h"
#include "vm/runtime/hot_code_host.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/options/options.h"
#include "vm/runtime/resolution/resolution.h"
#include "vm/runtime/threads/async_exception.h"
#include "vm/runtime/threads/monitor.h"
#include "vm/runtime/threads/suspension.h"

#include <math.h>

Cell return_to_c = {.operation = {DO_RETURN_TO_C}};

#define NEXT(length) goto *handlers[u16_load_acquire(&(pc += (length))->operation)]
#define SAVE() (frame->pc = pc, thread->top_frame = frame)
#define THROW(call)    \
    do {               \
        SAVE();        \
        call;          \
        goto throwing; \
    } while (0)
// Declares a reference that is not null.
#define NON_NULL(name, value)    \
    Ref name = value_ref(value); \
    if (UNLIKELY(ref_is_null(name))) goto null_pointer

// Counting makes threads share cache lines, so it is left out where no compiler would read the counts.
ALWAYS_INLINE void count_for_compiler(AtomicU32 *count) {
    if (options.use_compiler) u32_store(count, u32_load(count) + 1);
}

ALWAYS_INLINE void profile_class(const Frame *frame, const Cell *pc, Ref object) {
    if (UNLIKELY(u16_load_acquire(&pc->site)))
        profile_record_class(frame->method, u16_load(&pc->site),
                             ref_is_null(object) ? NO_CLASS_ID : object_class_id(object));
}

static void profile_receiver(const Frame *frame, const Cell *pc, Value receiver) {
    if (!ref_is_null(value_ref(receiver))) profile_class(frame, pc, value_ref(receiver));
}

ALWAYS_INLINE bool poll_is_armed(JavaThread *thread) { return mutator_poll_is_armed(thread_mutator(thread)); }

// NULL if the class does not implement the interface, or has no method to select.
ALWAYS_INLINE Method *itable_lookup(const Class *class, const Method *resolved) {
    const ItableRow *row = class_itable_row(class, resolved->holder);
    return row ? row->methods[resolved->table_index] : NULL;
}

// Leaves `pc` for SAVE() to set, and the locals past the arguments as they are: no slot map names them yet.
ALWAYS_INLINE Frame *frame_open(Frame *frame, Frame *caller, Method *method, Value *locals, Cell *return_pc) {
    frame->caller = caller;
    frame->method = method;
    frame->locals = locals;
    frame->return_pc = return_pc;
    frame->flags = frame->resume_depth = frame->loop_count = 0;
    return frame;
}

// May throw. An object becomes finalizable when Object's constructor runs on it, by whatever route (JLS 12.6.1).
static void note_watched_entry(JavaThread *thread, const Frame *frame) {
    Ref receiver = value_ref(frame->locals[0]);
    if (frame->method->intrinsic == INTRINSIC_CLOSE_CLASS_PATH)
        diagnostics_host_class_path_closes(receiver);
    else if (object_class(receiver)->has_finalizer)
        object_register_finalizer(thread, receiver);
}

static void frame_lock(JavaThread *thread, Frame *frame) {
    Ref object = method_is_static(frame->method) ? class_mirror(frame->method->holder) : value_ref(frame->locals[0]);
    frame->lock = root_of(object);
    (method_is_native(frame->method) ? monitor_enter : monitor_enter_for_bytecode)(thread, object);
}

// False if the method has given up its own lock. Any pending exception is then replaced.
static bool frame_unlock(JavaThread *thread, Frame *frame) {
    if (monitor_try_exit(thread, root_get(frame->lock))) return true;
    frame->flags |= FRAME_UNWINDING;
    set_exception(thread, NULL_REF);
    throw_illegal_monitor_state(thread);
    return false;
}

static Value call_native(JavaThread *thread, Frame *caller, Method *method, Value *arguments) {
    Frame *frame = frame_open((Frame *)(arguments + method->argument_slots), caller, method, arguments, NULL);
    thread->top_frame = frame;
    if (LIKELY(!(method->access & ACC_SYNCHRONIZED))) return host_call_native(thread, method, arguments);
    frame_lock(thread, frame);
    Value result = host_call_native(thread, method, arguments);
    frame_unlock(thread, frame);
    return result;
}

static void throw_naming_method(JavaThread *thread, const char *error, const Method *method) {
    SCOPED_TEXT(name);
    method_print(&name, method);
    throw_new(thread, error, "'%s'", text_chars(&name));
}

// The table has no method: nearly always an error, which says what the instruction named. Only throwing is a safepoint.
static Method *select_without_table(JavaThread *thread, const Frame *frame, const Class *receiver) {
    LinkedCall call;
    unsigned bci = frame_bci(frame);
    if (!resolve_call_at(thread, frame->method, bci, &call)) return NULL;
    return select_method(thread, receiver, call.method, frame->method->code[bci]);
}

ALWAYS_INLINE Value narrow(Value value, BasicType type) {
    switch (type) {
    case TYPE_BOOLEAN: return int_value(value.as_int & 1);
    case TYPE_BYTE: return int_value((int8_t)value.as_int);
    case TYPE_CHAR: return int_value((uint16_t)value.as_int);
    case TYPE_SHORT: return int_value((int16_t)value.as_int);
    default: return value;
    }
}

static void store_field(Ref object, const Field *field, Value value) {
    value_store(ref_data(object, field->offset), field->type, value);
    if (field->access & ACC_VOLATILE) fence_full();
}

// Returns the default, which is first, if no case has the key.
ALWAYS_INLINE SwitchCase *search_cases(SwitchCase *cases, int32_t count, int32_t key) {
    for (int32_t low = 1, high = count; low <= high;) {
        int32_t middle = (low + high) / 2;
        if (cases[middle].key == key) return &cases[middle];
        if (cases[middle].key < key)
            low = middle + 1;
        else
            high = middle - 1;
    }
    return cases;
}

// NOLINTNEXTLINE(readability-function-size,readability-function-cognitive-complexity): see the top of the file.
Value execute(JavaThread *thread, Frame *base, Method *callee, Value *arguments) {
    static const void *const handlers[OPERATION_COUNT] = {
#define X(name) [DO_##name] = &&do_##name,
        EACH_OPERATION(X)
#undef X
#define X(first, second) [DO_##first##_THEN_##second] = &&do_##first##_THEN_##second,
            EACH_FUSED_PAIR(X)
#undef X
    };
    Frame *frame = base;
    Cell *pc = NULL;
    Value *sp = NULL, *locals = NULL;
    Cell *return_pc = &return_to_c; // With `callee` and `arguments`: the call that is being made.
    Value result;

    if (callee) goto interpret_callee;
resume:
    frame = thread->top_frame;
    frame->flags &= ~FRAME_REBUILT;
    if (frame->flags & FRAME_UNWINDING) goto throwing;
    pc = frame->pc;
    locals = frame->locals;
    sp = frame_operands(frame) + frame->resume_depth;
    NEXT(0);

do_QUICKEN : {
    SAVE();
    Operation operation = quicken(thread, frame->method, pc);
    if (UNLIKELY(operation == DO_QUICKEN)) goto throwing;
    goto *handlers[operation];
}

#include "vm/interpreter/arithmetic.inc.h"
#include "vm/interpreter/calls.inc.h"
#include "vm/interpreter/control.inc.h"
#include "vm/interpreter/objects.inc.h"
#include "vm/interpreter/slots.inc.h"
#include "vm/runtime/library/intrinsics.h"
}
