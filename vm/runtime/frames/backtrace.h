// Stack traces as heap objects.
//
// Invariant: a backtrace holds the mirror of every method it names, so its methods stay loaded.
#pragma once

#include "vm/runtime/frames/stack_walk.h"
#include "vm/runtime/objects/handle.h"

// Throwable.fillInStackTrace(). With no memory for it the trace stays empty; nothing is thrown.
void throwable_fill_in_trace(JavaThread *thread, Handle throwable);
int32_t throwable_trace_depth(Ref throwable);
JavaFrame throwable_trace_frame(Ref throwable, int32_t index); // 0 is where it was thrown.
// False if the trace starts lower than the frame that threw, because that was hidden.
bool throwable_trace_has_top_frame(Ref throwable);

// Fills in a StackTraceElement. The caller keeps the method's class alive.
void trace_element_fill(JavaThread *thread, Handle element, JavaFrame frame);
void backtrace_fill_elements(JavaThread *thread, Handle backtrace, Handle elements); // Each of an array.

// For errors that are thrown when there is no memory: make room for a short trace early, and fill it in late.
void throwable_reserve_trace(JavaThread *thread, Handle throwable);
void throwable_fill_reserved_trace(JavaThread *thread, Ref throwable);
