// The chain of frames on a thread's own stack, which grows upwards:
//
//     ... | locals | Frame | operands ... arguments |
//                                       | locals         | Frame | operands ...      (the callee)
//
// Invariant: whenever the thread can reach a safepoint, JavaThread.top_frame is its newest frame, and each frame's
// slots hold what the slot map says they do before the instruction at `pc`, up to where the next frame's locals start.
#pragma once

#include "vm/runtime/frames/prepared.h"
#include "vm/runtime/threads/stacks.h"
#include "vm/runtime/threads/thread.h"

enum {
    FRAME_UNWINDING = 1, // An exception has made its operands void.
    FRAME_REPLACED = 2,  // Compiled code has taken over its locals and its lock: walks and the collector skip it.
    FRAME_REBUILT = 4,   // Deoptimization has made it, and the interpreter has yet to go on from it.
};

struct Frame {
    Frame *caller;
    Method
        *method; // NULL if the frame stands for a run of compiled frames. A native method's locals are its arguments.
    Value *locals;
    union {
        Cell *pc;
        uintptr_t *anchor; // Of a run: where it last left compiled code. vm/compiler/ gives it its meaning.
    };
    Cell *return_pc; // Where the interpreter goes on when the method returns.
    Root lock;       // Set only if the method is synchronized.
    uint16_t flags;
    uint16_t resume_depth; // The operands that it has, when it has just been rebuilt.
    uint32_t loop_count;   // Back edges that this call has taken.
};

// One call, however it is run.
typedef struct {
    Method *method;
    int bci; // 0 in a native method.
} JavaFrame;

enum {
    FRAME_SLOTS = sizeof(Frame) / sizeof(Value),
    APPENDIX_SLOTS = 1, // A linked call site may push one argument more than max_stack allows for.
};

static inline Value *frame_operands(const Frame *frame) { return (Value *)(frame + 1); }
static inline int frame_bci(const Frame *frame) {
    return method_is_native(frame->method) ? 0 : (int)(frame->pc - method_cells(frame->method));
}

// The first slot that no frame uses.
static inline Value *stack_top(const JavaThread *thread) {
    const Frame *top = thread->top_frame;
    if (!top) return thread->stack_base;
    return frame_operands(top) + (top->method ? top->method->max_stack + APPENDIX_SLOTS : 0);
}

// If so, there is room for a Frame and for any arguments.
static inline bool stacks_are_within(const JavaThread *thread, uintptr_t native_limit) {
    return LIKELY((uintptr_t)__builtin_frame_address(0) >= native_limit && stack_top(thread) <= thread->stack_limit);
}
// Whether Java code may be entered from here,
static inline bool stacks_have_room(JavaThread *thread) {
    return stacks_are_within(thread, thread->native_stack_limit) || stacks_find_room(thread);
}
// and whether it may be compiled code. Deoptimization cannot be refused, and takes from both stacks.
static inline bool stacks_have_room_for_compiled(const JavaThread *thread) {
    return stacks_are_within(thread, thread->compiled_stack_limit);
}

// Opens a run of compiled frames, with a NULL anchor. Needs no check: the way here has made one, and left a reserve.
static inline Frame *frame_push_run(JavaThread *thread, Value *first_free) {
    Frame *run = (Frame *)first_free;
    *run = (Frame){.caller = thread->top_frame, .locals = first_free};
    return thread->top_frame = run;
}
static inline void frame_pop(JavaThread *thread) { thread->top_frame = thread->top_frame->caller; }
