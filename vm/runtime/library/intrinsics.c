#include "vm/runtime/library/intrinsics.h"

#include <math.h>
#include <string.h>

_Static_assert(INTRINSIC_COUNT <= UINT8_MAX, "Method.intrinsic is one byte");

typedef struct {
    const char *class_name;
    size_t class_name_length;
    const char *name, *descriptor;
} IntrinsicName;

static const IntrinsicName names[INTRINSIC_COUNT] = {
#define X(identifier, class_name, name, descriptor) \
    [INTRINSIC_##identifier] = {class_name, sizeof(class_name) - 1, name, descriptor},
    EACH_INTRINSIC(X)
#undef X
};

static bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

static bool matches_name(const char *pattern, const char *name) {
    static const char *const types[] = {"Int",  "Long",  "Reference", "Byte",   "Short",
                                        "Char", "Float", "Double",    "Boolean"};
    for (; *pattern == *name; pattern++, name++)
        if (!*name) return true;
    for (unsigned i = 0; *pattern == '*' && i < COUNT_OF(types); i++)
        if (starts_with(name, types[i])) return strcmp(name + strlen(types[i]), pattern + 1) == 0;
    return *pattern == '+';
}

static bool names_method(const IntrinsicName *name, const Method *method) {
    return matches_name(name->name, method->name->text) &&
           (!name->descriptor || starts_with(method->descriptor->text, name->descriptor));
}

void intrinsics_mark(Class *boot_class) {
    for (unsigned intrinsic = NO_INTRINSIC + 1; intrinsic < INTRINSIC_COUNT; intrinsic++) {
        const IntrinsicName *name = &names[intrinsic];
        if (name->class_name_length != boot_class->name->length) continue;
        if (strcmp(name->class_name, boot_class->name->text) != 0) continue;
        for (Method *method = boot_class->methods; method < boot_class->methods + boot_class->method_count; method++) {
            if (!names_method(name, method)) continue;
            method->intrinsic = (uint8_t)intrinsic;
            if (intrinsic == INTRINSIC_OBJECT_CONSTRUCTOR || intrinsic == INTRINSIC_CLOSE_CLASS_PATH)
                method->access |= ACC_WATCHED;
        }
    }
}

bool intrinsics_may_round_freely(const Method *caller, const Method *callee) {
    return (callee->intrinsic == INTRINSIC_POW || callee->intrinsic == INTRINSIC_EXP) &&
           strcmp(caller->holder->name->text, "java/lang/Math") == 0;
}

// In C, 1 to any power is 1, and so is -1 to an infinite one.
double intrinsics_pow(double base, double exponent) {
    if (exponent == 2) return base * base;
    return fabs(base) == 1 && !isfinite(exponent) ? NAN : pow(base, exponent);
}
