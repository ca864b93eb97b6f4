// Throwing.
//
// Invariant: an exception is a value that waits in the thread. A function that can throw returns NULL, null, false or
// zero with it pending, and its caller passes it up without calling Java. Every throw_ function reaches a safepoint,
// and may leave another error, such as OutOfMemoryError, pending in place of the one asked for.
#pragma once

#include "classloading/class.h"
#include "classloading/parts/error.h"
#include "vm/runtime/objects/handle.h"

static inline bool has_exception(const JavaThread *thread) { return !ref_is_null(root_get(thread->pending_exception)); }
static inline Ref pending_exception(const JavaThread *thread) { return root_get(thread->pending_exception); }
static inline void set_exception(JavaThread *thread, Ref exception) { thread->pending_exception = root_of(exception); }
static inline Ref take_exception(JavaThread *thread) {
    Ref exception = pending_exception(thread);
    set_exception(thread, NULL_REF);
    return exception;
}

// `class_name` names a boot class. A name with no slash is in java.lang: "NullPointerException".
void throw_plain(JavaThread *thread, const char *class_name);
void throw_new(JavaThread *thread, const char *class_name, const char *format, ...) PRINTF_LIKE(3);
// Throws an instance of any class. `message` is modified UTF-8, or NULL.
void throw_instance_of(JavaThread *thread, Class *class, const char *message);
bool can_throw_instance_of(const Class *class, bool has_message); // Whether it has the constructor for that.
// Makes one without throwing it.
Ref exception_new(JavaThread *thread, const char *class_name, const char *message);
// Replaces the pending exception by a new one that has it as its cause. `message` may be NULL.
void throw_wrapping_pending(JavaThread *thread, const char *class_name, const char *message);
void throw_load_error(JavaThread *thread, LoadError *error); // Frees its message.

// What bytecodes throw, with their usual messages.
void throw_null_pointer(JavaThread *thread);
void throw_division_by_zero(JavaThread *thread);
void throw_index_out_of_bounds(JavaThread *thread, int32_t index, int32_t length);
void throw_class_cast(JavaThread *thread, const Class *actual, const Class *wanted);
void throw_array_store(JavaThread *thread, const Class *actual);
void throw_illegal_monitor_state(JavaThread *thread);
void throw_stack_overflow(JavaThread *thread);
// For C code that recurses as deep as its input asks. False with StackOverflowError pending. It may use a part of the
// reserve, or an ordinary class that is first needed at the limit would fail to initialize, and for good.
static inline bool check_native_stack(JavaThread *thread) {
    uintptr_t limit = thread->native_stack_limit - (thread->native_stack_limit - thread->native_stack_bottom) / 3;
    if (LIKELY((uintptr_t)__builtin_frame_address(0) >= limit)) return true;
    throw_stack_overflow(thread);
    return false;
}

typedef enum { OUT_OF_HEAP, OUT_OF_METADATA, OUT_OF_ARRAY_SIZE, SHORTAGE_COUNT } Shortage;
// Needs no memory.
void throw_out_of_memory(JavaThread *thread, Shortage shortage);
// For a size of the program's choosing. Not zeroed; released by free(). Reaches a safepoint only if it throws.
void *native_memory_or_throw(JavaThread *thread, size_t size_bytes);

void out_of_memory_prepare(JavaThread *thread); // At boot: makes the errors in advance.

// Whether an exception is pending and is an instance of that boot class. Reaches no safepoint.
bool pending_exception_is(const JavaThread *thread, const char *class_name);
// Prints an exception, its trace and its causes to standard error without calling Java, as a failed boot must.
void exception_print(Ref exception);
void exception_print_summary(Text *text, Ref exception); // Its class and its message.
