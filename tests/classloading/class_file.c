#include "tests/classloading/class_file.h"

#include "classloading/parse/parser.h"

enum { FILES_PER_THREAD = 8, ROOMY = 16 };

static void append(Text *text, Bytes bytes) { text_append(text, (const char *)bytes.start, bytes.length); }
static Bytes bytes_in(const Text *text) { return (Bytes){(const uint8_t *)text->chars, text->length}; }

static uint16_t add_item(Section *section, Bytes start) {
    append(&section->bytes, start);
    return ++section->count;
}

static void append_section(Text *text, const Section *section, unsigned count) {
    append(text, BYTES(U2(count)));
    append(text, bytes_in(&section->bytes));
}

uint16_t add_constant(ClassFile *file, Bytes constant) {
    uint16_t index = add_item(&file->pool, constant);
    if (constant.start[0] == CONSTANT_LONG || constant.start[0] == CONSTANT_DOUBLE) file->pool.count++;
    return index;
}

uint16_t add_utf8(ClassFile *file, const char *text) {
    uint16_t index = add_constant(file, BYTES(CONSTANT_UTF8, U2(strlen(text))));
    append(&file->pool.bytes, bytes_of(text));
    return index;
}

uint16_t add_class_constant(ClassFile *file, const char *name) {
    uint16_t name_index = add_utf8(file, name);
    return add_constant(file, BYTES(CONSTANT_CLASS, U2(name_index)));
}

uint16_t add_member_constant(ClassFile *file, ConstantTag tag, const char *class, const char *name,
                             const char *descriptor) {
    uint16_t class_index = add_class_constant(file, class);
    uint16_t name_index = add_utf8(file, name), descriptor_index = add_utf8(file, descriptor);
    uint16_t pair = add_constant(file, BYTES(CONSTANT_NAME_AND_TYPE, U2(name_index), U2(descriptor_index)));
    return add_constant(file, BYTES(tag, U2(class_index), U2(pair)));
}

static __thread ClassFile files[FILES_PER_THREAD];

static void empty(ClassFile *file) {
    Section *sections[] = {&file->pool, &file->interfaces, &file->fields, &file->methods, &file->attributes};
    for (size_t i = 0; i < COUNT_OF(sections); i++) text_free(&sections[i]->bytes);
    text_free(&file->whole);
    *file = (ClassFile){0};
}

void free_class_files(void) {
    for (size_t i = 0; i < FILES_PER_THREAD; i++) empty(&files[i]);
}

ClassFile *new_class_file(uint16_t access, const char *name, const char *super) {
    static __thread unsigned turn;
    ClassFile *file = &files[turn++ % FILES_PER_THREAD];
    empty(file);
    file->version = VERSION_JAVA_17;
    file->access = access;
    file->this_index = add_class_constant(file, name);
    file->super_index = super ? add_class_constant(file, super) : 0;
    return file;
}

ClassFile *new_interface_file(const char *name) {
    return new_class_file(ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT, name, OBJECT);
}

ClassFile *add_interface(ClassFile *file, const char *name) {
    uint16_t index = add_class_constant(file, name);
    add_item(&file->interfaces, BYTES(U2(index)));
    return file;
}

static void add_member(ClassFile *file, Section *section, uint16_t access, const char *name, const char *descriptor,
                       unsigned attribute_count) {
    uint16_t name_index = add_utf8(file, name), descriptor_index = add_utf8(file, descriptor);
    add_item(section, BYTES(U2(access), U2(name_index), U2(descriptor_index), U2(attribute_count)));
}

static void append_attribute(ClassFile *file, Text *text, const char *name, Bytes body) {
    uint16_t name_index = add_utf8(file, name);
    append(text, BYTES(U2(name_index), U2(body.length >> 16), U2(body.length)));
    append(text, body);
}

ClassFile *add_field(ClassFile *file, uint16_t access, const char *name, const char *descriptor) {
    add_member(file, &file->fields, access, name, descriptor, 0);
    return file;
}

ClassFile *add_code(ClassFile *file, uint16_t access, const char *name, const char *descriptor, Code code) {
    SCOPED_TEXT(body);
    append(&body, BYTES(U2(code.max_stack), U2(code.max_locals), U2(0), U2(code.code.length)));
    append(&body, code.code);
    append(&body, BYTES(U2(code.handlers.length / sizeof(ExceptionHandler))));
    append(&body, code.handlers);
    append(&body, BYTES(U2(code.stack_maps.start != NULL)));
    if (code.stack_maps.start) append_attribute(file, &body, "StackMapTable", code.stack_maps);
    add_member(file, &file->methods, access, name, descriptor, 1);
    append_attribute(file, &file->methods.bytes, "Code", bytes_in(&body));
    return file;
}

ClassFile *add_method(ClassFile *file, uint16_t access, const char *name, const char *descriptor) {
    if (!(access & (ACC_ABSTRACT | ACC_NATIVE)))
        return add_code(file, access, name, descriptor, (Code){1, ROOMY, .code = BYTES(OP_ACONST_NULL, OP_ATHROW)});
    add_member(file, &file->methods, access, name, descriptor, 0);
    return file;
}

ClassFile *add_attribute(ClassFile *file, const char *name, Bytes body) {
    append_attribute(file, &file->attributes.bytes, name, body);
    file->attributes.count++;
    return file;
}

Bytes class_file_bytes(ClassFile *file) {
    Text *whole = &file->whole;
    whole->length = 0;
    append(whole, BYTES(0xca, 0xfe, 0xba, 0xbe, U2(0), U2(file->version)));
    append_section(whole, &file->pool, file->pool.count + 1);
    append(whole, BYTES(U2(file->access), U2(file->this_index), U2(file->super_index)));
    const Section *sections[] = {&file->interfaces, &file->fields, &file->methods, &file->attributes};
    for (size_t i = 0; i < COUNT_OF(sections); i++) append_section(whole, sections[i], sections[i]->count);
    return bytes_in(whole);
}
