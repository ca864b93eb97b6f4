// Putting a class file together again. A class keeps all that follows the pool as it came, so only the pool is written.
#include "vm/tools/agents/version.h"

static void put(Text *file, uint64_t number, unsigned size_bytes) {
    while (size_bytes--) text_append(file, &(char){(char)(number >> 8 * size_bytes)}, 1);
}

static void put_constant(Text *file, const ConstantPool *pool, unsigned index) {
    Constant constant = pool->constants[index];
    if (!pool->tags[index]) return; // The second half of a long or a double.
    put(file, pool->tags[index], 1);
    switch (pool->tags[index]) {
    case CONSTANT_UTF8: {
        Bytes text = constant_bytes(pool, index);
        put(file, text.length, 2);
        return text_append(file, (const char *)text.start, text.length);
    }
    case CONSTANT_INTEGER:
    case CONSTANT_FLOAT: return put(file, constant.bits, 4);
    case CONSTANT_LONG:
    case CONSTANT_DOUBLE: return put(file, constant.bits, 8);
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE: return put(file, constant.first, 2);
    default:
        put(file, constant.first, pool->tags[index] == CONSTANT_METHOD_HANDLE ? 1 : 2);
        put(file, constant.second, 2);
    }
}

// Found from the first table of attributes, by going back over what stands before it.
static const uint8_t *after_pool(const Class *class) {
    enum { COUNT_BYTES = 2, NAMES_BYTES = 6 }; // Flags and two indexes, of the class or of a member.
    bool has_fields = class->field_count && class->fields[0].attributes.table;
    const uint8_t *field_count = has_fields ? class->fields[0].attributes.table - NAMES_BYTES - COUNT_BYTES
                                 : class->method_count
                                     ? class->methods[0].attributes.table - NAMES_BYTES - COUNT_BYTES - COUNT_BYTES
                                     : class->attributes.table - COUNT_BYTES - COUNT_BYTES;
    return field_count - sizeof(uint16_t) * class->interface_count - COUNT_BYTES - NAMES_BYTES;
}

static void put_class(Text *file, const Class *class) {
    enum { OLDEST_MAJOR = 45, ITS_MINOR = 3 };
    put(file, 0xcafebabe, 4);
    put(file, class->major_version == OLDEST_MAJOR ? ITS_MINOR : 0, 2);
    put(file, class->major_version, 2);
    put(file, class->pool.count, 2);
    for (unsigned index = 1; index < class->pool.count; index++) put_constant(file, &class->pool, index);
    AttributeCursor end = first_attribute(class->attributes);
    while (end.remaining) next_attribute_named(class, &end, "");
    text_append(file, (const char *)after_pool(class), (size_t)(end.next - after_pool(class)));
}

Bytes class_file_of(const Class *class) {
    Text file = {0};
    if (class->versions && class->versions->file.start)
        text_append(&file, (const char *)class->versions->file.start, class->versions->file.length);
    else
        put_class(&file, class);
    return (Bytes){(uint8_t *)file.chars, (uint32_t)file.length};
}
