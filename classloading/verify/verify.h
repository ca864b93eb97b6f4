// What the parts of the verifier share.
//
// Invariant: a long or a double fills two slots, the second with VERIFY_SECOND_HALF. Each function that returns false
// has filled in the error.
#pragma once

#include "classloading/parts/instruction.h"
#include "classloading/verify/verifier.h"

typedef enum {
    VERIFY_TOP,
    VERIFY_INT,
    VERIFY_FLOAT,
    VERIFY_DOUBLE,
    VERIFY_LONG,
    VERIFY_NULL,
    VERIFY_UNINITIALIZED_THIS,
    VERIFY_OBJECT, // A class or an array.
    VERIFY_UNINITIALIZED,
    VERIFY_SECOND_HALF, // The ones before it have the numbers that a StackMapTable uses.
} VerifyKind;

typedef struct {
    const uint8_t *name; // Of the class, or of an array's element: for a primitive one, its letter.
    uint16_t name_length;
    uint16_t new_bci; // Of the instruction that made an uninitialized object.
    uint8_t kind;     // A VerifyKind.
    uint8_t dimensions;
    bool has_primitive_element;
} VerifyType;

typedef struct {
    VerifyType *locals, *stack;
    unsigned local_count, depth; // The other locals are VERIFY_TOP.
    bool is_this_uninitialized;
} TypeFrame;

typedef struct {
    Class *class;
    const ConstantPool *pool;
    Assumptions *assumptions;
    LoadError *error;

    // Of the method being checked.
    const Method *method;
    Arena scratch;
    bool *is_instruction_start;
    TypeFrame **stack_maps; // By bci.
    TypeFrame frame;        // Before the instruction, until that has been applied.
    bool has_new_locals;    // Since the handlers were last checked.
    unsigned bci;
} Verifier;

// Always returns false. The reason may be NULL.
bool verify_fail(Verifier *verifier, const char *complaint, const char *reason);

static inline VerifyType verify_type(VerifyKind kind) { return (VerifyType){.kind = kind}; }
VerifyType verify_type_of_class(Bytes name); // Or of the descriptor of an array.
VerifyType verify_type_of_descriptor(DescribedType type);
VerifyType verify_type_of_letter(char letter); // Of a primitive.
VerifyType verify_type_named(const char *name);
VerifyType verify_type_of_constant(const ConstantPool *pool, unsigned class_index);
static inline VerifyType verify_this_type(const Verifier *verifier) {
    return verify_type_of_constant(verifier->pool, verifier->class->this_index);
}
static inline bool verify_type_is_wide(VerifyType type) {
    return type.kind == VERIFY_LONG || type.kind == VERIFY_DOUBLE;
}
static inline bool verify_type_is_reference(VerifyType type) {
    return type.kind >= VERIFY_NULL && type.kind <= VERIFY_UNINITIALIZED;
}
bool verify_type_equals(VerifyType one, VerifyType other);
void verify_type_print(Text *text, VerifyType type);

// Fails with the complaint, or passes, perhaps on an assumption.
bool verify_assignable(Verifier *verifier, VerifyType from, VerifyType to, const char *complaint);
// That a protected member is used through the class being verified.
bool verify_protected_receiver(Verifier *verifier, VerifyType receiver, const char *complaint);

bool verify_push(Verifier *verifier, VerifyType type);
bool verify_pop(Verifier *verifier, VerifyType expected);
bool verify_pop_reference(Verifier *verifier, VerifyType *found); // Initialized or not.
void verify_replace_type(Verifier *verifier, VerifyType old, VerifyType new);
bool verify_frame_fits(Verifier *verifier, const TypeFrame *frame, unsigned target_bci, const char *complaint);

bool verify_read_stack_maps(Verifier *verifier); // `frame` is the method's first.
bool verify_handlers(Verifier *verifier);        // That those of this instruction accept the locals as they are now.
bool verify_instruction(Verifier *verifier, Instruction instruction);
bool verify_field_access(Verifier *verifier, Instruction instruction);
bool verify_invocation(Verifier *verifier, Instruction instruction);
bool verify_constant_tag(Verifier *verifier, unsigned index, unsigned allowed_tag_bits);
