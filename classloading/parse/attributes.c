// Attribute tables (JVMS 4.7). Most attributes are only checked here, and read in place when they are needed.
#include "classloading/parse/parser.h"
#include "support/table.h"

enum { ATTRIBUTE_HEADER_BYTES = 6, INNER_CLASS_BYTES = 8 };

static bool check_index(Parser *parser, unsigned index, ConstantTag tag) {
    return parser_has(parser, index, tag) ||
           parser_fail(parser, "Invalid constant pool index %u in %s attribute", index, parser->attribute_name);
}

static bool parse_index(Parser *parser, ConstantTag tag) {
    return parser_need(parser, 2) && check_index(parser, take_u2(parser), tag);
}

static bool parse_optional_index(Parser *parser, ConstantTag tag) {
    if (!parser_need(parser, 2)) return false;
    unsigned index = take_u2(parser);
    return !index || check_index(parser, index, tag);
}

static bool parse_list(Parser *parser, bool (*parse_item)(Parser *parser)) {
    uint16_t count;
    if (!parser_take_count(parser, 2, &count)) return false;
    for (; count; count--)
        if (!parse_item(parser)) return false;
    return true;
}

static bool parse_nothing(Parser *parser) { return true; }
static bool parse_text(Parser *parser) { return parse_index(parser, CONSTANT_UTF8); }
static bool parse_class(Parser *parser) { return parse_index(parser, CONSTANT_CLASS); }
static bool parse_classes(Parser *parser) { return parse_list(parser, parse_class); }

static bool skip_body(Parser *parser) {
    parser->at = parser->end;
    return true;
}

static ConstantTag tag_of_constant_value(const Field *field) {
    switch (field->type) {
    case TYPE_LONG: return CONSTANT_LONG;
    case TYPE_FLOAT: return CONSTANT_FLOAT;
    case TYPE_DOUBLE: return CONSTANT_DOUBLE;
    case TYPE_REFERENCE: return CONSTANT_STRING;
    default: return CONSTANT_INTEGER;
    }
}

static bool parse_constant_value(Parser *parser) {
    Field *field = parser->field;
    if (!field_is_static(field)) return skip_body(parser);
    if (!parser_need(parser, 2)) return false;
    field->constant_index = take_u2(parser);
    if (field->type == TYPE_REFERENCE && !symbol_is(field->descriptor, "Ljava/lang/String;"))
        return parser_fail(parser, "Bad string initial value");
    return parser_has(parser, field->constant_index, tag_of_constant_value(field)) ||
           parser_fail(parser, "Inconsistent constant value type");
}

// The names are checked by the library, which has an exception of its own for them.
static bool parse_method_parameters(Parser *parser) {
    if (!parser_need(parser, 1)) return false;
    size_t size_bytes = take_u1(parser) * (size_t)4;
    if (!parser_need(parser, size_bytes)) return false;
    parser->at += size_bytes;
    return true;
}

static bool parse_inner_class(Parser *parser) {
    const uint8_t *entry = parser->at;
    if (!parser_need(parser, INNER_CLASS_BYTES) || !parse_class(parser) ||
        !parse_optional_index(parser, CONSTANT_CLASS) || !parse_optional_index(parser, CONSTANT_UTF8))
        return false;
    unsigned inner = read_u2(entry), outer = read_u2(entry + 2), access = take_u2(parser);
    if (inner == outer) return parser_fail(parser, "Class is both outer and inner class");
    if (outer && constant_bytes(parser->pool, parser->pool->constants[outer].first).start[0] == '[')
        return parser_fail(parser, "Outer class is an array class in InnerClasses attribute");
    return parser_check_class_flags(parser, &access);
}

static bool is_same_inner_class(const void *entry, const void *other) {
    return !memcmp(entry, other, INNER_CLASS_BYTES);
}

static bool repeats_inner_class(const uint8_t *entry, const uint8_t *end) {
    Table seen = {0};
    for (; entry < end; entry += INNER_CLASS_BYTES) {
        uint32_t hash = hash_bytes(entry, INNER_CLASS_BYTES);
        if (table_find(&seen, hash, is_same_inner_class, entry)) break;
        table_add(&seen, hash, (void *)entry);
    }
    table_free(&seen);
    return entry < end;
}

// Compilers before Java 5 did repeat entries.
static bool parse_inner_classes(Parser *parser) {
    const uint8_t *list = parser->at;
    if (!parse_list(parser, parse_inner_class)) return false;
    return !parser_is_since(parser, VERSION_JAVA_5) || !repeats_inner_class(list + 2, parser->at) ||
           parser_fail(parser, "Duplicate entry in InnerClasses attribute");
}

