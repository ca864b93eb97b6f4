// Calling Java from C.
//
// Invariant: the arguments are copied to the Java stack before any safepoint, so they may be built from Refs in the
// call itself. There is one Value for each parameter, longs and doubles too, after the receiver's.
#pragma once

#include "classloading/class.h"
#include "vm/runtime/threads/thread.h"

// Runs exactly this method. The caller has initialized its class if it is static.
Value call_method(JavaThread *thread, Method *method, const Value *arguments);
// Selects by the receiver, which is not null, as invokevirtual and invokeinterface do.
Value call_virtual(JavaThread *thread, Method *method, const Value *arguments);
// Takes them laid out as locals are. It does not pin a continuation, so its caller may never be returned to.
Value call_with_locals(JavaThread *thread, Method *method, const Value *locals);

#define CALL(thread, method, ...) call_method(thread, method, (const Value[]){__VA_ARGS__})
#define CALL_VIRTUAL(thread, method, ...) call_virtual(thread, method, (const Value[]){__VA_ARGS__})
