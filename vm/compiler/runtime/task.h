// One compilation: what the compiler is asked, what it may rely on, and what it hands back.
//
// Invariant: until the task ends it holds strongly every object and class that it has been told of. The nmethod then
// holds them weakly, and is invalidated when one dies. So the code may load an embedded oop only where the program
// could have reached that object: behind its class guard, never ahead of it. For the same reason, what a load was
// folded to must stay reachable from where it was loaded, for as long as the code is valid.
#pragma once

#include "codecache/draft.h"
#include "vm/compiler/x86_64/assembler.h"
#include "vm/runtime/objects/handle.h"

typedef enum {
    ASSUME_ONLY_SUBTYPE,
    ASSUME_ONLY_TARGET,
    ASSUME_CALL_SITE_TARGET,
    ASSUME_FINAL,
    ASSUME_FROZEN,
    ASSUME_SAME_CODE,
} CodeAssumptionKind;

typedef struct {
    CodeAssumptionKind kind;
    Class *type, *only_subtype;
    Method *resolved, *only_target;
    const Field *field;
    uint32_t call_site_oop, target_oop;
    Handle holder, value; // Of a frozen slot. Good only until the task ends.
    uint32_t offset;
} CodeAssumption;

typedef struct {
    JavaThread *thread; // The compiler's own, running. It polls often, holds no HANDLE_SCOPE, and never calls Java.
    Method *method;
    int osr_bci;        // The loop header to enter at, with an empty operand stack; or NO_OSR_BCI.
    bool may_speculate; // False once the method has been invalidated too often: trap only where there is no other way.

    uint64_t redefinition_count; // When it began.

    // The compiler's results. The code is entered at its first byte, which is aligned to 64.
    Assembler code;
    Draft draft; // It sets frame_bytes, and adds the sites and the inline caches.

    VECTOR(Handle) oops;
    VECTOR(Cld *) kept_clds;
    VECTOR(CodeAssumption) assumptions;
} CompileTask;

// The compiler. Returns NULL, or a static text that says why the method stays interpreted.
const char *compile_method(CompileTask *task);

// The index of the embedded oop for an object, which is not null. Equal objects share one. Each costs time in every
// cycle, so hold constants with handle_new(), and embed only those that the code or a scope names.
uint32_t task_embed_oop(CompileTask *task, Ref object);
// Call this for each class that comes from a weak source, such as a profile or a method handle, and for the holder of
// each inlined method. What a kept class has resolved needs no call. False if the class is dead.
bool task_keep_class(CompileTask *task, Class *class);

// The queries of classloading/link/hierarchy.h. An answer other than NULL is kept, and assumed from here on.
Class *task_assume_only_subtype(CompileTask *task, Class *type);
Method *task_assume_only_target(CompileTask *task, Class *type, Method *resolved);
// The target that a mutable or volatile CallSite has now.
Ref task_assume_call_site_target(CompileTask *task, Ref call_site);
// That a static final reference is not exposed to Unsafe or JNI. False if it is.
bool task_assume_final(CompileTask *task, const Field *field);
// Loads a reference that may be taken for a constant. If the slot is overwritten after all, the code goes on with the
// old value, which stays alive, until the next cycle starts and invalidates it.
Ref task_freeze(CompileTask *task, Ref holder, size_t offset);
// That the class gets no new version. Call this for each method whose code is read.
void task_assume_same_code(CompileTask *task, Class *class);
// What a call of this method runs now.
Method *task_assume_newest(CompileTask *task, Method *method);
