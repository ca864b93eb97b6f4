#include "vm/runtime/resolution/entry.h"

#include "classloading/cld.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/object.h"
#include "vm/runtime/strings.h"

#include <string.h>

// Not the exception itself, whose stack trace would keep other loaders alive.
typedef struct {
    Class *class; // NULL for no exception.
    const char *message;
} Remembered;

typedef struct {
    Remembered error, cause;
} Failure;

static Remembered remember(Cld *cld, Ref exception) {
    Remembered remembered = {.class = object_class(exception)};
    cld_record_dependency(cld, remembered.class);
    Ref message = get_ref(exception, known.Throwable_detailMessage);
    if (ref_is_null(message)) return remembered;
    SCOPED_TEXT(text);
    string_print(&text, message);
    remembered.message = memcpy(cld_allocate(cld, text.length + 1), text_chars(&text), text.length);
    return remembered;
}

static void *failure_outcome(Cld *cld, Ref error) {
    Failure *failure = CLD_NEW(cld, Failure);
    failure->error = remember(cld, error);
    Ref cause = get_ref(error, known.Throwable_cause);
    if (!ref_is_null(cause) && !ref_same(cause, error)) failure->cause = remember(cld, cause);
    return (char *)failure + ENTRY_FAILED;
}

static void throw_again(JavaThread *thread, const Failure *failure) {
    HANDLE_SCOPE(thread);
    if (failure->cause.class) throw_instance_of(thread, failure->cause.class, failure->cause.message);
    Handle cause = handle_new(thread, take_exception(thread));
    throw_instance_of(thread, failure->error.class, failure->error.message);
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

void *entry_resolve(JavaThread *thread, AtomicPointer *entry, Resolver *resolver, Class *from, unsigned index) {
    void *outcome = pointer_load_acquire(entry);
    if (outcome) return recall(thread, outcome);

    HANDLE_SCOPE(thread);
    void *result = resolver(thread, from, index);
    if (!result && !pending_exception_is(thread, "LinkageError")) return NULL;
    outcome = result ? result : failure_outcome(from->cld, pending_exception(thread));
    void *winner = pointer_cas_acq_rel(entry, NULL, outcome);
    if (!winner) return result;
    set_exception(thread, NULL_REF);
    return recall(thread, winner);
}
