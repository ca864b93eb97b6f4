#include "classloading/class.h"

#include "classloading/parse/parser.h"
#include "support/memory.h"

#include <pthread.h>
#include <stdlib.h>

Class **classes_by_id;

bool class_is_subtype_slow(const Class *class, const Class *of) {
    if (class == of) return true;
    if (class_is_interface(of)) return class_itable_row(class, of);
    if (class_is_array(of)) return class_is_array(class) && class_is_subtype(class->component, of->component);
    while (class && class != of && class->depth == DISPLAY_SIZE) class = class->super;
    return class == of;
}

const Class *class_element(const Class *class) {
    while (class_is_array(class)) class = class->component;
    return class;
}

void class_print_name(Text *text, const Class *class) {
    text_append_dotted(text, class->name->text, class->name->length);
    if (class_element(class)->is_hidden) *strrchr(text->chars, '+') = '/';
}

enum { NAME_BUFFER_COUNT = 8 };

typedef struct {
    Text texts[NAME_BUFFER_COUNT];
    unsigned turn;
} NameBuffers;

static void free_name_buffers(void *block) {
    NameBuffers *buffers = block;
    for (unsigned i = 0; i < NAME_BUFFER_COUNT; i++) text_free(&buffers->texts[i]);
    free(buffers);
}

static pthread_key_t name_buffers_key;
static __attribute__((constructor)) void create_name_buffers_key(void) {
    pthread_key_create(&name_buffers_key, free_name_buffers);
}

const char *class_java_name(const Class *class) {
    NameBuffers *buffers = pthread_getspecific(name_buffers_key);
    if (!buffers) pthread_setspecific(name_buffers_key, buffers = NEW(NameBuffers));
    Text *text = &buffers->texts[buffers->turn++ % NAME_BUFFER_COUNT];
    text->length = 0;
    class_print_name(text, class);
    return text->chars;
}

AttributeCursor first_attribute(Attributes attributes) {
    return attributes.table ? (AttributeCursor){attributes.table + 2, read_u2(attributes.table)} : (AttributeCursor){0};
}

Bytes next_attribute_named(const Class *class, AttributeCursor *cursor, const char *name) {
    while (cursor->remaining) {
        const uint8_t *attribute = cursor->next;
        Bytes body = {attribute + 6, read_u4(attribute + 2)};
        cursor->next = body.start + body.length;
        cursor->remaining--;
        if (bytes_spell(constant_bytes(&class->pool, read_u2(attribute)), name)) return body;
    }
    return (Bytes){0};
}

Bytes class_find_attribute(const Class *class, Attributes attributes, const char *name) {
    if (class->major_version < attribute_first_version(name)) return (Bytes){0};
    AttributeCursor cursor = first_attribute(attributes);
    return next_attribute_named(class, &cursor, name);
}

Symbol *class_source_file(const Class *class) {
    Bytes body = class_find_attribute(class, class->attributes, "SourceFile");
    return body.start ? constant_symbol(&class->pool, read_u2(body.start)) : NULL;
}

bool class_list_has(const Class *class, Bytes list, const Symbol *name) {
    for (uint32_t offset = 2; offset < list.length; offset += 2)
        if (constant_text(&class->pool, read_u2(list.start + offset)) == name) return true;
    return false;
}

// A method may have several tables, in no order: the entry that starts nearest before the instruction counts.
int method_line_number(const Method *method, int bci) {
    if (method_is_native(method)) return -2;
    int line = -1, best_start = -1;
    AttributeCursor cursor = first_attribute(method_code_attributes(method));
    for (Bytes table; (table = next_attribute_named(method_source(method), &cursor, "LineNumberTable")).start;)
        for (uint32_t offset = 2; offset < table.length; offset += 4) {
            int start = read_u2(table.start + offset);
            if (start == bci) return read_u2(table.start + offset + 2);
            if (start > bci || start < best_start) continue;
            best_start = start;
            line = read_u2(table.start + offset + 2);
        }
    return line;
}

void method_print(Text *text, const Method *method) {
    SCOPED_TEXT(holder);
    class_print_name(&holder, method->holder);
    descriptor_print_method(text, holder.chars, method->name->text, method->descriptor->text);
}
