// The constant pool (JVMS 4.4): one pass reads it, and for an untrusted class two more check it.
#include "classloading/parse/parser.h"
#include "classloading/parts/names.h"

static bool check_tag_version(Parser *parser, unsigned tag) {
    return parser_is_since(parser, tag == CONSTANT_DYNAMIC ? VERSION_JAVA_11 : VERSION_JAVA_7) ||
           parser_fail(parser, "Class file version does not support constant tag %u", tag);
}

static bool read_utf8(Parser *parser, Constant *constant) {
    word_store(&constant->utf8, constant_unread_utf8(parser->at));
    uint16_t length = take_u2(parser);
    if (!parser_need(parser, length)) return false;
    if (parser->is_strict && !is_legal_utf8((Bytes){parser->at, length}, !parser_is_since(parser, VERSION_JAVA_4)))
        return parser_fail(parser, "Illegal UTF8 string in constant pool");
    parser->at += length;
    return true;
}

static void read_pair(Parser *parser, Constant *constant) {
    constant->first = take_u2(parser);
    constant->second = take_u2(parser);
}

// Four bytes are known to follow the tag.
ALWAYS_INLINE bool read_constant(Parser *parser, unsigned tag, Constant *constant) {
    switch (tag) {
    case CONSTANT_UTF8: return read_utf8(parser, constant);
    case CONSTANT_INTEGER:
    case CONSTANT_FLOAT: constant->bits = take_u4(parser); return true;
    case CONSTANT_LONG:
    case CONSTANT_DOUBLE:
        if (!parser_need(parser, 8)) return false;
        constant->bits = (uint64_t)take_u4(parser) << 32;
        constant->bits |= take_u4(parser);
        return true;
    case CONSTANT_CLASS:
    case CONSTANT_STRING: constant->first = take_u2(parser); return true;
    case CONSTANT_FIELD:
    case CONSTANT_METHOD:
    case CONSTANT_INTERFACE_METHOD:
    case CONSTANT_NAME_AND_TYPE: read_pair(parser, constant); return true;
    case CONSTANT_METHOD_HANDLE:
        constant->first = take_u1(parser);
        constant->second = take_u2(parser);
        return check_tag_version(parser, tag);
    case CONSTANT_METHOD_TYPE: constant->first = take_u2(parser); return check_tag_version(parser, tag);
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        read_pair(parser, constant);
        parser->bootstraps_needed = MAX(parser->bootstraps_needed, constant->first + 1U);
        return check_tag_version(parser, tag);
    case CONSTANT_MODULE:
    case CONSTANT_PACKAGE:
        if (!parser_is_since(parser, VERSION_JAVA_9)) break;
        // Refused once the flags have shown whether this is a module descriptor, which has an error of its own.
        parser->module_tag = tag;
        constant->first = take_u2(parser);
        return true;
    default: break;
    }
    return parser_fail(parser, "Unknown constant tag %u", tag);
}

static bool expect(Parser *parser, unsigned index, ConstantTag tag) {
    return parser_has(parser, index, tag) || parser_fail(parser, "Invalid constant pool index %u", index);
}

static bool check_method_handle_target(Parser *parser, unsigned index, Constant handle) {
    unsigned kind = handle.first, tag = constant_tag(parser->pool, handle.second);
    if (kind < KIND_GET_FIELD || kind > KIND_INVOKE_INTERFACE)
        return parser_fail(parser, "Bad method handle kind at constant pool index %u", index);
    if ((kind == KIND_INVOKE_STATIC || kind == KIND_INVOKE_SPECIAL) && tag == CONSTANT_INTERFACE_METHOD &&
        parser_is_since(parser, VERSION_JAVA_8))
        return true;
    if (kind <= KIND_PUT_STATIC) return expect(parser, handle.second, CONSTANT_FIELD);
    return expect(parser, handle.second, kind == KIND_INVOKE_INTERFACE ? CONSTANT_INTERFACE_METHOD : CONSTANT_METHOD);
}

