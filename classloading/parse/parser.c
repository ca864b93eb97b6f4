// A class file from end to end (JVMS 4.1).
#include "classloading/parse/parser.h"

#include "classloading/cld.h"

#include <inttypes.h>

#define CLASS_FILE_MAGIC 0xcafebabeU
enum {
    PREVIEW_MINOR_VERSION = 0xffff,
    CLASS_FLAGS = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC | ACC_FINAL | ACC_SUPER | ACC_INTERFACE |
                  ACC_ABSTRACT | ACC_SYNTHETIC | ACC_ANNOTATION | ACC_ENUM,
};

const char *parser_class_name(const Parser *parser) {
    const Symbol *name = parser->class->name ? parser->class->name : parser->source->expected_name;
    return name ? name->text : "<Unknown>";
}

bool parser_fail(Parser *parser, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&parser->error->message, format, arguments);
    va_end(arguments);
    return PARSER_FAIL_PLAINLY(parser, " in class file %s", parser_class_name(parser));
}

bool parser_fail_truncated(Parser *parser) {
    if (parser->attribute_name) return parser_fail(parser, "Wrong %s attribute length", parser->attribute_name);
    return PARSER_FAIL_PLAINLY(parser, "Truncated class file");
}

static bool check_version(Parser *parser, unsigned major, unsigned minor) {
    const char *name = parser_class_name(parser);
    LoadError *error = parser->error;
    unsigned newest = parser->source->newest_version ?: VERSION_JAVA_17;
    if (major < VERSION_OLDEST)
        return load_fail(error, LOAD_UNSUPPORTED_VERSION,
                         "%s (class file version %u.%u) was compiled with an invalid major version", name, major,
                         minor);
    if (major > newest)
        return load_fail(
            error, LOAD_UNSUPPORTED_VERSION,
            "%s has been compiled by a more recent version of the Java Runtime (class file version %u.%u), "
            "this version of the Java Runtime only recognizes class file versions up to %u.0",
            name, major, minor, newest);
    if (major < VERSION_JAVA_12 || minor == 0) return true;
    if (minor != PREVIEW_MINOR_VERSION)
        return load_fail(error, LOAD_UNSUPPORTED_VERSION,
                         "%s (class file version %u.%u) was compiled with an invalid non-zero minor version", name,
                         major, minor);
    if (major != newest)
        return load_fail(error, LOAD_UNSUPPORTED_VERSION,
                         "%s (class file version %u.%u) was compiled with preview features that are unsupported. This "
                         "version of the Java Runtime only recognizes preview features for class file version %u.%u",
                         name, major, minor, newest, minor);
    return parser->source->allows_preview ||
           load_fail(error, LOAD_UNSUPPORTED_VERSION,
                     "Preview features are not enabled for %s (class file version %u.%u). Try running with "
                     "'--enable-preview'",
                     name, major, minor);
}

static bool parse_header(Parser *parser) {
    if (!parser_need(parser, 8)) return false;
    uint32_t magic = take_u4(parser);
    if (magic != CLASS_FILE_MAGIC) return parser_fail(parser, "Incompatible magic value %u", magic);
    unsigned minor = take_u2(parser);
    parser->class->major_version = take_u2(parser);
    return check_version(parser, parser->class->major_version, minor);
}

bool parser_check_class_flags(Parser *parser, unsigned *access) {
    if (*access & ACC_MODULE && parser_is_since(parser, VERSION_JAVA_9))
        return load_fail(parser->error, LOAD_NO_CLASS_DEF, "%s is not a class because access_flag ACC_MODULE is set",
                         parser_class_name(parser));
    unsigned flags = *access & CLASS_FLAGS;
    if (flags & ACC_INTERFACE && !parser_is_since(parser, VERSION_JAVA_6)) flags |= ACC_ABSTRACT;
    *access = flags;
    unsigned forbidden = flags & ACC_INTERFACE ? ACC_SUPER | ACC_ENUM : ACC_ANNOTATION;
    bool is_illegal = (flags & ACC_ABSTRACT ? flags & ACC_FINAL : flags & ACC_INTERFACE) ||
                      (parser_is_since(parser, VERSION_JAVA_5) && flags & forbidden);
    return !is_illegal ||
           PARSER_FAIL_PLAINLY(parser, "Illegal class modifiers in class %s: 0x%X", parser_class_name(parser), flags);
}

// The name gets an entry past the end of the pool, because other constants may share the text that it had.
static bool rename_hidden_class(Parser *parser) {
    Class *class = parser->class;
    const Symbol *given = parser->source->expected_name ? parser->source->expected_name : class->name;
    SCOPED_TEXT(name);
    text_printf(&name, "%s+0x%016" PRIxPTR, given->text, (uintptr_t) class);
    if (name.length > UINT16_MAX) return parser_fail(parser, "The name is too long for a hidden class");
    class->name = symbol_intern(name.chars, name.length);
    ((uint8_t *)class->pool.tags)[class->pool.count] = CONSTANT_UTF8;
    word_store(&class->pool.constants[class->pool.count].utf8, (uintptr_t) class->name);
    return true;
}

