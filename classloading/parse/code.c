// The Code attribute and its tables (JVMS 4.7.3). The instructions are the verifier's to check.
#include "classloading/parse/parser.h"
#include "support/table.h"

enum { MAX_CODE_BYTES = 65535, HANDLER_BYTES = 8, LINE_BYTES = 4 };

static bool parse_handler(Parser *parser, ExceptionHandler *handler) {
    handler->start_bci = take_u2(parser);
    handler->end_bci = take_u2(parser);
    handler->handler_bci = take_u2(parser);
    handler->catch_index = take_u2(parser);
    unsigned code_length = parser->method->code_length;
    if (handler->start_bci >= handler->end_bci || handler->end_bci > code_length)
        return parser_fail(parser, "Illegal exception table range");
    if (handler->handler_bci >= code_length) return parser_fail(parser, "Illegal exception table handler");
    return !handler->catch_index || parser_has(parser, handler->catch_index, CONSTANT_CLASS) ||
           parser_fail(parser, "Catch type in exception table has bad constant type");
}

static bool parse_handlers(Parser *parser) {
    Method *method = parser->method;
    if (!parser_take_count(parser, HANDLER_BYTES, &method->handler_count)) return false;
    if (!method->handler_count) return true;
    ExceptionHandler *handlers = CLASS_NEW_ARRAY(parser->class, ExceptionHandler, method->handler_count);
    method->handlers = handlers;
    for (unsigned i = 0; i < method->handler_count; i++)
        if (!parse_handler(parser, &handlers[i])) return false;
    return true;
}

// A local variable is known by its range, its name and its slot: all of an entry but the type.
enum { RANGE_AND_NAME_BYTES = 6, NAME_OFFSET = 4, SLOT_OFFSET = 8 };

static uint32_t hash_variable(const uint8_t *entry) {
    return hash_bytes(entry, RANGE_AND_NAME_BYTES) + read_u2(entry + SLOT_OFFSET);
}

static bool is_same_variable(const void *entry, const void *other) {
    return !memcmp(entry, other, RANGE_AND_NAME_BYTES) &&
           read_u2((const uint8_t *)entry + SLOT_OFFSET) == read_u2((const uint8_t *)other + SLOT_OFFSET);
}

static bool fail_variable(Parser *parser, const char *before, const uint8_t *entry, const char *after) {
    Bytes name = constant_bytes(parser->pool, read_u2(entry + NAME_OFFSET));
    return parser_fail(parser, "%s entry for '%.*s'%s", before, BYTES_ARGUMENTS(name), after);
}

// Gathers the entries of all tables of one kind. Each must be new, and one of `declared` if that is given.
static bool gather_variables(Parser *parser, const char *kind, Table *seen, const Table *declared) {
    AttributeCursor cursor = first_attribute(method_code_attributes(parser->method));
    for (Bytes table; (table = next_attribute_named(parser->class, &cursor, kind)).start;)
        for (uint32_t offset = 2; offset < table.length; offset += LOCAL_VARIABLE_BYTES) {
            const uint8_t *entry = table.start + offset;
            uint32_t hash = hash_variable(entry);
            if (table_find(seen, hash, is_same_variable, entry))
                return fail_variable(parser, "Duplicated", entry,
                                     declared ? " in LocalVariableTypeTable" : " in LocalVariableTable");
            if (declared && !table_find(declared, hash, is_same_variable, entry))
                return fail_variable(parser, "LocalVariableTypeTable", entry, " matches none of LocalVariableTable");
            table_add(seen, hash, (void *)entry);
        }
    return true;
}

// Compilers before Java 5 did repeat entries.
static bool check_variables_are_distinct(Parser *parser) {
    if (!parser_is_since(parser, VERSION_JAVA_5)) return true;
    Table declared = {0}, generic = {0};
    bool are_distinct = gather_variables(parser, "LocalVariableTable", &declared, NULL) &&
                        (!declared.count || gather_variables(parser, "LocalVariableTypeTable", &generic, &declared));
    table_free(&declared);
    table_free(&generic);
    return are_distinct;
}

bool parse_code(Parser *parser) {
    Method *method = parser->method;
    if (method->access & (ACC_NATIVE | ACC_ABSTRACT))
        return parser_fail(parser, "Code attribute in native or abstract methods");
    if (!parser_need(parser, 8)) return false;
    method->max_stack = take_u2(parser);
    method->max_locals = take_u2(parser);
    uint32_t length = take_u4(parser);
    if (method->argument_slots > method->max_locals) return parser_fail(parser, "Arguments can't fit into locals");
    if (!length || length > MAX_CODE_BYTES) return parser_fail(parser, "Invalid method Code length %u", length);
    if (!parser_need(parser, length)) return false;
    method->code = parser->at;
    method->code_length = length;
    parser->at += length;
    if (!parse_handlers(parser)) return false;
    if (parser->is_strict)
        return parse_attributes(parser, IN_CODE, &(Attributes){0}) && check_variables_are_distinct(parser);
    parser->at = parser->end;
    return true;
}

bool parse_line_numbers(Parser *parser) {
    uint16_t count;
    if (!parser_take_count(parser, LINE_BYTES, &count)) return false;
    for (; count; count--, parser->at += LINE_BYTES)
        if (read_u2(parser->at) >= parser->method->code_length)
            return parser_fail(parser, "Invalid pc in LineNumberTable");
    return true;
}

static bool parse_local_variable(Parser *parser, bool has_descriptor) {
    const Method *method = parser->method;
    const char *table = parser->attribute_name;
    unsigned start = take_u2(parser), length = take_u2(parser);
    unsigned name = take_u2(parser), type = take_u2(parser), slot = take_u2(parser);
    if (start >= method->code_length) return parser_fail(parser, "Invalid pc %u in %s", start, table);
    if (start + length > method->code_length) return parser_fail(parser, "Invalid length %u in %s", length, table);
    if (!parser_has(parser, name, CONSTANT_UTF8))
        return parser_fail(parser, "Name index %u in %s has bad constant type", name, table);
    if (!parser_has(parser, type, CONSTANT_UTF8))
        return parser_fail(parser, "Signature index %u in %s has bad constant type", type, table);
    if (!has_descriptor && !parser_check_field_name(parser, name)) return false;
    unsigned slot_count = 1;
    if (has_descriptor) {
        if (!parser_check_field_signature(parser, name, type)) return false;
        slot_count = type_slot_count(type_of_letter((char)constant_bytes(parser->pool, type).start[0]));
    }
    return slot + slot_count <= method->max_locals || parser_fail(parser, "Invalid index %u in %s", slot, table);
}

static bool parse_local_variable_table(Parser *parser, bool has_descriptors) {
    uint16_t count;
    if (!parser_take_count(parser, LOCAL_VARIABLE_BYTES, &count)) return false;
    for (; count; count--)
        if (!parse_local_variable(parser, has_descriptors)) return false;
    return true;
}

bool parse_local_variables(Parser *parser) { return parse_local_variable_table(parser, true); }
bool parse_local_variable_types(Parser *parser) { return parse_local_variable_table(parser, false); }
