// OutOfMemoryErrors, made in advance. The first few that are thrown have a stack trace; after them one error for each
// shortage, with no trace, serves every thread.
#include "gc/handles.h"
#include "support/console.h"
#include "vm/runtime/diagnostics_host.h"
#include "vm/runtime/frames/backtrace.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/library/boot.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/options/options.h"
#include "vm/runtime/sabotage.h"

enum { TRACED_ERROR_COUNT = 4, EXIT_OUT_OF_MEMORY = 3 };

static const char *const messages[SHORTAGE_COUNT] = {
    [OUT_OF_HEAP] = "Java heap space",
    [OUT_OF_METADATA] = "Metaspace",
    [OUT_OF_ARRAY_SIZE] = "Requested array size exceeds VM limit",
};
static Slot *shared_errors[SHORTAGE_COUNT], *traced_errors[TRACED_ERROR_COUNT];

// No constructor runs: the fields that it would set stay null, which makes an error immutable.
void out_of_memory_prepare(JavaThread *thread) {
    HANDLE_SCOPE(thread);
    for (size_t i = 0; i < TRACED_ERROR_COUNT; i++) {
        Handle error = handle_new(thread, object_new(thread, known.OutOfMemoryError));
        throwable_reserve_trace(thread, error);
        traced_errors[i] = strong_handle_new(deref(error));
    }
    for (Shortage shortage = 0; shortage < SHORTAGE_COUNT; shortage++) {
        Handle message = handle_new(thread, string_from_text(thread, messages[shortage]));
        Ref error = object_new(thread, known.OutOfMemoryError);
        set_ref(error, known.Throwable_detailMessage, deref(message));
        shared_errors[shortage] = strong_handle_new(error);
    }
}

static Ref error_for(JavaThread *thread, Shortage shortage) {
    Ref shared = gc_load(shared_errors[shortage]);
    for (size_t i = 0; i < TRACED_ERROR_COUNT; i++) {
        Ref error = gc_exchange(traced_errors[i], NULL_REF);
        if (ref_is_null(error)) continue;
        set_ref(error, known.Throwable_detailMessage, get_ref(shared, known.Throwable_detailMessage));
        throwable_fill_reserved_trace(thread, error);
        return error;
    }
    return shared;
}

void throw_out_of_memory(JavaThread *thread, Shortage shortage) {
    note_safepoint_chance();
    if (!shared_errors[shortage]) vm_abandon_boot("java.lang.OutOfMemoryError", messages[shortage]);
    diagnostics_host_out_of_memory(messages[shortage]);
    if (shortage == OUT_OF_METADATA) diagnostics_host_out_of_metadata();
    if (options.exit_on_out_of_memory) {
        console_output("Terminating due to java.lang.OutOfMemoryError: %s\n", messages[shortage]);
        vm_exit(EXIT_OUT_OF_MEMORY);
    }
    set_exception(thread, error_for(thread, shortage));
}

void *native_memory_or_throw(JavaThread *thread, size_t size_bytes) {
    if (is_sabotaged(thread)) return NULL;
    void *block = memory_try_resize(NULL, size_bytes);
    if (!block) throw_new(thread, "OutOfMemoryError", "no native memory for %zu bytes", size_bytes);
    return block;
}
