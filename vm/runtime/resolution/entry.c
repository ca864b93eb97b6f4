#include "vm/runtime/resolution/entry.h"

#include "classloading/cld.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/object.h"
#include "vm/runtime/strings.h"

// Not the exception itself, whose stack trace would keep other loaders alive.
typedef struct {
    Class *class;  // NULL for no exception.
    Slot *message; // Or NULL. It stays in the heap, since it is as long as the program likes.
} Remembered;

typedef struct {
    Remembered error, cause;
    Slot *original; // In place of those, if the error has no constructor by which to make it again.
} Failure;

static Remembered remember(Cld *cld, Ref exception) {
    Ref message = get_ref(exception, known.Throwable_detailMessage);
    cld_record_dependency(cld, object_class(exception));
    return (Remembered){object_class(exception), ref_is_null(message) ? NULL : cld_add_handle(cld, message)};
}

static void *failure_outcome(Cld *cld, Ref error) {
    Failure *failure = CLD_NEW(cld, Failure);
    failure->error = remember(cld, error);
    Ref cause = get_ref(error, known.Throwable_cause);
    if (!can_throw_instance_of(failure->error.class, failure->error.message))
        failure->original = cld_add_handle(cld, error);
    else if (!ref_is_null(cause) && !ref_same(cause, error))
        failure->cause = remember(cld, cause);
    return (char *)failure + ENTRY_FAILED;
}

static void throw_remembered(JavaThread *thread, Remembered remembered) {
    SCOPED_TEXT(message);
    if (remembered.message) string_print(&message, gc_load(remembered.message));
    throw_instance_of(thread, remembered.class, remembered.message ? text_chars(&message) : NULL);
}

static void throw_again(JavaThread *thread, const Failure *failure) {
    if (failure->original) return set_exception(thread, gc_load(failure->original));
    HANDLE_SCOPE(thread);
    if (failure->cause.class) throw_remembered(thread, failure->cause);
    Handle cause = handle_new(thread, take_exception(thread));
    throw_remembered(thread, failure->error);
    // Either may have come out as another error, for want of memory or of a constructor.
    if (!handle_is_null(cause) && object_class(deref(cause)) == failure->cause.class &&
        object_class(pending_exception(thread)) == failure->error.class)
        set_ref(pending_exception(thread), known.Throwable_cause, deref(cause));
}

static void *recall(JavaThread *thread, void *outcome) {
    if (!((uintptr_t)outcome & ENTRY_FAILED)) return outcome;
    throw_again(thread, (Failure *)((char *)outcome - ENTRY_FAILED));
    return NULL;
}

// A bootstrap method fails for good with any Error, but for those that may strike anywhere (JVMS 2.10).
static bool failure_is_lasting(const JavaThread *thread, ConstantTag tag) {
    if (pending_exception_is(thread, "LinkageError")) return true;
    return (tag == CONSTANT_DYNAMIC || tag == CONSTANT_INVOKE_DYNAMIC) && pending_exception_is(thread, "Error") &&
           !pending_exception_is(thread, "VirtualMachineError") && !pending_exception_is(thread, "ThreadDeath");
}

void *entry_resolve(JavaThread *thread, AtomicPointer *entry, Resolver *resolver, Class *from, unsigned index) {
    void *outcome = pointer_load_acquire(entry);
    if (outcome) return recall(thread, outcome);

    HANDLE_SCOPE(thread);
    void *result = resolver(thread, from, index);
    if (!result && !failure_is_lasting(thread, constant_tag(&from->pool, index))) return NULL;
    outcome = result ? result : failure_outcome(from->cld, pending_exception(thread));
    void *winner = pointer_cas_acq_rel(entry, NULL, outcome);
    if (!winner) return result;
    set_exception(thread, NULL_REF);
    return recall(thread, winner);
}
