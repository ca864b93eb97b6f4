// Calls from Java to C through java.lang.foreign. What the library calls a stub is a description here, not code.
#include "vm/jdk/foreign/registers.h"
#include "vm/jdk/jni/float_mode.h"
#include "vm/jdk/jni/table.h"
#include "vm/runtime/frames/frame.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/object.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define ENTRY_POINT "jdk/internal/foreign/abi/NativeEntryPoint"

typedef struct {
    ForeignSignature *signature;
    bool saves_errno;
    bool is_critical; // The thread does not block, so no object moves, and the function may be given their addresses.
} Downcall;

static Value make(JavaThread *thread, Value *arguments) {
    Downcall *downcall = NEW(Downcall);
    *downcall =
        (Downcall){foreign_signature_new(value_ref(arguments[0]), value_ref(arguments[2]), value_ref(arguments[3])),
                   .saves_errno = arguments[5].as_int, .is_critical = !arguments[6].as_int};
    return long_value((intptr_t)downcall);
}

static Value release(JavaThread *thread, Value *arguments) {
    Downcall *downcall = (Downcall *)arguments[0].bits;
    free(downcall->signature);
    free(downcall);
    return int_value(true);
}

static NOINLINE uint64_t call_through_ffi(ForeignSignature *signature, Value *words) {
    void *addresses[signature->word_count];
    for (unsigned i = 0; i < signature->word_count; i++) addresses[i] = &words[i];
    uint64_t results[2] = {0};
    ffi_call(&signature->interface, (void (*)(void))words[WORD_OF_TARGET].bits, results, addresses);
    if (signature->result_count == 2) {
        char *buffer = (char *)words[WORD_OF_RESULT_BUFFER].bits;
        memcpy(buffer, &results[0], sizeof results[0]);
        memcpy(buffer + signature->result_steps[0], &results[1], sizeof results[1]);
    }
    return results[0];
}

// Most calls take only registers, and then libffi would cost more than many a function.
static uint64_t call(ForeignSignature *signature, Value *words) {
    if (signature->word_count > FIRST_STACK_WORD || signature->result_count == 2)
        return call_through_ffi(signature, words);
    ResultRegisters result = call_with_registers((void *)words[WORD_OF_TARGET].bits, words, words + FIRST_FLOAT_WORD);
    return signature->result_parts[0] == &ffi_type_double ? (Value){.as_double = result.floating}.bits : result.integer;
}

static Value link_to_native(JavaThread *thread, Value *arguments) {
    const Method *method = thread->top_frame->method;
    Ref entry_point = value_ref(arguments[method->argument_slots - 1]);
    const Downcall *downcall = FIELD(const Downcall *, entry_point, known.EntryPoint_downcallStubAddress);
    ForeignSignature *signature = downcall->signature;
    Value room[OWN_WORDS + signature->word_count], *words = room + OWN_WORDS;
    for (const Passing *passing = signature->passings; passing < signature->passings + signature->passing_count;
         passing++) {
        words[passing->word].bits = arguments->bits + (passing->is_heap_offset ? words[passing->word].bits : 0);
        arguments += type_slot_count(passing->type);
    }

    if (!downcall->is_critical) mutator_block(thread_mutator(thread));
    uint64_t bits = call(signature, words);
    if (downcall->saves_errno) *(int *)words[WORD_OF_ERRNO_BUFFER].bits = errno;
    if (!downcall->is_critical) mutator_unblock(thread_mutator(thread));
    float_mode_enter_java();
    return signature->result_count == 1 ? value_from_native(signature->result_type, (jvalue){.j = (jlong)bits})
                                        : NO_VALUE;
}

const BuiltinRow foreign_builtins[] = {
    {"java/lang/invoke/MethodHandle", "linkToNative", link_to_native},
    {ENTRY_POINT, "registerNatives", builtin_nothing},
    {ENTRY_POINT, "makeDowncallStub", make},
    {ENTRY_POINT, "freeDowncallStub0", release},
    {"jdk/internal/foreign/abi/UpcallLinker", "registerNatives", builtin_nothing},
    {"jdk/internal/foreign/abi/UpcallLinker", "makeUpcallStub", upcall_make},
    {"jdk/internal/foreign/abi/UpcallStubs", "registerNatives", builtin_nothing},
    {"jdk/internal/foreign/abi/UpcallStubs", "freeUpcallStub0", upcall_free},
    {0},
};
