// What the parts of the class file parser share.
//
// Invariant: no byte is taken before parser_need() has found it within the file, or within the attribute being read.
// Each function that returns false has filled in the error.
#pragma once

#include "classloading/link/definition.h"

enum {
    VERSION_OLDEST = 45,
    VERSION_JAVA_4 = 48,
    VERSION_JAVA_5 = 49,
    VERSION_JAVA_6 = 50,
    VERSION_JAVA_7 = 51,
    VERSION_JAVA_8 = 52,
    VERSION_JAVA_9 = 53,
    VERSION_JAVA_11 = 55,
    VERSION_JAVA_12 = 56,
    VERSION_JAVA_16 = 60,
    VERSION_JAVA_17 = 61,
};

enum { LOCAL_VARIABLE_BYTES = 10 };

typedef struct {
    const uint8_t *at, *end;
    const char *attribute_name; // Of the attribute that `end` is the end of; NULL for the file's.
    const ClassSource *source;
    Class *class;
    ConstantPool *pool;
    LoadError *error;
    bool is_strict;             // Make every format check.
    unsigned bootstraps_needed; // By the dynamic constants and call sites.
    unsigned module_tag;        // Of a constant that only a module descriptor may have, or 0.
    Field *field;               // The one being read.
    Method *method;
} Parser;

const char *parser_class_name(const Parser *parser);
// A ClassFormatError. The first adds " in class file <name>".
bool parser_fail(Parser *parser, const char *format, ...) PRINTF_LIKE(2);
#define PARSER_FAIL_PLAINLY(parser, ...) load_fail((parser)->error, LOAD_CLASS_FORMAT, __VA_ARGS__)
bool parser_fail_truncated(Parser *parser);

static inline bool parser_need(Parser *parser, size_t size_bytes) {
    return LIKELY(size_bytes <= (size_t)(parser->end - parser->at)) || parser_fail_truncated(parser);
}
static inline uint8_t take_u1(Parser *parser) { return *parser->at++; }
static inline uint16_t take_u2(Parser *parser) { return read_u2((parser->at += 2) - 2); }
static inline uint32_t take_u4(Parser *parser) { return read_u4((parser->at += 4) - 4); }
// A count, and the assurance that so many items of at least this size follow.
static inline bool parser_take_count(Parser *parser, size_t item_bytes, uint16_t *count) {
    if (!parser_need(parser, 2)) return false;
    *count = take_u2(parser);
    return parser_need(parser, *count * item_bytes);
}

static inline bool parser_has(const Parser *parser, unsigned index, ConstantTag tag) {
    return constant_tag(parser->pool, index) == tag;
}
static inline bool parser_is_since(const Parser *parser, unsigned version) {
    return parser->class->major_version >= version;
}

// Check a name and a descriptor, which are Utf8 constants.
bool parser_check_field_name(Parser *parser, unsigned name_index);
bool parser_check_field_signature(Parser *parser, unsigned name_index, unsigned descriptor_index);
bool parser_check_method_signature(Parser *parser, unsigned name_index, unsigned descriptor_index);
bool parser_check_class_flags(Parser *parser, unsigned *access);

bool parse_constant_pool(Parser *parser);
bool parse_fields(Parser *parser);
bool parse_methods(Parser *parser);

typedef enum { IN_CLASS = 1, IN_FIELD = 2, IN_METHOD = 4, IN_CODE = 8, IN_RECORD_COMPONENT = 16 } AttributePlace;
bool parse_attributes(Parser *parser, AttributePlace place, Attributes *attributes);
// In an older class file an attribute of this name means nothing, and is not checked.
unsigned attribute_first_version(const char *name);

// Each reads the body of one attribute.
bool parse_code(Parser *parser);
bool parse_line_numbers(Parser *parser);
bool parse_local_variables(Parser *parser);
bool parse_local_variable_types(Parser *parser);
bool parse_annotations(Parser *parser);
