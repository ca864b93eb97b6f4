// The native of rapidan.ObjectView: it follows a path of fields and elements with no barrier.
#include "vm/jdk/api/answer.h"
#include "vm/jdk/builtins.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/objects/strings.h"

static const Field *find_field(const Class *class, const char *name, bool is_static) {
    for (; class; class = class->super)
        for (const Field *field = class->fields; field < class->fields + class->field_count; field++)
            if (field_is_static(field) == is_static && symbol_is(field->name, name)) return field;
    return NULL;
}

// A superclass's statics are in its own mirror.
static Slot *field_slot(Sighting holder, const char *name, Text *problem) {
    const Class *class = classes_by_id[holder.class_id];
    bool is_mirror = class == known.Class;
    if (is_mirror) class = mirror_class(holder.current);
    const Field *field = find_field(class, name, is_mirror);
    if (field && field->type == TYPE_REFERENCE)
        return ref_slot(is_mirror ? gc_inspect_slot(field->holder->mirror).current : holder.current, field->offset);
    text_printf(problem, "%s has no %s field '%s' that holds a reference", class_java_name(class),
                is_mirror ? "static" : "instance", name);
    return NULL;
}

static Slot *element_slot(Sighting holder, int32_t index, Text *problem) {
    bool is_array = gc_shapes[holder.class_id].kind == SHAPE_REF_ARRAY;
    if (is_array && index >= 0 && index < array_length(holder.current)) return array_slot(holder.current, index);
    text_printf(problem, "%s has no element %d that holds a reference", class_java_name(classes_by_id[holder.class_id]),
                index);
    return NULL;
}

static Slot *slot_named(Sighting holder, Ref step, Text *problem) {
    Value index;
    if (!holder.address) {
        text_printf(problem, "the path leads through null");
    } else if (!ref_is_null(step) && object_class(step) == known.String) {
        SCOPED_TEXT(name);
        string_print(&name, step);
        return field_slot(holder, text_chars(&name), problem);
    } else if (!ref_is_null(step) && box_read(step, &index) == TYPE_INT) {
        return element_slot(holder, index.as_int, problem);
    } else {
        text_printf(problem, "a step must be a field's name or an int");
    }
    return NULL;
}

static Value look(JavaThread *thread, Value *arguments) {
    if (!argument_is_present(thread, arguments[1])) return NO_VALUE;
    Ref path = value_ref(arguments[1]);
    Sighting sighting = gc_inspect(value_ref(arguments[0]));
    SCOPED_TEXT(problem);
    for (int32_t i = 0; i < array_length(path); i++) {
        Slot *slot = slot_named(sighting, array_get(path, i), &problem);
        if (!slot) {
            throw_new(thread, "IllegalArgumentException", "%s", problem.chars);
            return NO_VALUE;
        }
        sighting = gc_inspect_slot(slot);
    }
    Answer answer = {0};
    answer_sighting(&answer, sighting);
    return answer_finish(thread, &answer);
}

const BuiltinRow object_api_builtins[] = {{"rapidan/ObjectView", "look", look}, {0}};
