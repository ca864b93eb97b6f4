// The natives of rapidan.Recording.
#include "classloading/cld.h"
#include "gc/observe/watch.h"
#include "logging/recorder.h"
#include "vm/jdk/builtins.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/objects/strings.h"

static void add_slot(WatchRequest *request, const char *name, size_t offset) {
    request->omitted_count += request->slot_count == MAX_WATCHED_SLOTS;
    if (request->slot_count == MAX_WATCHED_SLOTS) return;
    request->slots[request->slot_count].name = name;
    request->slots[request->slot_count++].offset = (uint32_t)offset;
}

static void add_fields(WatchRequest *request, const Class *class, uint16_t static_bit) {
    for (const Field *field = class->fields; field < class->fields + class->field_count; field++) {
        bool is_reference = field->descriptor->text[0] == 'L' || field->descriptor->text[0] == '[';
        if (is_reference && (field->access & ACC_STATIC) == static_bit && !(field->traits & TRAIT_INJECTED))
            add_slot(request, field->name->text, field->offset);
    }
}

// A Class stands for its static fields.
static void add_slots(WatchRequest *request, Ref object) {
    static const char *const element_names[MAX_WATCHED_SLOTS] = {"[0]", "[1]", "[2]", "[3]", "[4]", "[5]"};
    const Class *class = object_class(object);
    if (class_is_boot_class(class, "java/lang/Class")) {
        add_fields(request, mirror_class(object), ACC_STATIC);
    } else if (!class_is_array(class)) {
        for (; class; class = class->super) add_fields(request, class, 0);
    } else if (!class_is_primitive(class->component)) {
        for (size_t i = 0; i < (size_t)MIN(array_length(object), MAX_WATCHED_SLOTS); i++)
            add_slot(request, element_names[i], ARRAY_DATA_OFFSET + i * SLOT_BYTES);
        request->omitted_count = array_length(object) - request->slot_count;
    }
}

static Value add_watched(JavaThread *thread, Value *arguments) {
    if (!recorder_is_on() || !argument_is_present(thread, arguments[0]) || !argument_is_present(thread, arguments[1]))
        return NO_VALUE;
    SCOPED_TEXT(name);
    string_print(&name, value_ref(arguments[0]));
    Ref object = value_ref(arguments[1]);
    WatchRequest request = {.name = text_chars(&name), .class_name = class_java_name(object_class(object))};
    add_slots(&request, object);
    if (!gc_watch(object, &request))
        throw_new(thread, "IllegalStateException", "a recording can watch no more than %d objects",
                  MAX_WATCHED_OBJECTS);
    return NO_VALUE;
}

static Value add_note(JavaThread *thread, Value *arguments) {
    if (!recorder_is_on() || !argument_is_present(thread, arguments[0])) return NO_VALUE;
    SCOPED_TEXT(text);
    string_print(&text, value_ref(arguments[0]));
    gc_watch_note(text_chars(&text));
    return NO_VALUE;
}

const BuiltinRow recording_api_builtins[] = {
    {"rapidan/Recording", "addWatched", add_watched},
    {"rapidan/Recording", "addNote", add_note},
    {0},
};
