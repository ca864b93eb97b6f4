#include "vm/runtime/resolution/entry.h"

#include "classloading/cld.h"
#include "vm/runtime/frames/backtrace.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/objects/strings.h"

// Not the exception itself, whose stack trace would keep other loaders alive.
typedef struct {
    Class *class;  // NULL for no exception.
    Slot *message; // Or NULL. It stays in the heap, since it is as long as the program likes.
} Remembered;

typedef struct {
    Remembered error, cause;
    Slot *model; // In place of `error`, if that has no constructor by which to make it again: a copy with no trace.
} Failure;

static Remembered remember(Cld *cld, Ref exception) {
    Ref message = get_ref(exception, known.Throwable_detailMessage);
    cld_record_dependency(cld, object_class(exception));
    return (Remembered){object_class(exception), ref_is_null(message) ? NULL : cld_add_handle(cld, message)};
}

// With its own fields, but with nothing that the VM or Throwable has put there which could reach a loader.
static Ref bare_copy(JavaThread *thread, Handle error) {
    Ref copy = object_new(thread, object_class(deref(error)));
    if (ref_is_null(copy)) return copy;
    gc_copy_object(copy, deref(error));
    set_ref(copy, known.Throwable_backtrace, NULL_REF);
    FIELD(int32_t, copy, known.Throwable_depth) = 0;
    set_ref(copy, known.Throwable_cause, copy);
    set_ref(copy, known.Throwable_suppressedExceptions,
            get_ref(class_mirror(known.Throwable), known.Throwable_SUPPRESSED_SENTINEL));
    set_ref(copy, known.Throwable_stackTrace, get_ref(class_mirror(known.Throwable), known.Throwable_UNASSIGNED_STACK));
    return copy;
}

// The error's class must be the same each time. Its cause is only a help, and not worth keeping another loader for.
static bool is_worth_remembering(const Cld *cld, Ref cause) {
    const Cld *its_cld = object_class(cause)->cld;
    return its_cld->is_permanent || its_cld == cld->loader_cld;
}

// NULL, with another exception pending, if there is no room.
static void *failure_outcome(JavaThread *thread, Cld *cld) {
    Handle error = handle_new(thread, take_exception(thread));
    bool has_message = !ref_is_null(get_ref(deref(error), known.Throwable_detailMessage));
    Ref model = can_throw_instance_of(object_class(deref(error)), has_message) ? NULL_REF : bare_copy(thread, error);
    if (has_exception(thread)) return NULL;
    Failure *failure = CLD_NEW(cld, Failure);
    failure->error = remember(cld, deref(error));
    if (!ref_is_null(model)) failure->model = cld_add_handle(cld, model);
    Ref cause = get_ref(deref(error), known.Throwable_cause);
    if (!ref_is_null(cause) && !ref_same(cause, deref(error)) && is_worth_remembering(cld, cause))
        failure->cause = remember(cld, cause);
    set_exception(thread, deref(error));
    return (char *)failure + ENTRY_FAILED;
}

static void throw_copy_of(JavaThread *thread, Slot *model) {
    Handle copy = handle_new(thread, bare_copy(thread, handle_new(thread, gc_load(model))));
    if (handle_is_null(copy)) return;
    throwable_fill_in_trace(thread, copy);
    set_exception(thread, deref(copy));
}

static void throw_remembered(JavaThread *thread, Remembered remembered) {
    SCOPED_TEXT(message);
    if (remembered.message) string_print(&message, gc_load(remembered.message));
    throw_instance_of(thread, remembered.class, remembered.message ? text_chars(&message) : NULL);
}

static void throw_again(JavaThread *thread, const Failure *failure) {
    HANDLE_SCOPE(thread);
    if (failure->cause.class) throw_remembered(thread, failure->cause);
    Handle cause = handle_new(thread, take_exception(thread));
    failure->model ? throw_copy_of(thread, failure->model) : throw_remembered(thread, failure->error);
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
    outcome = result ? result : failure_outcome(thread, from->cld);
    if (!outcome) return NULL;
    void *winner = pointer_cas_acq_rel(entry, NULL, outcome);
    if (!winner) return result;
    set_exception(thread, NULL_REF);
    return recall(thread, winner);
}

void entry_print_failure(Text *text, const AtomicPointer *entry) {
    char *outcome = pointer_load_acquire(entry);
    if (!((uintptr_t)outcome & ENTRY_FAILED)) return;
    Remembered error = ((Failure *)(outcome - ENTRY_FAILED))->error;
    text_printf(text, ": %s%s", class_java_name(error.class), error.message ? ": " : "");
    if (error.message) string_print(text, gc_load(error.message));
}
