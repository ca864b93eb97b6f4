// Fields and methods (JVMS 4.5 and 4.6), and the fields that the VM adds to classes of the library.
#include "classloading/cld.h"
#include "classloading/parse/parser.h"
#include "classloading/parts/names.h"

enum {
    MEMBER_BYTES = 8, // With no attributes.
    VISIBILITY = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED,
    FIELD_FLAGS = VISIBILITY | ACC_STATIC | ACC_FINAL | ACC_VOLATILE | ACC_TRANSIENT | ACC_SYNTHETIC | ACC_ENUM,
    METHOD_FLAGS = VISIBILITY | ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_BRIDGE | ACC_VARARGS | ACC_NATIVE |
                   ACC_ABSTRACT | ACC_STRICT | ACC_SYNTHETIC,
};

// The primitives of a class are laid out first and in this order, which gives the offsets of gc/object.h.
static const struct {
    const char *holder, *name, *descriptor;
} injected_fields[] = {
    {"java/lang/Class", "vm_area", "J"},
    {"java/lang/Class", "vm_size", "I"},
    {"java/lang/Class", "vm_ref_count", "I"},
    {"java/lang/Class", "vm_class", "J"},
    {"java/lang/Class", "vm_protection_domain", "Ljava/lang/Object;"},
    {"java/lang/Class", "vm_signers", "Ljava/lang/Object;"},
    {"java/lang/ClassLoader", "vm_area", "J"},
    {"java/lang/ClassLoader", "vm_made_ns", "J"},
    {"java/lang/ClassLoader", "vm_origin", "Ljava/lang/Object;"},
    {"jdk/internal/loader/URLClassPath", "vm_closed_ns", "J"},
    {"java/lang/Module", "vm_module", "J"},
    {"jdk/internal/vm/Continuation", "vm_frames", "Ljava/lang/Object;"},
    {"java/lang/invoke/MemberName", "vm_index", "J"},
    {"java/lang/invoke/ResolvedMethodName", "vm_method", "J"},
    {"java/lang/invoke/ResolvedMethodName", "vm_holder", "Ljava/lang/Object;"},
    {"java/lang/invoke/ResolvedMethodName", "vm_source", "Ljava/lang/Object;"},
};

static unsigned count_injected_fields(const Class *class) {
    unsigned count = 0;
    for (size_t i = 0; i < COUNT_OF(injected_fields); i++)
        count += class_is_boot_class(class, injected_fields[i].holder);
    return count;
}

static void inject_fields(Class *class) {
    for (size_t i = 0; i < COUNT_OF(injected_fields); i++)
        if (class_is_boot_class(class, injected_fields[i].holder))
            class->fields[class->field_count++] = (Field){.holder = class,
                                                          .name = symbol_of(injected_fields[i].name),
                                                          .descriptor = symbol_of(injected_fields[i].descriptor),
                                                          .access = ACC_PRIVATE,
                                                          .traits = TRAIT_INJECTED,
                                                          .type = type_of_letter(*injected_fields[i].descriptor)};
}

typedef struct {
    Symbol *name, *descriptor;
} Signature;

static bool parse_signature(Parser *parser, bool is_method, Signature *signature) {
    const char *kind = is_method ? "method" : "field";
    unsigned name = take_u2(parser), descriptor = take_u2(parser);
    if (!parser_has(parser, name, CONSTANT_UTF8))
        return parser_fail(parser, "Invalid constant pool index %u for %s name", name, kind);
    if (!parser_has(parser, descriptor, CONSTANT_UTF8))
        return parser_fail(parser, "Invalid constant pool index %u for %s signature", descriptor, kind);
    *signature = (Signature){constant_symbol(parser->pool, name), constant_symbol(parser->pool, descriptor)};
    if (!parser->is_strict) return true;
    return is_method ? parser_check_method_signature(parser, name, descriptor)
                     : parser_check_field_signature(parser, name, descriptor);
}

