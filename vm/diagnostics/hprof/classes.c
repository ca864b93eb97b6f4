// The classes of a heap dump, and the handles of their CLDs.
#include "classloading/cld_graph.h"
#include "vm/diagnostics/hprof/writer.h"
#include "vm/runtime/classes/mirror.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/object.h"

enum { RESOLVED_CLASSES_NAMED = 3 };

static DumpedField describe(const Field *field) {
    bool is_object = field->type == TYPE_REFERENCE;
    return (DumpedField){field->name->text,
                         field->offset,
                         is_object ? HPROF_OBJECT : field->type,
                         is_object ? sizeof(uint64_t) : (size_t)1 << type_size_shift(field->type),
                         field->traits & TRAIT_REFERENT ? FROM_REFERENT : FROM_FIELD,
                         field->traits & TRAIT_INJECTED};
}

// The other injected numbers are addresses and sizes, which mean nothing outside the VM.
static bool is_shown(const Field *field) {
    return !(field->traits & TRAIT_INJECTED) || field->type == TYPE_REFERENCE || strstr(field->name->text, "_ns");
}

static void add_instance_fields(DumpedClass *dumped, const Class *class) {
    for (const Field *field = class->fields; field < class->fields + class->field_count; field++)
        if (!field_is_static(field) && is_shown(field)) VECTOR_PUSH(&dumped->fields, describe(field));
    if (class == known.ClassLoader || class == known.Class)
        VECTOR_PUSH(&dumped->fields, (DumpedField){HPROF_LOADER_DATA, 0, HPROF_OBJECT, 8, FROM_LOADER_DATA, false});
    if (class == known.ClassLoader)
        VECTOR_PUSH(&dumped->fields, (DumpedField){HPROF_METADATA_BYTES, 0, TYPE_LONG, 8, FROM_METADATA_BYTES, false});
}

static uint64_t field_name(Writer *writer, const DumpedField *field, bool is_synthetic) {
    if (field->name[0] == '<' || !(is_synthetic || field->is_injected)) return writer_text(writer, field->name);
    SCOPED_TEXT(name);
    text_printf(&name, "<%s>", field->name);
    return writer_text(writer, name.chars);
}

static void list_class(Class *class, void *context) {
    Writer *writer = context;
    if (class_is_primitive(class)) return;
    VECTOR_PUSH(&writer->listed, class);
    DumpedClass *dumped = &writer->classes[class->id];
    walk_try_visit(&writer->walk, class_mirror(class));
    *dumped = (DumpedClass){heap_dump_id(class_mirror(class)), .serial = (uint32_t)writer->listed.count};
    add_instance_fields(dumped, class);
    dumped->own_count = (uint32_t)dumped->fields.count;
    for (const Class *super = class->super; super; super = super->super) add_instance_fields(dumped, super);
    for (size_t i = 0; i < dumped->fields.count; i++) dumped->values_bytes += dumped->fields.items[i].size_bytes;

    for (size_t i = 0; i < dumped->own_count; i++) {
        field_name(writer, &dumped->fields.items[i], false);
        if (class == known.Class) field_name(writer, &dumped->fields.items[i], true);
    }
    for (const Field *field = class->fields; field < class->fields + class->field_count; field++)
        if (field_is_static(field)) writer_text(writer, field->name->text);
    uint64_t name = writer_text(writer, class->name->text);
    output_begin_record(&writer->output, HPROF_LOAD_CLASS, 24);
    put(&writer->output, dumped->serial, 4);
    put_id(&writer->output, dumped->id);
    put(&writer->output, NO_TRACE_SERIAL, 4);
    put_id(&writer->output, name);
}

void classes_write_records(Writer *writer) { cld_graph_each_class(list_class, writer); }

typedef struct {
    DumpedField field;
    bool is_synthetic;
} Static;
typedef VECTOR(Static) Statics;

// The format has no place for the fields of a Class object, so those that hold something pass for statics.
static Statics statics_of(Writer *writer, const Class *class) {
    Statics statics = {0};
    for (const Field *field = class->fields; field < class->fields + class->field_count; field++)
        if (field_is_static(field)) VECTOR_PUSH(&statics, (Static){describe(field), false});
    const DumpedClass *of_class = &writer->classes[known.Class->id];
    for (size_t i = 0; i < of_class->fields.count && statics.count < UINT16_MAX; i++) {
        DumpedField field = of_class->fields.items[i];
        bool is_set = field.origin == FROM_LOADER_DATA
                          ? !class->cld->is_permanent
                          : field.type == HPROF_OBJECT && !ref_is_null(get_ref(class_mirror(class), field.offset));
        if (is_set && field.offset != known.Class_classLoader) VECTOR_PUSH(&statics, (Static){field, true});
    }
    return statics;
}