static bool parse_enclosing_method(Parser *parser) {
    return parse_class(parser) && parse_optional_index(parser, CONSTANT_NAME_AND_TYPE);
}

static bool is_loadable(unsigned tag) {
    return (tag >= CONSTANT_INTEGER && tag <= CONSTANT_STRING) ||
           (tag >= CONSTANT_METHOD_HANDLE && tag <= CONSTANT_DYNAMIC);
}

static bool parse_bootstrap_method(Parser *parser, BootstrapMethod *bootstrap) {
    if (!parse_index(parser, CONSTANT_METHOD_HANDLE)) return false;
    bootstrap->method_handle_index = read_u2(parser->at - 2);
    if (!parser_take_count(parser, 2, &bootstrap->argument_count)) return false;
    uint16_t *arguments = CLASS_NEW_ARRAY(parser->class, uint16_t, bootstrap->argument_count);
    bootstrap->arguments = arguments;
    for (unsigned i = 0; i < bootstrap->argument_count; i++) {
        arguments[i] = take_u2(parser);
        if (!is_loadable(constant_tag(parser->pool, arguments[i])))
            return parser_fail(parser, "argument_index %u has bad constant type", arguments[i]);
    }
    return true;
}

static bool parse_bootstrap_methods(Parser *parser) {
    ConstantPool *pool = parser->pool;
    if (!parser_take_count(parser, 4, &pool->bootstrap_count)) return false;
    if (pool->bootstrap_count < parser->bootstraps_needed)
        return parser_fail(parser, "Short length on BootstrapMethods");
    BootstrapMethod *bootstraps = CLASS_NEW_ARRAY(parser->class, BootstrapMethod, pool->bootstrap_count);
    pool->bootstraps = bootstraps;
    for (unsigned i = 0; i < pool->bootstrap_count; i++)
        if (!parse_bootstrap_method(parser, &bootstraps[i])) return false;
    return true;
}

static bool parse_record_component(Parser *parser) {
    const uint8_t *component = parser->at;
    Attributes attributes;
    if (!parse_text(parser)) return false; // The name, then the descriptor.
    return parse_text(parser) && parser_check_field_signature(parser, read_u2(component), read_u2(component + 2)) &&
           parse_attributes(parser, IN_RECORD_COMPONENT, &attributes);
}

static bool parse_record(Parser *parser) {
    Class *class = parser->class;
    class->is_record = class->access & ACC_FINAL && class->super_index &&
                       symbol_is(constant_text(parser->pool, class->super_index), "java/lang/Record");
    return parse_list(parser, parse_record_component);
}

static bool parse_permitted_subclasses(Parser *parser) {
    if (parser->class->access & ACC_FINAL) return parser_fail(parser, "PermittedSubclasses attribute in final class");
    return parse_classes(parser);
}

typedef struct {
    Bytes name;
    bool (*parse)(Parser *parser);
    uint8_t places, first_version;
    uint8_t flags;
} AttributeRule;

enum {
    IN_DECLARATION = IN_CLASS | IN_FIELD | IN_METHOD | IN_RECORD_COMPONENT,
    MAY_REPEAT = 1,
    IS_READ = 2, // Gives something to the Class, so it is parsed for a trusted class too.
};

#define NAME(text) \
    { (const uint8_t *)(text), sizeof(text) - 1 }
