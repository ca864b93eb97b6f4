// The Java calls of a thread, newest first, whether interpreted, compiled, inlined or native.
//
// Invariant: the thread is the caller, or is stopped. A walk holds no reference, so one over the caller's own stack
// may last across safepoints and deeper calls.
#pragma once

#include "classloading/parts/member.h"
#include "classloading/verify/slot_maps.h"
#include "vm/runtime/compiler_host.h"
#include "vm/runtime/continuations/saved_stack.h"
#include "vm/runtime/threads/thread.h"

typedef struct {
    Frame *next;
    CompiledWalk compiled;
    Frame *last;             // What the last call that was found is in.
    const Value *last_end;   // Where its callee's locals start.
    unsigned inlining_depth; // If that is a run.
    const Mount *mount;      // The next continuation whose entry the walk will reach,
    const Mount *last_mount; // and the one at which it ends, or NULL.
    SavedWalk saved;
} StackWalk;

StackWalk stack_walk_start(JavaThread *thread); // Of the virtual thread that it carries, if there is one.
StackWalk stack_walk_start_on_carrier(JavaThread *thread);
StackWalk stack_walk_start_unmounted(Handle continuation);
bool stack_walk_next(StackWalk *walk, JavaFrame *frame);
// The slots of the last call that was found, which is not native: room for max_locals + max_stack is needed. Returns
// which are references, and how many are operands. Reaches no safepoint.
SlotMap stack_walk_read_slots(const StackWalk *walk, JavaFrame call, Value *slots);
// One local of that call, which is a reference. Null if it is dead.
Ref stack_walk_read_local(const StackWalk *walk, JavaFrame call, unsigned index);
bool stack_walk_is_in_compiled(const StackWalk *walk);
// Of an interpreted frame whose callee's locals start at `end`. That is NULL if it has no callee.
SlotMap frame_slot_map(const Frame *frame, const Value *end);
bool stack_top_is_native(JavaThread *thread);

// Visits the references in the thread's frames, and the CLD of each frame's method.
void stack_visit_roots(JavaThread *thread, RootVisitor *visitor);
// The call whose frame has this root in it; of inlined calls, the innermost. False if it is in none.
bool stack_find_frame_holding(JavaThread *thread, const Root *root, JavaFrame *found);

// As a stack trace shows it: "p.C.f(module@1/C.java:12)".
void java_frame_print(Text *text, JavaFrame frame);

bool method_only_passes_call_on(const Method *method); // Reflection and method handles act for their caller.
