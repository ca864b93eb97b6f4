// A foreign call, as the System V convention sees it. The class library has already split structures, and has given
// each piece a register or a word of the stack.
//
// Invariant: a call is an array of words: the integer registers, the floating ones, and then the stack. To libffi it is
// a function with just those parameters, so one description serves every signature.
#pragma once

#include "vm/jdk/builtins.h"
#include "vm/jdk/jni/native_method.h"

#include <ffi.h>

enum { FIRST_FLOAT_WORD = INTEGER_ARGUMENT_REGISTERS, FIRST_STACK_WORD = FIRST_FLOAT_WORD + FLOAT_ARGUMENT_REGISTERS };
// What is not passed to the function has a word before the array's first.
enum {
    WORD_OF_TARGET = -1,
    WORD_OF_RESULT_BUFFER = -2,
    WORD_OF_ERRNO_BUFFER = -3,
    WORD_OF_NOTHING = -4,
    OWN_WORDS = 4
};

// Where one parameter of the Java side goes.
typedef struct {
    int16_t word;
    uint8_t type;        // A BasicType.
    bool is_heap_offset; // It is added to the word, in which the parameter before it has left an object's address.
} Passing;

typedef struct {
    ffi_cif interface;
    ffi_type result, *result_parts[3];
    unsigned result_count;   // Of registers. Two come back through a buffer, in which
    uint8_t result_steps[2]; // each takes so many bytes.
    BasicType result_type;
    unsigned word_count, passing_count;
    Passing *passings;
    ffi_type *types[];
} ForeignSignature;

// From a MethodType and two VMStorage[]. The caller frees it.
ForeignSignature *foreign_signature_new(Ref type, Ref arguments, Ref results);

Builtin upcall_make, upcall_free;