static bool is_same_signature(const void *entry, const void *key) { return !memcmp(entry, key, sizeof(Signature)); }

// In both a Field and a Method the name is followed by the descriptor.
_Static_assert(offsetof(Field, descriptor) - offsetof(Field, name) == offsetof(Signature, descriptor), "Field");
_Static_assert(offsetof(Method, descriptor) - offsetof(Method, name) == offsetof(Signature, descriptor), "Method");

static bool check_distinct(Parser *parser, const char *kind, char *first_signature, size_t stride, unsigned count) {
    if (!parser->is_strict || count < 2) return true;
    Table seen = {0};
    const Signature *twin = NULL;
    for (unsigned i = 0; i < count && !twin; i++) {
        Signature *signature = (Signature *)(first_signature + i * stride);
        uint32_t hash = signature_hash(signature->name, signature->descriptor);
        twin = table_find(&seen, hash, is_same_signature, signature);
        table_add(&seen, hash, signature);
    }
    table_free(&seen);
    return !twin || parser_fail(parser, "Duplicate %s name \"%s\" with signature \"%s\"", kind, twin->name->text,
                                twin->descriptor->text);
}

static bool has_one_visibility_at_most(unsigned access) { return __builtin_popcount(access & VISIBILITY) <= 1; }

static bool are_legal_field_flags(const Parser *parser, unsigned access) {
    if (!class_is_interface(parser->class))
        return has_one_visibility_at_most(access) && !(access & ACC_FINAL && access & ACC_VOLATILE);
    unsigned optional = ACC_SYNTHETIC | (parser_is_since(parser, VERSION_JAVA_5) ? 0 : ACC_ENUM);
    return (access & ~optional) == (ACC_PUBLIC | ACC_STATIC | ACC_FINAL);
}

static bool parse_field(Parser *parser, Field *field) {
    if (!parser_need(parser, MEMBER_BYTES)) return false;
    field->holder = parser->class;
    field->access = take_u2(parser) & FIELD_FLAGS;
    if (parser->is_strict && !are_legal_field_flags(parser, field->access))
        return PARSER_FAIL_PLAINLY(parser, "Illegal field modifiers in class %s: 0x%X", parser_class_name(parser),
                                   field->access);
    Signature signature;
    if (!parse_signature(parser, false, &signature)) return false;
    field->name = signature.name;
    field->descriptor = signature.descriptor;
    field->type = type_of_letter(field->descriptor->text[0]);
    if (symbol_is(field->name, "referent") && class_is_boot_class(parser->class, "java/lang/ref/Reference"))
        field->traits |= TRAIT_REFERENT;
    parser->field = field;
    return parse_attributes(parser, IN_FIELD, &field->attributes);
}

bool parse_fields(Parser *parser) {
    Class *class = parser->class;
    if (!parser_take_count(parser, MEMBER_BYTES, &class->field_count)) return false;
    unsigned injected_count = count_injected_fields(class);
    class->fields = CLASS_NEW_ARRAY(class, Field, class->field_count + injected_count);
    for (unsigned i = 0; i < class->field_count; i++)
        if (!parse_field(parser, &class->fields[i])) return false;
    parser->field = NULL;
    if (injected_count) inject_fields(class);
    return check_distinct(parser, "field", (char *)&class->fields->name, sizeof(Field), class->field_count);
}

// Old class files are held to the rules of their day.
static unsigned forbidden_method_flags(const Parser *parser, const Method *method) {
    bool is_since_5 = parser_is_since(parser, VERSION_JAVA_5);
    unsigned forbidden = 0;
    if (method->access & ACC_ABSTRACT) {
        forbidden |= ACC_PRIVATE | ACC_STATIC | ACC_FINAL | ACC_NATIVE;
        if (is_since_5) forbidden |= ACC_SYNCHRONIZED | (parser_is_since(parser, VERSION_JAVA_17) ? 0 : ACC_STRICT);
    }
    if (method->traits & TRAIT_CONSTRUCTOR)
        forbidden |=
            ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE | ACC_ABSTRACT | (is_since_5 ? ACC_BRIDGE : 0);
    if (class_is_interface(parser->class) && is_since_5)
        forbidden |= ACC_PROTECTED | ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE;
    return forbidden;
}