static bool check_operand_tags(Parser *parser, unsigned index) {
    Constant constant = parser->pool->constants[index];
    switch (parser->pool->tags[index]) {
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE: return expect(parser, constant.first, CONSTANT_UTF8);
    case CONSTANT_FIELD:
    case CONSTANT_METHOD:
    case CONSTANT_INTERFACE_METHOD:
        return expect(parser, constant.first, CONSTANT_CLASS) &&
               expect(parser, constant.second, CONSTANT_NAME_AND_TYPE);
    case CONSTANT_NAME_AND_TYPE:
        return expect(parser, constant.first, CONSTANT_UTF8) && expect(parser, constant.second, CONSTANT_UTF8);
    case CONSTANT_METHOD_HANDLE: return check_method_handle_target(parser, index, constant);
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC: return expect(parser, constant.second, CONSTANT_NAME_AND_TYPE);
    default: return true;
    }
}

static bool fail_name(Parser *parser, const char *kind, Bytes name) {
    return PARSER_FAIL_PLAINLY(parser, "Illegal %s name \"%.*s\" in class %s", kind, BYTES_ARGUMENTS(name),
                               parser_class_name(parser));
}

static bool fail_descriptor(Parser *parser, const char *kind, Bytes name, Bytes descriptor) {
    return PARSER_FAIL_PLAINLY(parser, "%s \"%.*s\" in class %s has illegal signature \"%.*s\"", kind,
                               BYTES_ARGUMENTS(name), parser_class_name(parser), BYTES_ARGUMENTS(descriptor));
}

bool parser_check_field_name(Parser *parser, unsigned name_index) {
    Bytes name = constant_bytes(parser->pool, name_index);
    return is_legal_field_name(name) || fail_name(parser, "field", name);
}

bool parser_check_field_signature(Parser *parser, unsigned name_index, unsigned descriptor_index) {
    Bytes name = constant_bytes(parser->pool, name_index), descriptor = constant_bytes(parser->pool, descriptor_index);
    if (!parser_check_field_name(parser, name_index)) return false;
    return is_legal_field_descriptor(descriptor) || fail_descriptor(parser, "Field", name, descriptor);
}

bool parser_check_method_signature(Parser *parser, unsigned name_index, unsigned descriptor_index) {
    Bytes name = constant_bytes(parser->pool, name_index), descriptor = constant_bytes(parser->pool, descriptor_index);
    if (!is_legal_method_name(name)) return fail_name(parser, "method", name);
    bool is_legal = is_legal_method_descriptor(descriptor);
    if (is_legal && name.start[0] == '<') is_legal = descriptor.start[descriptor.length - 1] == 'V';
    if (is_legal && bytes_spell(name, "<clinit>") && parser_is_since(parser, VERSION_JAVA_7))
        is_legal = bytes_spell(descriptor, "()V");
    return is_legal || fail_descriptor(parser, "Method", name, descriptor);
}

static Constant name_and_type_of(const Parser *parser, unsigned member_index) {
    return parser->pool->constants[parser->pool->constants[member_index].second];
}

static bool describes_method(const Parser *parser, Constant name_and_type) {
    Bytes descriptor = constant_bytes(parser->pool, name_and_type.second);
    return descriptor.length && descriptor.start[0] == '(';
}

static bool check_name_and_type(Parser *parser, Constant name_and_type, bool is_method) {
    return is_method ? parser_check_method_signature(parser, name_and_type.first, name_and_type.second)
                     : parser_check_field_signature(parser, name_and_type.first, name_and_type.second);
}

// The NameAndType is checked as a constant of its own, so only one of the wrong sort is looked at again.
static bool check_member(Parser *parser, unsigned index, bool is_method) {
    Constant name_and_type = name_and_type_of(parser, index);
    if (describes_method(parser, name_and_type) != is_method)
        return check_name_and_type(parser, name_and_type, is_method);
    if (parser_has(parser, index, CONSTANT_METHOD) &&
        bytes_spell(constant_bytes(parser->pool, name_and_type.first), "<clinit>"))
        return parser_fail(parser, "Bad method name at constant pool index %u", name_and_type.first);
    return true;
}

