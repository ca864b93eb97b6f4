// The components of records.
#include "classloading/link/lookup.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/reflect/annotations.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/runtime/objects/results.h"
#include "vm/runtime/objects/strings.h"

static Ref accessor_of(JavaThread *thread, const Class *record, const Symbol *name, const Symbol *type) {
    SCOPED_TEXT(text);
    text_printf(&text, "()%s", type->text);
    SCOPED_SYMBOL descriptor = symbol_intern(text.chars, text.length);
    Method *accessor = class_declared_method(class_original(record), name, descriptor);
    return accessor ? reflect_method(thread, accessor) : NULL_REF;
}

// A row is a name, a descriptor and a table of attributes.
static Ref reflect_component(JavaThread *thread, Class *record, const uint8_t *row) {
    HANDLE_SCOPE(thread);
    Symbol *name = constant_symbol(&record->pool, read_u2(row));
    Symbol *type = constant_symbol(&record->pool, read_u2(row + 2));
    Attributes attributes = {row + 4};
    Handle result = result_new(thread, KNOWN(thread, RecordComponent));
    bool is_made =
        !handle_is_null(result) &&
        result_set(thread, result, known.RecordComponent_clazz, class_mirror(class_original(record))) &&
        result_set(thread, result, known.RecordComponent_name, string_intern_symbol(thread, name)) &&
        result_set(thread, result, known.RecordComponent_type,
                   described_mirror(thread, record, descriptor_type_at(type->text))) &&
        result_set(thread, result, known.RecordComponent_accessor, accessor_of(thread, record, name, type)) &&
        result_set(thread, result, known.RecordComponent_signature, generic_signature(thread, record, attributes)) &&
        result_set(thread, result, known.RecordComponent_annotations, annotation_bytes(thread, record, attributes)) &&
        result_set(thread, result, known.RecordComponent_typeAnnotations,
                   type_annotation_bytes(thread, record, attributes));
    return is_made ? deref(result) : NULL_REF;
}

static const uint8_t *next_row(const uint8_t *row) {
    const uint8_t *attribute = row + 6;
    for (unsigned count = read_u2(row + 4); count > 0; count--) attribute += 6 + read_u4(attribute + 2);
    return attribute;
}

EXPORT jobjectArray JVM_GetRecordComponents(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    Class *record = class_from_jni(mirror);
    if (!record->is_record) return NULL;
    record = reflect_newest(thread, record);
    const uint8_t *body = class_find_attribute(record, record->attributes, "Record").start, *row = body + 2;
    HandleMark list = handle_mark(thread);
    for (unsigned count = read_u2(body); count > 0; count--, row = next_row(row))
        if (!list_add(thread, reflect_component(thread, record, row))) return NULL;
    return to_jni(thread, list_to_array(list, KNOWN(thread, RecordComponent)));
}
