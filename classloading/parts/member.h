// Fields and methods.
//
// Invariant: both live in their class's arena. What the class file gave never changes once the class is defined.
#pragma once

#include "classloading/parts/bytes.h"
#include "classloading/parts/descriptor.h"
#include "classloading/parts/symbol.h"
#include "support/text.h"

typedef struct Class Class;

enum {
    ACC_PUBLIC = 0x1,
    ACC_PRIVATE = 0x2,
    ACC_PROTECTED = 0x4,
    ACC_STATIC = 0x8,
    ACC_FINAL = 0x10,
    ACC_SYNCHRONIZED = 0x20,
    ACC_SUPER = 0x20,
    ACC_VOLATILE = 0x40,
    ACC_BRIDGE = 0x40,
    ACC_TRANSIENT = 0x80,
    ACC_VARARGS = 0x80,
    ACC_NATIVE = 0x100,
    ACC_INTERFACE = 0x200,
    ACC_ABSTRACT = 0x400,
    ACC_STRICT = 0x800,
    ACC_SYNTHETIC = 0x1000,
    ACC_ANNOTATION = 0x2000,
    ACC_ENUM = 0x4000,
    ACC_MODULE = 0x8000,
    // These two are of a method, and never from its class file.
    ACC_WATCHED = 0x4000,  // The VM acts when it is entered.
    ACC_REPLACED = 0x8000, // Calls go to method_newest(). See versions.h.
};

// What the VM knows of a member beyond its access flags. The annotations count only in privileged classes.
enum {
    TRAIT_HIDDEN = 0x1,      // @Hidden, or any method of a hidden class.
    TRAIT_LAMBDA_FORM = 0x2, // @LambdaForm.Compiled
    TRAIT_CALLER_SENSITIVE = 0x4,
    TRAIT_FORCE_INLINE = 0x8,
    TRAIT_DONT_INLINE = 0x10,
    TRAIT_STABLE = 0x20,
    TRAIT_INJECTED = 0x40, // A field that the VM added: invisible to Java.
    TRAIT_REFERENT = 0x80, // Reference.referent, whose loads are weak.
    TRAIT_CONSTRUCTOR = 0x100,
    TRAIT_POLYMORPHIC = 0x200, // Signature polymorphic.
    TRAIT_REASSIGNED = 0x400,  // A final field that some method writes which is no initializer.
    TRAIT_RESERVED_STACK = 0x800,
    TRAIT_CHANGES_THREAD = 0x1000, // Thread.currentThread() may change while it runs.
    TRAIT_SCOPED = 0x2000,         // It checks that an arena is open, and then touches its memory.
    TRAIT_REPLACEMENT = 0x4000,    // The Method is the start of a Replacement.
};

// An attribute table as the class file has it, already checked. Rarely used attributes are read from it on demand.
typedef struct {
    const uint8_t *table;
} Attributes;

typedef struct Field {
    Class *holder;
    Symbol *name, *descriptor;
    Attributes attributes;
    uint32_t offset; // In the instance; for a static field, in the mirror.
    uint16_t access, traits;
    uint16_t constant_index; // Its ConstantValue, or 0.
    uint8_t type;            // A BasicType.
    AtomicByte is_exposed;   // It is final, but Unsafe or JNI may write it. Set under the hierarchy's lock.
} Field;

typedef struct {
    uint16_t start_bci, end_bci, handler_bci, catch_index;
} ExceptionHandler;

static inline bool handler_covers(const ExceptionHandler *handler, unsigned bci) {
    return bci >= handler->start_bci && bci < handler->end_bci;
}

enum { NO_TABLE_INDEX = -1 };

typedef struct Method {
    // Set by later folders, and zero until they do.
    AtomicPointer entry;   // Where compiled code calls it: its nmethod, or the way into the interpreter.
    AtomicPointer nmethod; // Its compiled code, if that is in use.
    AtomicPointer osr_nmethods;
    AtomicPointer prepared; // The interpreter's copy of the code; for a native method, how to call it.
    AtomicPointer profile;
    AtomicU32 hotness; // Racy by design: lost counts do no harm.
    AtomicByte compile_state;
    uint8_t intrinsic; // An Intrinsic of vm/runtime/library/intrinsics.h.

    uint8_t result_type;    // A BasicType.
    uint8_t argument_slots; // With the receiver.
    uint16_t max_locals, max_stack;
    uint16_t access, traits;
    int32_t table_index; // In the vtable; in its interface's itable row; or NO_TABLE_INDEX if bound statically.
    uint16_t code_length, handler_count;
    const uint8_t *code; // As the class file has it. NULL if native or abstract.
    const ExceptionHandler *handlers;
    Class *holder;
    Symbol *name, *descriptor;
    Attributes attributes;
    AtomicPointer slot_maps; // See slot_maps.h.
} Method;

// A method of a later version of its class. Its `holder` is the class itself.
typedef struct {
    Method method;
    Class *version;
} Replacement;

// The class whose constants a method's code and attributes name, and whose CLD has its memory.
static inline Class *method_source(const Method *method) {
    return UNLIKELY(method->traits & TRAIT_REPLACEMENT) ? ((const Replacement *)method)->version : method->holder;
}
static inline unsigned method_modifiers(const Method *method) { return method->access & ~(ACC_WATCHED | ACC_REPLACED); }

static inline bool field_is_static(const Field *field) { return field->access & ACC_STATIC; }
static inline bool method_is_static(const Method *method) { return method->access & ACC_STATIC; }
static inline bool method_is_native(const Method *method) { return method->access & ACC_NATIVE; }
// In the class file they follow the code and its table of handlers.
static inline Attributes method_code_attributes(const Method *method) {
    if (!method->code) return (Attributes){0};
    return (Attributes){method->code + method->code_length + sizeof(uint16_t) +
                        method->handler_count * sizeof(ExceptionHandler)};
}
int method_line_number(const Method *method, int bci); // -1 if unknown, -2 if native.
// As errors show it: "int p.C.f(java.lang.String, long[])".
void method_print(Text *text, const Method *method);

static inline uint32_t signature_hash(const Symbol *name, const Symbol *descriptor) {
    return name->hash * 31 + descriptor->hash;
}
