// The types that descriptors name. Every descriptor given here has been checked by the parser.
#pragma once

#include "support/text.h"

// The primitives have the numbers that `newarray` uses.
typedef enum {
    TYPE_BOOLEAN = 4,
    TYPE_CHAR,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_BYTE,
    TYPE_SHORT,
    TYPE_INT,
    TYPE_LONG,
    TYPE_REFERENCE,
    TYPE_VOID,
    TYPE_LIMIT,
} BasicType;

BasicType type_of_letter(char letter); // 'L' and '[' are references.
char type_letter(BasicType type);
const char *type_name(BasicType type);    // As in Java source.
unsigned type_size_shift(BasicType type); // log2 of its size in a field or an array.
static inline unsigned type_slot_count(BasicType type) {
    return type == TYPE_VOID ? 0 : type == TYPE_LONG || type == TYPE_DOUBLE ? 2 : 1;
}

// One type within a descriptor, such as "I", "Ljava/lang/String;" or "[[J".
typedef struct {
    const char *text;
    size_t length;
    BasicType basic;
} DescribedType;

DescribedType descriptor_type_at(const char *text);
// for (DescribedType parameter = {0}; descriptor_next_parameter(descriptor, &parameter);)
bool descriptor_next_parameter(const char *method_descriptor, DescribedType *parameter);
DescribedType descriptor_result(const char *method_descriptor);
unsigned descriptor_parameter_count(const char *method_descriptor);
unsigned descriptor_parameter_slots(const char *method_descriptor);

// All three in one pass.
typedef struct {
    unsigned parameter_count, parameter_slots;
    const char *result;
} MethodShape;
MethodShape descriptor_shape(const char *method_descriptor);

void text_append_dotted(Text *text, const char *name, size_t length); // With a dot for each slash.
void descriptor_print_type(Text *text, DescribedType type);           // As in Java source: "java.lang.String[]".
// "int p.C.f(java.lang.String, long[])". `holder` is printed as it is, and may be NULL.
void descriptor_print_method(Text *text, const char *holder, const char *name, const char *descriptor);