static void write_class(Writer *writer, const Class *class) {
    Output *output = &writer->output;
    const DumpedClass *dumped = &writer->classes[class->id];
    Statics statics = statics_of(writer, class);
    size_t size_bytes = 7 * 8 + 2 * 4 + 3 * 2 + 9 * (statics.count + dumped->own_count);
    for (size_t i = 0; i < statics.count; i++) size_bytes += statics.items[i].field.size_bytes;
    output_begin_entry(output, HPROF_CLASS, size_bytes);
    put_id(output, dumped->id);
    put(output, NO_TRACE_SERIAL, 4);
    put_id(output, class->super ? writer->classes[class->super->id].id : 0);
    put_id(output, writer_reach(writer, cld_loader(class->cld)));
    for (int i = 0; i < 4; i++) put_id(output, 0); // Signers, a protection domain, and two that are reserved.
    put(output, dumped->values_bytes, 4);
    put(output, 0, 2); // Constants.
    put(output, statics.count, 2);
    for (size_t i = 0; i < statics.count; i++) {
        output_reserve(output, 9 + statics.items[i].field.size_bytes);
        put_id(output, field_name(writer, &statics.items[i].field, statics.items[i].is_synthetic));
        put(output, statics.items[i].field.type, 1);
        object_put_field(writer, class_mirror(class), &statics.items[i].field);
    }
    output_reserve(output, 2);
    put(output, dumped->own_count, 2);
    for (size_t i = 0; i < dumped->own_count; i++) {
        output_reserve(output, 9);
        put_id(output, field_name(writer, &dumped->fields.items[i], false));
        put(output, dumped->fields.items[i].type, 1);
    }
    VECTOR_FREE(&statics);
    if (class->cld != boot_cld) return;
    output_begin_entry(output, HPROF_ROOT_CLASS, 8);
    put_id(output, dumped->id);
}

// The first of these made the dependency, and each would have.
static void note_dependency(Writer *writer, const Cld *from, const Cld *to, uint32_t index) {
    Text text = {0};
    size_t count = 0;
    for (size_t i = 0; i < from->dictionary.capacity; i++) {
        const Class *class = from->dictionary.entries[i];
        if (class && class->cld == to && ++count <= RESOLVED_CLASSES_NAMED)
            text_printf(&text, "%s%s", count == 1 ? "made by resolving " : ", ", class_java_name(class));
    }
    if (count > RESOLVED_CLASSES_NAMED) text_printf(&text, " and %zu more", count - RESOLVED_CLASSES_NAMED);
    if (count) VECTOR_PUSH(&writer->notes, (Note){loader_data_id(from), index, text.chars});
}

typedef VECTOR(Slot *) Slots;
static void gather_slot(Slot *slot, void *slots) { VECTOR_PUSH((Slots *)slots, slot); }

static void write_loader_data(Cld *cld, void *context) {
    enum { MOST_DEPENDENCIES_NOTED = 64 };
    Writer *writer = context;
    Output *output = &writer->output;
    Slots handles = {0};
    handle_area_each(&cld->handles, gather_slot, &handles);
    output_begin_entry(output, HPROF_OBJECT_ARRAY, 24 + 8 * handles.count);
    put_id(output, loader_data_id(cld));
    put(output, NO_TRACE_SERIAL, 4);
    put(output, handles.count, 4);
    put_id(output, writer->classes[((Class *)pointer_load(&known.Object->array_class))->id].id);
    for (uint32_t i = 0, noted_count = 0; i < handles.count; i++) {
        Ref held = gc_load(handles.items[i]);
        output_reserve(output, 8);
        put_id(output, writer_reach(writer, held));
        const Cld *other = !ref_is_null(held) && class_is_loader(object_class(held)) ? cld_of_loader(held) : NULL;
        if (writer->is_outline && other && table_has_pointer(&cld->dependencies, other) &&
            noted_count++ < MOST_DEPENDENCIES_NOTED)
            note_dependency(writer, cld, other, i);
    }
    VECTOR_FREE(&handles);
    if (!cld->is_permanent) return;
    output_begin_entry(output, HPROF_ROOT_OTHER, 8);
    put_id(output, loader_data_id(cld));
}

void classes_write_entries(Writer *writer) {
    for (size_t i = 0; i < writer->listed.count; i++) write_class(writer, writer->listed.items[i]);
    cld_graph_each(write_loader_data, writer);
}
