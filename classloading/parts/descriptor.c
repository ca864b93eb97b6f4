#include "classloading/parts/descriptor.h"

#include <string.h>

static const struct {
    const char *name;
    char letter;
    uint8_t size_shift;
} types[TYPE_LIMIT] = {
    [TYPE_BOOLEAN] = {"boolean", 'Z', 0}, [TYPE_CHAR] = {"char", 'C', 1}, [TYPE_FLOAT] = {"float", 'F', 2},
    [TYPE_DOUBLE] = {"double", 'D', 3},   [TYPE_BYTE] = {"byte", 'B', 0}, [TYPE_SHORT] = {"short", 'S', 1},
    [TYPE_INT] = {"int", 'I', 2},         [TYPE_LONG] = {"long", 'J', 3}, [TYPE_REFERENCE] = {"object", 'L', 2},
    [TYPE_VOID] = {"void", 'V', 0},
};

BasicType type_of_letter(char letter) {
    switch (letter) {
    case 'Z': return TYPE_BOOLEAN;
    case 'C': return TYPE_CHAR;
    case 'F': return TYPE_FLOAT;
    case 'D': return TYPE_DOUBLE;
    case 'B': return TYPE_BYTE;
    case 'S': return TYPE_SHORT;
    case 'I': return TYPE_INT;
    case 'J': return TYPE_LONG;
    case 'V': return TYPE_VOID;
    default: return TYPE_REFERENCE;
    }
}

char type_letter(BasicType type) { return types[type].letter; }
const char *type_name(BasicType type) { return types[type].name; }
unsigned type_size_shift(BasicType type) { return types[type].size_shift; }

static const char *skip_type(const char *text) {
    while (*text == '[') text++;
    return (*text == 'L' ? strchr(text, ';') : text) + 1;
}

DescribedType descriptor_type_at(const char *text) {
    return (DescribedType){text, skip_type(text) - text, type_of_letter(*text)};
}

bool descriptor_next_parameter(const char *method_descriptor, DescribedType *parameter) {
    const char *next = parameter->text ? parameter->text + parameter->length : method_descriptor + 1;
    if (*next == ')') return false;
    *parameter = descriptor_type_at(next);
    return true;
}

// A class name may contain a parenthesis, so the parameters cannot be skipped by searching for one.
MethodShape descriptor_shape(const char *method_descriptor) {
    MethodShape shape = {0};
    const char *at = method_descriptor + 1;
    for (; *at != ')'; at = skip_type(at)) {
        shape.parameter_count++;
        shape.parameter_slots += *at == 'J' || *at == 'D' ? 2 : 1;
    }
    shape.result = at + 1;
    return shape;
}

DescribedType descriptor_result(const char *method_descriptor) {
    return descriptor_type_at(descriptor_shape(method_descriptor).result);
}

unsigned descriptor_parameter_count(const char *method_descriptor) {
    return descriptor_shape(method_descriptor).parameter_count;
}

unsigned descriptor_parameter_slots(const char *method_descriptor) {
    return descriptor_shape(method_descriptor).parameter_slots;
}

void text_append_dotted(Text *text, const char *name, size_t length) {
    text_append(text, name, length);
    for (char *at = text->chars + text->length - length; *at; at++)
        if (*at == '/') *at = '.';
}

void descriptor_print_type(Text *text, DescribedType type) {
    size_t dimensions = strspn(type.text, "[");
    if (type.text[dimensions] == 'L')
        text_append_dotted(text, type.text + dimensions + 1, type.length - dimensions - 2);
    else
        text_printf(text, "%s", type_name(type_of_letter(type.text[dimensions])));
    for (size_t i = 0; i < dimensions; i++) text_append(text, "[]", 2);
}

void descriptor_print_method(Text *text, const char *holder, const char *name, const char *descriptor) {
    descriptor_print_type(text, descriptor_result(descriptor));
    text_printf(text, " %s%s%s(", holder ? holder : "", holder ? "." : "", name);
    for (DescribedType parameter = {0}; descriptor_next_parameter(descriptor, &parameter);) {
        if (parameter.text != descriptor + 1) text_append(text, ", ", 2);
        descriptor_print_type(text, parameter);
    }
    text_append(text, ")", 1);
}
