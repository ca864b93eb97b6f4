// What vm/runtime/ and the two ways of executing need from vm/jdk/. Bound at link time.
#pragma once

#include "classloading/class.h"
#include "vm/runtime/threads/thread.h"

// Runs a native method, binding it on first use. `arguments` are the locals of its frame, which is on top: they are
// roots, and a long or a double takes two. The caller holds the lock of a synchronized one. May throw.
Value host_call_native(JavaThread *thread, Method *method, Value *arguments);
void *host_linked_function(const Method *method); // Of a native method; NULL until its first call.

// Compiled code that knows a foreign call's entry point passes the arguments in the order that C wants them.
enum { DOWNCALL_DESCRIPTION_SLOT = 7, DOWNCALL_SLOTS = 17, DOWNCALL_DROPPED = DOWNCALL_SLOTS };
typedef struct {
    uint8_t slots[DOWNCALL_SLOTS]; // Where each parameter goes.
    int32_t description;
} DowncallPlan;
bool host_try_plan_downcall(Ref entry_point, DowncallPlan *plan);        // False if it needs more than registers.
Value host_planned_downcall(JavaThread *thread, const Value *arguments); // Called as a Java method is.

// Run on a thread as it attaches and detaches: it needs the JNI table, and a stack on which to report a crash.
void host_thread_attaching(JavaThread *thread);
void host_thread_detaching(JavaThread *thread);
// Called at the point of the boot where libjava must be open, and where the signal thread starts.
void host_open_class_library(JavaThread *thread);
void host_start_signal_thread(JavaThread *thread);

// Verifies a class that is too old to have a StackMapTable. False with an exception pending.
bool host_verify_old_class(JavaThread *thread, Class *class);