// Those that are read come first, and the rest by how common they are.
static const AttributeRule rules[] = {
    {NAME("Code"), parse_code, IN_METHOD, 0, IS_READ},
    {NAME("ConstantValue"), parse_constant_value, IN_FIELD, 0, IS_READ},
    {NAME("RuntimeVisibleAnnotations"), parse_annotations, IN_DECLARATION, VERSION_JAVA_5, IS_READ},
    {NAME("BootstrapMethods"), parse_bootstrap_methods, IN_CLASS, VERSION_JAVA_7, IS_READ},
    {NAME("Record"), parse_record, IN_CLASS, VERSION_JAVA_16, IS_READ},
    {NAME("LineNumberTable"), parse_line_numbers, IN_CODE, 0, MAY_REPEAT},
    {NAME("LocalVariableTable"), parse_local_variables, IN_CODE, 0, MAY_REPEAT},
    {NAME("StackMapTable"), skip_body, IN_CODE, VERSION_JAVA_6, 0},
    {NAME("LocalVariableTypeTable"), parse_local_variable_types, IN_CODE, VERSION_JAVA_5, MAY_REPEAT},
    {NAME("Signature"), parse_text, IN_DECLARATION, VERSION_JAVA_5, 0},
    {NAME("Exceptions"), parse_classes, IN_METHOD, 0, 0},
    {NAME("SourceFile"), parse_text, IN_CLASS, 0, 0},
    {NAME("InnerClasses"), parse_inner_classes, IN_CLASS, 0, 0},
    {NAME("NestHost"), parse_class, IN_CLASS, VERSION_JAVA_11, 0},
    {NAME("NestMembers"), parse_classes, IN_CLASS, VERSION_JAVA_11, 0},
    {NAME("EnclosingMethod"), parse_enclosing_method, IN_CLASS, VERSION_JAVA_5, 0},
    {NAME("MethodParameters"), parse_method_parameters, IN_METHOD, 0, 0},
    {NAME("PermittedSubclasses"), parse_permitted_subclasses, IN_CLASS, VERSION_JAVA_17, 0},
    {NAME("Synthetic"), parse_nothing, IN_CLASS | IN_FIELD | IN_METHOD, 0, MAY_REPEAT},
    {NAME("Deprecated"), parse_nothing, IN_CLASS | IN_FIELD | IN_METHOD, 0, MAY_REPEAT},
    {NAME("SourceDebugExtension"), skip_body, IN_CLASS, 0, 0},
    {NAME("AnnotationDefault"), skip_body, IN_METHOD, VERSION_JAVA_5, 0},
    {NAME("RuntimeInvisibleAnnotations"), skip_body, IN_DECLARATION, VERSION_JAVA_5, 0},
    {NAME("RuntimeVisibleParameterAnnotations"), skip_body, IN_METHOD, VERSION_JAVA_5, 0},
    {NAME("RuntimeInvisibleParameterAnnotations"), skip_body, IN_METHOD, VERSION_JAVA_5, 0},
    {NAME("RuntimeVisibleTypeAnnotations"), skip_body, IN_DECLARATION, VERSION_JAVA_5, 0},
    {NAME("RuntimeInvisibleTypeAnnotations"), skip_body, IN_DECLARATION, VERSION_JAVA_5, 0},
};
_Static_assert(COUNT_OF(rules) <= 32, "parse_attributes() has one bit for each rule");

static const AttributeRule *find_rule(Bytes name, bool only_if_read) {
    for (const AttributeRule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        if (only_if_read && !(rule->flags & IS_READ)) break;
        if (bytes_equal(name, rule->name)) return rule;
    }
    return NULL;
}

unsigned attribute_first_version(const char *name) {
    const AttributeRule *rule = find_rule(bytes_of(name), false);
    return rule ? rule->first_version : 0;
}

static bool parse_body(Parser *parser, const AttributeRule *rule, uint32_t length) {
    const uint8_t *outer_end = parser->end;
    const char *outer_name = parser->attribute_name;
    parser->end = parser->at + length;
    parser->attribute_name = (const char *)rule->name.start;
    if (!rule->parse(parser)) return false;
    if (parser->at != parser->end) return parser_fail_truncated(parser);
    parser->end = outer_end;
    parser->attribute_name = outer_name;
    return true;
}

// Before Java 5 this attribute stood for the flag.
static void mark_synthetic(Parser *parser) {
    Method *method = parser->method;
    *(method ? &method->access : parser->field ? &parser->field->access : &parser->class->access) |= ACC_SYNTHETIC;
}

bool parse_attributes(Parser *parser, AttributePlace place, Attributes *attributes) {
    attributes->table = parser->at;
    uint16_t count;
    if (!parser_take_count(parser, ATTRIBUTE_HEADER_BYTES, &count)) return false;
    for (uint32_t seen = 0; count; count--) {
        if (!parser_need(parser, ATTRIBUTE_HEADER_BYTES)) return false;
        unsigned name_index = take_u2(parser);
        uint32_t length = take_u4(parser);
        if (!parser_has(parser, name_index, CONSTANT_UTF8))
            return parser_fail(parser, "Invalid attribute name index %u", name_index);
        if (!parser_need(parser, length)) return false;
        const AttributeRule *rule = find_rule(constant_bytes(parser->pool, name_index), !parser->is_strict);
        if (!rule || !(rule->places & place) || !parser_is_since(parser, rule->first_version)) {
            parser->at += length;
            continue;
        }
        uint32_t bit = 1U << (rule - rules);
        if (seen & bit && !(rule->flags & MAY_REPEAT))
            return parser_fail(parser, "Multiple '%.*s' attributes", BYTES_ARGUMENTS(rule->name));
        seen |= bit;
        if (!parse_body(parser, rule, length)) return false;
        if (bytes_spell(rule->name, "Synthetic")) mark_synthetic(parser);
    }
    return true;
}