static bool names_array(const Parser *parser, unsigned class_index) {
    return constant_text(parser->pool, class_index)->text[0] == '[';
}

static bool parse_this_class(Parser *parser) {
    Class *class = parser->class;
    if (!parser_need(parser, 6)) return false;
    unsigned access = take_u2(parser);
    if (!parser_check_class_flags(parser, &access)) return false;
    class->access = access;
    if (parser->module_tag) return parser_fail(parser, "Unknown constant tag %u", parser->module_tag);
    class->this_index = take_u2(parser);
    if (!parser_has(parser, class->this_index, CONSTANT_CLASS))
        return parser_fail(parser, "Invalid this class index %u in constant pool", class->this_index);
    if (names_array(parser, class->this_index)) return parser_fail(parser, "Bad class name");
    class->name = constant_text(parser->pool, class->this_index);
    const Symbol *expected = parser->source->expected_name;
    if (class->is_hidden) return rename_hidden_class(parser);
    return !expected || expected == class->name ||
           load_fail(parser->error, LOAD_NO_CLASS_DEF, "%s (wrong name: %s)", expected->text, class->name->text);
}

static bool parse_superclass(Parser *parser) {
    Class *class = parser->class;
    unsigned index = class->super_index = take_u2(parser);
    if (!index && class_is_boot_class(class, "java/lang/Object")) return true;
    if (!parser_has(parser, index, CONSTANT_CLASS)) return parser_fail(parser, "Invalid superclass index %u", index);
    if (names_array(parser, index)) return parser_fail(parser, "Bad superclass name");
    if (class_is_interface(class) && !symbol_is(constant_text(parser->pool, index), "java/lang/Object"))
        return parser_fail(parser, "Interfaces must have java.lang.Object as superclass");
    return true;
}

static bool parse_interfaces(Parser *parser) {
    Class *class = parser->class;
    if (!parser_take_count(parser, 2, &class->interface_count)) return false;
    uint16_t *indexes = CLASS_NEW_ARRAY(class, uint16_t, class->interface_count);
    class->interface_indexes = indexes;
    for (unsigned i = 0; i < class->interface_count; i++) {
        indexes[i] = take_u2(parser);
        if (!parser_has(parser, indexes[i], CONSTANT_CLASS))
            return parser_fail(parser, "Interface name has bad constant pool index %u", indexes[i]);
        if (names_array(parser, indexes[i])) return parser_fail(parser, "Bad interface name");
        const Symbol *name = constant_text(parser->pool, indexes[i]);
        for (unsigned earlier = 0; earlier < i; earlier++)
            if (constant_text(parser->pool, indexes[earlier]) == name)
                return parser_fail(parser, "Duplicate interface name \"%s\"", name->text);
    }
    return true;
}

static bool check_end(Parser *parser) {
    const Class *class = parser->class;
    if (parser->bootstraps_needed && !class->pool.bootstraps)
        return parser_fail(parser, "Missing BootstrapMethods attribute");
    if (parser->is_strict && class_find_attribute(class, class->attributes, "NestHost").start &&
        class_find_attribute(class, class->attributes, "NestMembers").start)
        return parser_fail(parser, "Conflicting NestMembers and NestHost attributes");
    return parser->at == parser->end ||
           PARSER_FAIL_PLAINLY(parser, "Extra bytes at the end of class file %s", parser_class_name(parser));
}

// The texts are half of a class file, and other classes have most of them too. So they become symbols, which are
// shared, and only what follows the pool is copied.
static bool keep_what_is_needed(Parser *parser) {
    if (parser->source->bytes_are_permanent) return true;
    constant_pool_intern_texts(parser->pool);
    size_t size_bytes = (size_t)(parser->end - parser->at);
    parser->at = memcpy(class_allocate(parser->class, size_bytes), parser->at, size_bytes);
    parser->end = parser->at + size_bytes;
    return true;
}

Class *class_parse(Cld *cld, const ClassSource *source, LoadError *error) {
    Bytes bytes = source->bytes;
    if (!metadata_check_room(sizeof(Class) + bytes.length, error)) return NULL;
    Class *class = class_new(cld, CLASS_INSTANCE);
    class->is_hidden = source->is_hidden;
    class->is_trusted = source->is_trusted;
    Parser parser = {.at = bytes.start,
                     .end = bytes.start + bytes.length,
                     .source = source,
                     .class = class,
                     .pool = &class->pool,
                     .error = error,
                     .is_strict = !source->is_trusted};
    if (parse_header(&parser) && parse_constant_pool(&parser) && keep_what_is_needed(&parser) &&
        parse_this_class(&parser) && parse_superclass(&parser) && parse_interfaces(&parser) && parse_fields(&parser) &&
        parse_methods(&parser) && parse_attributes(&parser, IN_CLASS, &class->attributes) && check_end(&parser))
        return class;
    class_discard(class);
    return NULL;
}
