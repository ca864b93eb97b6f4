// The verifier's types, and when one may stand for another (JVMS 4.10.1.2).
#include "classloading/verify/verify.h"

static Bytes name_of(VerifyType type) { return (Bytes){type.name, type.name_length}; }

// Of a class or an array.
static VerifyType type_of_descriptor(Bytes descriptor) {
    unsigned dimensions = 0;
    while (descriptor.start[dimensions] == '[') dimensions++;
    bool is_class = descriptor.start[dimensions] == 'L';
    return (VerifyType){.kind = VERIFY_OBJECT,
                        .name = descriptor.start + dimensions + is_class,
                        .name_length = descriptor.length - dimensions - 2 * is_class,
                        .dimensions = dimensions,
                        .has_primitive_element = !is_class};
}

VerifyType verify_type_of_class(Bytes name) {
    if (name.start[0] == '[') return type_of_descriptor(name);
    return (VerifyType){.kind = VERIFY_OBJECT, .name = name.start, .name_length = name.length};
}

VerifyType verify_type_of_letter(char letter) {
    return verify_type(letter == 'J'   ? VERIFY_LONG
                       : letter == 'D' ? VERIFY_DOUBLE
                       : letter == 'F' ? VERIFY_FLOAT
                                       : VERIFY_INT);
}

VerifyType verify_type_of_descriptor(DescribedType type) {
    if (type.basic != TYPE_REFERENCE) return verify_type_of_letter(*type.text);
    return type_of_descriptor((Bytes){(const uint8_t *)type.text, type.length});
}

VerifyType verify_type_named(const char *name) { return verify_type_of_class(bytes_of(name)); }

VerifyType verify_type_of_constant(const ConstantPool *pool, unsigned class_index) {
    return verify_type_of_class(constant_bytes(pool, pool->constants[class_index].first));
}

bool verify_type_equals(VerifyType one, VerifyType other) {
    if (one.kind != other.kind) return false;
    if (one.kind != VERIFY_OBJECT) return one.new_bci == other.new_bci;
    return one.dimensions == other.dimensions && one.has_primitive_element == other.has_primitive_element &&
           bytes_equal(name_of(one), name_of(other));
}

void verify_type_print(Text *text, VerifyType type) {
    static const char *const names[] = {"top",  "integer",           "float", "double",        "long",
                                        "null", "uninitializedThis", "'",     "uninitialized", "second half"};
    text_printf(text, "%s", names[type.kind]);
    if (type.kind == VERIFY_UNINITIALIZED) text_printf(text, " %u", type.new_bci);
    if (type.kind != VERIFY_OBJECT) return;
    for (unsigned i = 0; i < type.dimensions; i++) text_append(text, "[", 1);
    bool is_array_of_class = type.dimensions && !type.has_primitive_element;
    text_printf(text, is_array_of_class ? "L%.*s;'" : "%.*s'", BYTES_ARGUMENTS(name_of(type)));
}

static bool is_spelled(const Symbol *symbol, VerifyType type) {
    return bytes_equal((Bytes){(const uint8_t *)symbol->text, symbol->length}, name_of(type));
}

static void assume(Verifier *verifier, VerifyType from, VerifyType to, const char *complaint, bool is_protected) {
    for (size_t i = verifier->assumptions->count; i-- > 0;) {
        const Assumption *earlier = &verifier->assumptions->items[i];
        if (is_spelled(earlier->from, from) && is_spelled(earlier->to, to) &&
            earlier->is_protected_access == is_protected)
            return;
    }
    VECTOR_PUSH(verifier->assumptions, (Assumption){.from = symbol_intern((const char *)from.name, from.name_length),
                                                    .to = symbol_intern((const char *)to.name, to.name_length),
                                                    .method = verifier->method,
                                                    .complaint = complaint,
                                                    .bci = verifier->bci,
                                                    .is_protected_access = is_protected});
}

static bool may_assign(Verifier *verifier, VerifyType from, VerifyType to, const char *complaint, bool is_protected) {
    if (to.kind == VERIFY_TOP || verify_type_equals(from, to)) return true;
    if (to.kind != VERIFY_OBJECT || from.kind != VERIFY_OBJECT)
        return to.kind == VERIFY_OBJECT && from.kind == VERIFY_NULL;
    if (to.has_primitive_element || from.dimensions < to.dimensions) return false;
    // Strip the dimensions that they share: what is left of `to` is a class.
    bool is_to_object = bytes_spell(name_of(to), "java/lang/Object");
    if (from.dimensions > to.dimensions)
        return is_to_object || bytes_spell(name_of(to), "java/lang/Cloneable") ||
               bytes_spell(name_of(to), "java/io/Serializable");
    if (from.has_primitive_element) return false;
    if (!is_to_object) assume(verifier, from, to, complaint, is_protected);
    return true;
}

static bool fail_assignment(Verifier *verifier, VerifyType from, VerifyType to, const char *complaint) {
    SCOPED_TEXT(reason);
    text_printf(&reason, "Type ");
    verify_type_print(&reason, from);
    text_printf(&reason, " is not assignable to ");
    verify_type_print(&reason, to);
    return verify_fail(verifier, complaint, reason.chars);
}

bool verify_assignable(Verifier *verifier, VerifyType from, VerifyType to, const char *complaint) {
    return may_assign(verifier, from, to, complaint, false) || fail_assignment(verifier, from, to, complaint);
}

bool verify_protected_receiver(Verifier *verifier, VerifyType receiver, const char *complaint) {
    VerifyType self = verify_this_type(verifier);
    return may_assign(verifier, receiver, self, complaint, true) ||
           fail_assignment(verifier, receiver, self, complaint);
}

// Any class passes for an interface, but not so as to reach the protected methods of Object.
bool assumption_needs_source(const Assumption *assumption, const Class *to) {
    return !class_is_interface(to) ||
           (assumption->is_protected_access && symbol_is(assumption->from, "java/lang/Object"));
}

bool assumption_confirm(const Assumption *assumption, const Class *from, const Class *to, LoadError *error) {
    if (!assumption_needs_source(assumption, to) || class_is_subtype(from, to)) return true;
    Verifier place = {.method = assumption->method, .bci = assumption->bci, .error = error};
    return fail_assignment(&place, verify_type_named(assumption->from->text), verify_type_named(assumption->to->text),
                           assumption->complaint);
}

void assumptions_free(Assumptions *assumptions) {
    for (size_t i = 0; i < assumptions->count; i++) {
        symbol_release(assumptions->items[i].from);
        symbol_release(assumptions->items[i].to);
    }
    VECTOR_FREE(assumptions);
}
