// Local handles: how C code holds a reference across a safepoint.
//
// Invariant: a handle points at a Root of its own thread: a cell of the thread's handle stack, or a slot of a frame.
// A function that takes a Handle may reach a safepoint; one that takes only Refs does not, unless it says so. A
// function returns a plain Ref, which its caller puts in a handle if it needs to.
#pragma once

#include "vm/runtime/threads/stacks.h"
#include "vm/runtime/threads/thread.h"

typedef struct {
    Root *root;
} Handle;

static inline Handle handle_new(JavaThread *thread, Ref object) {
    if (UNLIKELY(thread->handles_top == thread->handles_limit)) stacks_extend_handles(thread);
    *thread->handles_top = root_of(object);
    return (Handle){thread->handles_top++};
}

static inline Ref deref(Handle handle) { return root_get(*handle.root); }
static inline void handle_set(Handle handle, Ref object) { *handle.root = root_of(object); }
static inline bool handle_is_null(Handle handle) { return ref_is_null(deref(handle)); }
static inline Value handle_value(Handle handle) { return (Value){.as_root = *handle.root}; }

typedef struct {
    JavaThread *thread;
    Root *top;
} HandleMark;

static inline HandleMark handle_mark(JavaThread *thread) { return (HandleMark){thread, thread->handles_top}; }
static inline void handles_release_to(const HandleMark *mark) { mark->thread->handles_top = mark->top; }
// Releases the handles that the block makes, on the way out of it.
#define HANDLE_SCOPE(thread) SCOPED(handles_release_to, HandleMark) = handle_mark(thread)

// How many more a caller may ask for, and leave the VM some for its own work.
static inline ptrdiff_t spare_handle_count(const JavaThread *thread) {
    enum { KEPT_FOR_THE_VM = 1024 };
    return thread->handles_base + MAX_LOCAL_HANDLES - thread->handles_top - KEPT_FOR_THE_VM;
}
