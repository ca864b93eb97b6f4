// Calls from Java to C through java.lang.foreign. What the library calls a stub is a description here, not code.
#include "vm/compiler/runtime/calls.h"
#include "vm/jdk/foreign/registers.h"
#include "vm/jdk/jni/float_mode.h"
#include "vm/jdk/jni/table.h"
#include "vm/runtime/frames/frame.h"
#include "vm/runtime/host.h"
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

static const Downcall *downcall_of(Ref entry_point) {
    return FIELD(const Downcall *, entry_point, known.EntryPoint_downcallStubAddress);
}

static Value link_to_native(JavaThread *thread, Value *arguments) {
    const Method *method = thread->top_frame->method;
    const Downcall *downcall = downcall_of(value_ref(arguments[method->argument_slots - 1]));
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

// A planned call has its integers first, as they travel in the very registers that C wants them in.
enum { SLOT_OF_TARGET = INTEGER_ARGUMENT_REGISTERS, FIRST_FLOAT_SLOT = DOWNCALL_DESCRIPTION_SLOT + 1 };
enum { SLOT_OF_ERRNO_BUFFER = FIRST_FLOAT_SLOT + FLOAT_ARGUMENT_REGISTERS };

// It is a copy, since compiled code does not keep the entry point alive.
typedef union {
    struct {
        uint8_t float_count, result_type;
        bool saves_errno, is_critical;
    };
    int32_t bits;
} Description;

static uint8_t slot_of_word(int word) {
    switch (word) {
    case WORD_OF_TARGET: return SLOT_OF_TARGET;
    case WORD_OF_ERRNO_BUFFER: return SLOT_OF_ERRNO_BUFFER;
    case WORD_OF_NOTHING: return DOWNCALL_DROPPED;
    default: return (uint8_t)(word < FIRST_FLOAT_WORD ? word : word - FIRST_FLOAT_WORD + FIRST_FLOAT_SLOT);
    }
}

bool host_try_plan_downcall(Ref entry_point, DowncallPlan *plan) {
    const Downcall *downcall = downcall_of(entry_point);
    const ForeignSignature *signature = downcall->signature;
    if (signature->word_count > FIRST_STACK_WORD || signature->result_count == 2) return false;
    if (signature->passing_count > DOWNCALL_SLOTS) return false;
    Description description = {{0, signature->result_type, downcall->saves_errno, downcall->is_critical}};
    for (unsigned i = 0; i < signature->passing_count; i++) {
        Passing passing = signature->passings[i];
        if (passing.is_heap_offset) return false;
        plan->slots[i] = slot_of_word(passing.word);
        description.float_count += passing.word >= FIRST_FLOAT_WORD;
    }
    plan->description = description.bits;
    return true;
}

Value host_planned_downcall(JavaThread *thread, const Value *arguments) {
    HANDLE_SCOPE(thread); // The function may use JNI.
    Description description = {.bits = arguments[DOWNCALL_DESCRIPTION_SLOT].as_int};
    Value floats[FLOAT_ARGUMENT_REGISTERS] = {0};
    for (unsigned i = 0; i < description.float_count; i++)
        floats[i] = call_argument(thread, arguments, FIRST_FLOAT_SLOT + i);
    int *errno_buffer =
        description.saves_errno ? (int *)call_argument(thread, arguments, SLOT_OF_ERRNO_BUFFER).bits : NULL;

    if (!description.is_critical) mutator_block(thread_mutator(thread));
    ResultRegisters result = call_with_registers((void *)arguments[SLOT_OF_TARGET].bits, arguments, floats);
    if (errno_buffer) *errno_buffer = errno;
    if (!description.is_critical) mutator_unblock(thread_mutator(thread));
    float_mode_enter_java();
    if (type_is_floating(description.result_type)) return (Value){.as_double = result.floating};
    return value_from_native(description.result_type, (jvalue){.j = (jlong)result.integer});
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
