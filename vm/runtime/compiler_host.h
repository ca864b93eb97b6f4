// What vm/runtime/ and the interpreter need from vm/compiler/. Bound at link time.
//
// Invariant: compiled frames lie on the native stack. Each unbroken run of them stands in the thread's chain of frames
// as one Frame with no method, which holds the anchor from which the run is walked.
#pragma once

#include "classloading/class.h"
#include "codecache/draft.h"
#include "gc/host.h"
#include "vm/runtime/thread.h"

// Makes the code cache and the stubs, before any class is loaded; and starts the compiler's thread, after the boot.
const char *compiler_initialize(void); // Returns NULL, or why it cannot.
void compiler_start(void);

// The interpreter has found the method hot: as a whole, or in the loop whose header is at `osr_bci`. With -Xbatch
// it waits for the code, and so reaches a safepoint.
void compiler_request(JavaThread *thread, Method *method, int osr_bci);
// Waits for the code of a method whose class the caller keeps alive. False if it stays interpreted.
bool compiler_compile_now(JavaThread *thread, Method *method);
// The same, but the compiler stops before it installs the code, until it is released. False if it does not come there.
bool compiler_try_hold(JavaThread *thread, Method *method);
void compiler_release(void);

// Calls method->entry. `arguments` are laid out as locals are; they are copied before any safepoint. May throw.
Value compiled_call(JavaThread *thread, Method *method, const Value *arguments);
// Runs the rest of the top frame's call as compiled code, if there is any for the loop at `bci`. The code takes over
// the frame's locals and its lock; the result, or the pending exception, is the method's.
bool compiled_try_osr(JavaThread *thread, Frame *frame, int bci, Value *result);

typedef struct {
    uintptr_t *sp; // NULL when there are no more.
    const void *scope;
} CompiledWalk;

CompiledWalk compiled_walk_start(const Frame *run);
bool compiled_walk_next(CompiledWalk *walk, Method **method, int *bci);
// Also heals the nmethods of the run, and deoptimizes the frames of those that are dying.
void compiled_frames_visit_roots(JavaThread *thread, Frame *run, RootVisitor *visitor);

// The class has joined the hierarchy: gives its methods an entry, and invalidates the code that assumed otherwise.
// Reaches no safepoint.
void compiler_class_added(Class *class);
void compiler_stand_in_added(Method *stand_in); // Gives an entry to a stand-in for invokeBasic or linkTo*.
// Call as a class begins to initialize, before it can have an instance: deoptimizes the frames of that code. Reaches a
// safepoint if there are any.
void compiler_class_initializing(JavaThread *thread);
// Call after a CallSite's target has changed. Reaches a safepoint.
void compiler_call_site_changed(JavaThread *thread, Ref call_site);
// Call before the field can be written by other means than bytecode. If it is a static final reference, ends the code
// that has taken it for a constant, which would go on using an object that nothing keeps alive. Reaches a safepoint.
void compiler_field_exposed(Field *field);

// The safepoint cleanup task "compilation policy safepoint handler": decays counters, drops stale requests.
void compiler_policy_at_safepoint(void);
int64_t compiler_total_time_ns(void);
