#include "vm/runtime/threads/async_exception.h"

#include "gc/handles.h"
#include "vm/runtime/frames/exception.h"

static Slot *exchange_posted(JavaThread *thread, Slot *exception) {
    return (Slot *)word_exchange_acq_rel(&thread->async_exception, (uintptr_t)exception);
}

void async_exception_post(JavaThread *target, Ref exception) {
    Slot *earlier = exchange_posted(target, strong_handle_new(exception));
    if (earlier) strong_handle_release(earlier);
    mutator_alert(thread_mutator(target));
}

void async_exception_post_memory_fault(JavaThread *self) {
    byte_store(&self->has_memory_fault, true);
    mutator_alert(thread_mutator(self));
}

static Ref take_posted(JavaThread *thread) {
    Slot *posted = exchange_posted(thread, NULL);
    if (!posted) return NULL_REF;
    Ref exception = gc_load(posted);
    strong_handle_release(posted);
    return exception;
}

void async_exception_discard(JavaThread *thread) {
    mutator_clear_alert(thread_mutator(thread));
    take_posted(thread);
}

bool async_exception_throw_slow(JavaThread *thread) {
    if (!thread->is_suspended) mutator_clear_alert(thread_mutator(thread));
    bool has_faulted = byte_exchange_acq_rel(&thread->has_memory_fault, false);
    Ref exception = take_posted(thread);
    if (ref_is_null(exception) && !has_faulted) return false; // An earlier call took it before its alert came.
    if (ref_is_null(exception))
        throw_new(thread, "InternalError", "a fault occurred in a recent unsafe memory access operation");
    else
        set_exception(thread, exception);
    return true;
}
