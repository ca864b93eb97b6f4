// What vm/runtime/ needs from vm/compiler/. Bound at link time.
//
// Invariant: compiled frames lie on the native stack. Each unbroken run of them stands in the thread's chain of frames
// as one Frame with no method, which holds the anchor from which the run is walked.
#pragma once

#include "classloading/class.h"
#include "codecache/draft.h"
#include "gc/host.h"
#include "vm/runtime/threads/thread.h"

#include <signal.h>

// Makes the code cache and the stubs, before any class is loaded; and starts the compiler's thread, after the boot.
const char *compiler_host_initialize(void); // Returns NULL, or why it cannot.
void compiler_host_start(void);

// Calls method->entry, if stacks_have_room_for_compiled(). `arguments` are laid out as locals are; they are copied
// before any safepoint. May throw.
Value compiler_host_call(JavaThread *thread, Method *method, const Value *arguments);

typedef struct {
    uintptr_t *sp; // NULL when there are no more.
    const void *scope;
} CompiledWalk;

CompiledWalk compiler_host_walk_start(const Frame *run);
bool compiler_host_walk_next(CompiledWalk *walk, Method **method, int *bci);
// The locals and then the operands of one call in a compiled frame, of which the innermost has depth 0. What is dead,
// or was optimized away, is zero.
void compiler_host_read_slots(uintptr_t *sp, unsigned inlining_depth, Value *slots, unsigned *stack_depth);
// Also heals the nmethods of the run, and deoptimizes the frames of those that are dying.
void compiler_host_visit_roots(JavaThread *thread, Frame *run, RootVisitor *visitor);

// For continuations: see saved_stack.h. Adds a record for each frame of the run. False if the heap has no room.
bool compiler_host_try_save_run(JavaThread *thread, const Frame *run);
// The calls of a saved frame, innermost first. `scope` starts as NULL.
bool compiler_host_next_call_at(const void *pc, const void **scope, Method **method, int *bci);
void compiler_host_note_restored(const void *pc); // Before its record lets go of anything.
// Puts the frame back on the stack, and runs it to its end, as if its call had returned `result` or thrown.
Value compiler_host_resume(JavaThread *thread, uintptr_t *words, size_t word_count, size_t words_below_sp,
                           Value result);
// Has the newest frame leave its compiled code, if it stands at a poll. The thread is the caller, or is stopped.
void compiler_host_deoptimize_at_poll(JavaThread *thread);

// For the handler of faults. If compiled code has left a null check to the processor, sends the thread to its trap.
bool compiler_host_try_trap_at_fault(const siginfo_t *signal, ucontext_t *context);

// The class has joined the hierarchy: gives its methods an entry, and invalidates the code that assumed otherwise.
// Reaches no safepoint.
void compiler_host_class_added(Class *class);
void compiler_host_stand_in_added(Method *stand_in); // Gives an entry to a stand-in for invokeBasic or linkTo*.
// Call as a class begins to initialize, before it can have an instance: deoptimizes the frames of that code. Reaches a
// safepoint if there are any.
void compiler_host_class_initializing(JavaThread *thread);

// The safepoint cleanup task "compilation policy safepoint handler": decays counters, drops stale requests.
void compiler_host_at_safepoint(void);
void compiler_host_drop_stale_requests(void); // Of a queue that is too long for that task, while the program runs.
