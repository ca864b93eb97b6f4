// Calls from C to a method handle, through a closure of libffi.
#include "gc/handles.h"
#include "support/lock.h"
#include "support/table.h"
#include "vm/jdk/foreign/registers.h"
#include "vm/jdk/jni/table.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/resolution/resolution.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    ffi_closure closure;
    void *code;
    ForeignSignature *signature;
    Slot *target;
} Upcall;

static Lock lock = LOCK_INITIALIZER(RANK_LEAF);
static Table upcalls; // By their code.

static void run(ffi_cif *interface, void *results, void **words, void *context) {
    const Upcall *upcall = context;
    const ForeignSignature *signature = upcall->signature;
    JNIEnv *env = jni_attach_until_exit();
    CHECK(env, "there is no memory to attach a thread for an upcall");
    VM_ENTRY(env);
    uint64_t buffer[4] = {0};
    Value arguments[1 + signature->passing_count];
    arguments[0] = ref_value(gc_load(upcall->target));
    for (unsigned i = 0; i < signature->passing_count; i++) {
        Passing passing = signature->passings[i];
        arguments[1 + i] = passing.word == WORD_OF_RESULT_BUFFER
                               ? long_value((intptr_t)buffer)
                               : value_from_native(passing.type, *(const jvalue *)words[passing.word]);
    }
    // The target may close its own arena, which frees the signature.
    bool has_two_results = signature->result_count == 2;
    size_t second_result = signature->result_steps[0] / sizeof *buffer;
    Ref form = get_ref(value_ref(arguments[0]), known.MethodHandle_form);
    Value result = call_method(thread, member_name_method(get_ref(form, known.LambdaForm_vmentry)), arguments);
    if (has_exception(thread)) { // The library ends the program for any other, since C cannot take one.
        exception_print(pending_exception(thread));
        FATAL("an upcall has ended with an exception");
    }
    if (has_two_results) ((uint64_t *)results)[1] = buffer[second_result];
    *(uint64_t *)results = has_two_results ? buffer[0] : result.bits;
}

// The library turns a zero into OutOfMemoryError.
Value upcall_make(JavaThread *thread, Value *arguments) {
    Ref target = value_ref(arguments[0]), storages = value_ref(arguments[2]);
    void *code = NULL;
    Upcall *upcall = ffi_closure_alloc(sizeof *upcall, &code);
    if (!upcall) return NO_VALUE;
    upcall->code = code;
    upcall->target = strong_handle_new(target);
    upcall->signature =
        foreign_signature_new(get_ref(target, known.MethodHandle_type), get_ref(storages, known.UpcallStorages_argRegs),
                              get_ref(storages, known.UpcallStorages_retRegs));
    ffi_status status = ffi_prep_closure_loc(&upcall->closure, &upcall->signature->interface, run, upcall, code);
    CHECK(status == FFI_OK, "libffi refuses a closure");
    LOCKED_SCOPE(&lock);
    table_add(&upcalls, hash_pointer(code), upcall);
    return long_value((intptr_t)code);
}

static bool has_code(const void *upcall, const void *code) { return ((const Upcall *)upcall)->code == code; }

Value upcall_free(JavaThread *thread, Value *arguments) {
    void *code = (void *)arguments[0].bits;
    lock_acquire(&lock);
    Upcall *upcall = table_find(&upcalls, hash_pointer(code), has_code, code);
    if (upcall) table_remove(&upcalls, hash_pointer(code), upcall);
    lock_release(&lock);
    if (!upcall) return int_value(false);
    strong_handle_release(upcall->target);
    free(upcall->signature);
    ffi_closure_free(upcall);
    return int_value(true);
}
