// The instances and arrays of a heap dump. Dead objects cannot be read, so it has those that something reaches.
#include "vm/diagnostics/hprof/writer.h"
#include "vm/runtime/classes/mirror.h"
#include "vm/runtime/continuations/segments.h"
#include "vm/runtime/frames/stack_walk.h"

enum {
    OUTLINED_DATA_BYTES = 4096, // Enough for a name, or for where a loader was made.
    NOTED_ELEMENTS = 256,
    READ_AHEAD = 16,
};

static const Cld *cld_named_by(Ref object) {
    if (class_is_loader(object_class(object))) return cld_of_loader(object);
    return mirror_class(object) ? mirror_class(object)->cld : NULL;
}

static NOINLINE uint64_t unusual_value(Writer *writer, Ref object, const DumpedField *field) {
    if (field->origin == FROM_REFERENT)
        return writer_reach(writer, gc_load_weak(ref_slot(object, field->offset), WEAK_PHANTOM_PEEK));
    const Cld *cld = cld_named_by(object);
    if (!cld) return 0;
    return field->origin == FROM_LOADER_DATA ? loader_data_id(cld) : cld->metadata.arena.reserved_bytes;
}

static inline uint64_t number_at(const void *place, unsigned size_bytes) {
    if (size_bytes == 4) return *(const uint32_t *)place;
    return size_bytes == 8   ? *(const uint64_t *)place
           : size_bytes == 2 ? *(const uint16_t *)place
                             : *(const uint8_t *)place;
}

ALWAYS_INLINE void put_field(Writer *writer, Ref object, const DumpedField *field) {
    uint64_t value = field->origin != FROM_FIELD   ? unusual_value(writer, object, field)
                     : field->type == HPROF_OBJECT ? writer_reach(writer, get_ref(object, field->offset))
                                                   : number_at(ref_data(object, field->offset), field->size_bytes);
    put(&writer->output, value, field->size_bytes);
}

void object_put_field(Writer *writer, Ref object, const DumpedField *field) { put_field(writer, object, field); }

static void note_saved_frames(Writer *writer, Ref continuation) {
    Ref segment = get_ref(continuation, known.Continuation_vm_frames);
    for (; !ref_is_null(segment); segment = array_get(segment, SEGMENT_OLDER)) {
        for (uint32_t index = SEGMENT_FIRST_REFERENCE; index < MIN((uint32_t)array_length(segment), NOTED_ELEMENTS);
             index++) {
            JavaFrame frame;
            if (ref_is_null(array_get(segment, index)) || !segment_find_frame(segment, index, &frame)) continue;
            if (frame.method->holder->cld == boot_cld) continue; // There may be millions, and all alike.
            Text text = {0};
            java_frame_print(&text, frame);
            VECTOR_PUSH(&writer->notes, (Note){heap_dump_id(segment), index, text.chars});
        }
    }
}

static void write_instance(Writer *writer, Ref object, const DumpedClass *class) {
    Output *output = &writer->output;
    output_begin_entry(output, HPROF_INSTANCE, 24 + class->values_bytes);
    put_id(output, heap_dump_id(object));
    put(output, NO_TRACE_SERIAL, 4);
    put_id(output, class->id);
    put(output, class->values_bytes, 4);
    for (const DumpedField *field = class->fields.items; field < class->fields.items + class->fields.count; field++) {
        output_reserve(output, field->size_bytes);
        put_field(writer, object, field);
    }
    if (writer->is_outline && known.Continuation && class_is_subtype(object_class(object), known.Continuation))
        note_saved_frames(writer, object);
}

// A record's length has 32 bits, so the very longest arrays are cut short.
static size_t begin_array(Output *output, uint8_t tag, Ref array, size_t head_bytes, size_t element_bytes) {
    size_t count = MIN((size_t)array_length(array), (UINT32_MAX - 32) / MAX(element_bytes, 1));
    output_begin_entry(output, tag, head_bytes + count * element_bytes);
    put_id(output, heap_dump_id(array));
    put(output, NO_TRACE_SERIAL, 4);
    put(output, count, 4);
    return count;
}

static void write_object_array(Writer *writer, Ref array, const DumpedClass *class) {
    size_t count = begin_array(&writer->output, HPROF_OBJECT_ARRAY, array, 24, 8);
    put_id(&writer->output, class->id);
    for (size_t i = 0; i < count; i++) {
        output_reserve(&writer->output, 8);
        put_id(&writer->output, writer_reach(writer, array_get(array, i)));
    }
}

static void write_primitive_array(Writer *writer, Ref array) {
    Output *output = &writer->output;
    BasicType type = object_class(array)->component->basic_type;
    unsigned element_bytes = 1 << type_size_shift(type);
    bool has_data = !writer->is_outline || (size_t)array_length(array) * element_bytes <= OUTLINED_DATA_BYTES;
    size_t count = begin_array(output, has_data ? HPROF_PRIMITIVE_ARRAY : HPROF_ARRAY_WITHOUT_DATA, array, 17,
                               has_data ? element_bytes : 0);
    put(output, type, 1);
    if (!has_data) return;
    if (element_bytes == 1) return put_bytes(output, array_data(array), count);
    for (size_t i = 0; i < count; i++) {
        output_reserve(output, element_bytes);
        put(output, number_at((char *)array_data(array) + i * element_bytes, element_bytes), element_bytes);
    }
}

static void write_object(Writer *writer, Ref object) {
    ClassId id = object_class_id(object);
    if (gc_shapes[id].kind == SHAPE_DATA_ARRAY) return write_primitive_array(writer, object);
    (gc_shapes[id].kind == SHAPE_REF_ARRAY ? write_object_array : write_instance)(writer, object, &writer->classes[id]);
}

// Nearly every object is a cache miss, so a few are fetched together.
void objects_write_reached(Writer *writer) {
    while (writer->unwritten.count && !writer->output.error) {
        Root batch[READ_AHEAD];
        size_t count = MIN(writer->unwritten.count, READ_AHEAD);
        for (size_t i = 0; i < count; i++)
            __builtin_prefetch(ref_data(root_get(batch[i] = VECTOR_POP(&writer->unwritten)), 0));
        for (size_t i = 0; i < count; i++) write_object(writer, root_get(batch[i]));
    }
}
