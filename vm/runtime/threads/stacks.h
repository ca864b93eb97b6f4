// A thread's three stacks: the native one, the interpreter's, and that of its local handles.
//
// Invariant: only the interpreter, and C on its way into Java, ever throw StackOverflowError. Each change between
// compiled and interpreted code nests on the native stack, so that stack can fill long before the recursion is deep.
// Below JavaThread.compiled_stack_limit the thread therefore interprets everything, which takes no native stack. So a
// depth that fits when all is interpreted fits in every mix.
//
// The interpreter's stack and the handles are address space that is made accessible as they grow.
#pragma once

#include "vm/runtime/threads/thread.h"

// What the VM and native libraries may use of the native stack, below the limit of Java code.
#define NATIVE_STACK_RESERVE_BYTES ((RAPIDAN_CHECKED ? 192 : 112) * KB)

// The interpreter's stack goes on past its limit, for the frames that one deoptimization makes. The compiler keeps
// within that: it leaves out a method with a larger frame, and inlines only so deep.
enum { MAX_COMPILED_FRAME_SLOTS = 2000, JAVA_STACK_RESERVE_SLOTS = 128 * 1024, MAX_LOCAL_HANDLES = 1 << 22 };

MUST_USE bool stacks_try_reserve(JavaThread *thread, size_t stack_bytes);
void stacks_measure_native(JavaThread *thread); // On the thread itself.
void stacks_release(JavaThread *thread);

// For a frame that would end past JavaThread.stack_limit. False if the stack has overflowed.
__attribute__((cold)) bool stacks_try_extend(JavaThread *thread, Frame *top_frame, const Value *end);
void stacks_extend(JavaThread *thread, const Value *end); // Into the reserve, if need be.
__attribute__((cold)) void stacks_extend_handles(JavaThread *thread);
// Whether C may call Java from here, though one of the limits has been passed.
__attribute__((cold)) bool stacks_find_room(JavaThread *thread);