static bool are_legal_method_flags(const Parser *parser, const Method *method) {
    unsigned access = method->access;
    if (!has_one_visibility_at_most(access) || access & forbidden_method_flags(parser, method)) return false;
    if (!class_is_interface(parser->class)) return true;
    if (parser_is_since(parser, VERSION_JAVA_8)) return access & (ACC_PUBLIC | ACC_PRIVATE);
    return access & ACC_PUBLIC && access & ACC_ABSTRACT;
}

static bool check_method_flags(Parser *parser, Method *method) {
    if (method->name->text[0] == '<' && symbol_is(method->name, "<clinit>")) {
        if (!method_is_static(method) && parser_is_since(parser, VERSION_JAVA_7))
            return parser_fail(parser, "Method <clinit> is not static");
        method->access = ACC_STATIC; // Its other flags mean nothing.
        return true;
    }
    if (method->name->text[0] == '<') {
        if (class_is_interface(parser->class))
            return parser_fail(parser, "Interface cannot have a method named <init>");
        method->traits |= TRAIT_CONSTRUCTOR;
    }
    return !parser->is_strict || are_legal_method_flags(parser, method) ||
           PARSER_FAIL_PLAINLY(parser, "Method %s in class %s has illegal modifiers: 0x%X", method->name->text,
                               parser_class_name(parser), method->access);
}

// JVMS 2.9.3
static bool is_signature_polymorphic(const Method *method) {
    return method_is_native(method) && method->access & ACC_VARARGS &&
           (class_is_boot_class(method->holder, "java/lang/invoke/MethodHandle") ||
            class_is_boot_class(method->holder, "java/lang/invoke/VarHandle"));
}

static bool parse_method(Parser *parser, Method *method) {
    if (!parser_need(parser, MEMBER_BYTES)) return false;
    Class *class = method->holder = parser->class;
    method->table_index = NO_TABLE_INDEX;
    method->access = take_u2(parser) & METHOD_FLAGS;
    Signature signature;
    if (!parse_signature(parser, true, &signature)) return false;
    method->name = signature.name;
    method->descriptor = signature.descriptor;
    if (!check_method_flags(parser, method)) return false;

    MethodShape shape = descriptor_shape(method->descriptor->text);
    unsigned argument_slots = shape.parameter_slots + !method_is_static(method);
    if (argument_slots > MAX_ARGUMENT_SLOTS) return parser_fail(parser, "Too many arguments in method signature");
    method->argument_slots = argument_slots;
    method->result_type = type_of_letter(*shape.result);
    if (class->is_hidden) method->traits |= TRAIT_HIDDEN;
    if (is_signature_polymorphic(method)) method->traits |= TRAIT_POLYMORPHIC;
    if (class_is_interface(class) && !(method->access & (ACC_ABSTRACT | ACC_STATIC))) class->has_default_methods = true;

    parser->method = method;
    if (!parse_attributes(parser, IN_METHOD, &method->attributes)) return false;
    return method->code || method->access & (ACC_NATIVE | ACC_ABSTRACT) ||
           parser_fail(parser, "Absent Code attribute in method that is not native or abstract");
}

bool parse_methods(Parser *parser) {
    Class *class = parser->class;
    if (!parser_take_count(parser, MEMBER_BYTES, &class->method_count)) return false;
    class->methods = CLASS_NEW_ARRAY(class, Method, class->method_count);
    for (unsigned i = 0; i < class->method_count; i++)
        if (!parse_method(parser, &class->methods[i])) return false;
    parser->method = NULL;
    return check_distinct(parser, "method", (char *)&class->methods->name, sizeof(Method), class->method_count);
}