static bool check_method_handle_name(Parser *parser, Constant handle) {
    if (handle.first <= KIND_PUT_STATIC) return true;
    unsigned name_index = name_and_type_of(parser, handle.second).first;
    Bytes name = constant_bytes(parser->pool, name_index);
    if (handle.first == KIND_NEW_INVOKE_SPECIAL)
        return bytes_spell(name, "<init>") ||
               parser_fail(parser, "Bad constructor name at constant pool index %u", name_index);
    return !name.length || name.start[0] != '<' ||
           parser_fail(parser, "Bad method name at constant pool index %u", name_index);
}

static bool check_texts(Parser *parser, unsigned index) {
    Constant constant = parser->pool->constants[index];
    switch (parser->pool->tags[index]) {
    case CONSTANT_CLASS: {
        Bytes name = constant_bytes(parser->pool, constant.first);
        return is_legal_class_name(name) || parser_fail(parser, "Illegal class name \"%.*s\"", BYTES_ARGUMENTS(name));
    }
    case CONSTANT_METHOD_TYPE: {
        Bytes descriptor = constant_bytes(parser->pool, constant.first);
        return is_legal_method_descriptor(descriptor) || fail_descriptor(parser, "Method", bytes_of(""), descriptor);
    }
    case CONSTANT_NAME_AND_TYPE: return check_name_and_type(parser, constant, describes_method(parser, constant));
    case CONSTANT_FIELD:
    case CONSTANT_DYNAMIC: return check_member(parser, index, false);
    case CONSTANT_METHOD:
    case CONSTANT_INTERFACE_METHOD:
    case CONSTANT_INVOKE_DYNAMIC: return check_member(parser, index, true);
    case CONSTANT_METHOD_HANDLE: return check_method_handle_name(parser, constant);
    default: return true;
    }
}

static bool check_constants(Parser *parser) {
    for (unsigned index = 1; index < parser->pool->count; index++)
        if (!check_operand_tags(parser, index)) return false;
    for (unsigned index = 1; index < parser->pool->count; index++)
        if (!check_texts(parser, index)) return false;
    return true;
}

// An invokedynamic keeps what it has resolved to in its own instruction.
static void make_entries(Parser *parser) {
    ConstantPool *pool = parser->pool;
    uint16_t count = 0;
    for (unsigned index = 1; index < pool->count; index++) {
        unsigned tag = pool->tags[index];
        if (tag >= CONSTANT_CLASS && tag <= CONSTANT_DYNAMIC && tag != CONSTANT_NAME_AND_TYPE)
            pool->constants[index].entry_index = count++;
    }
    pool->entries = CLASS_NEW_ARRAY(parser->class, AtomicPointer, count);
}

bool parse_constant_pool(Parser *parser) {
    ConstantPool *pool = parser->pool;
    uint16_t count;
    if (!parser_take_count(parser, 1, &count)) return false;
    if (!count) return parser_fail(parser, "Illegal constant pool size %u", count);
    size_t room = count + 1; // See rename_hidden_class().
    pool->count = count;
    pool->constants = class_allocate(parser->class, room * (sizeof(Constant) + 1));
    uint8_t *tags = (uint8_t *)(pool->constants + room);
    pool->tags = tags;
    for (unsigned index = 1; index < count; index++) {
        if (!parser_need(parser, 5)) return false; // The shortest constant, and the flags that follow the pool.
        unsigned tag = tags[index] = take_u1(parser);
        if (!read_constant(parser, tag, &pool->constants[index])) return false;
        if ((tag == CONSTANT_LONG || tag == CONSTANT_DOUBLE) && ++index == count)
            return parser_fail(parser, "Invalid constant pool entry %u", index - 1);
    }
    make_entries(parser);
    return !parser->is_strict || check_constants(parser);
}
