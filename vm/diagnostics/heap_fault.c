#include "vm/diagnostics/heap_fault.h"

#include "classloading/link/lookup.h"
#include "codecache/table.h"
#include "vm/runtime/classes/mirror.h"
#include "vm/runtime/frames/stack_walk.h"
#include "vm/runtime/objects/object.h"

#include <string.h>

static void print_slot_of_object(Text *text, Ref holder, const void *slot) {
    const Class *class = object_class(holder);
    size_t offset = (uintptr_t)slot - ref_address(holder);
    bool is_static = class == known.Class && offset >= class->instance_bytes;
    const Field *field = class_field_at(is_static ? mirror_class(holder) : class, offset, is_static);
    if (field)
        text_printf(text, "the field %s of ", field->name->text);
    else if (class_is_array(class) && offset >= ARRAY_DATA_OFFSET)
        text_printf(text, "element %zu of ", (offset - ARRAY_DATA_OFFSET) / SLOT_BYTES);
    if (is_static)
        text_printf(text, "class %s", class_java_name(mirror_class(holder)));
    else
        text_printf(text, "the %s at %#lx", class_java_name(class), ref_address(holder));
}

static const Method *method_embedding(const void *slot) {
    LOCKED_SCOPE(&code_cache_lock);
    for (size_t i = 0; i < nmethod_table.count; i++) {
        NMethod *nmethod = nmethod_table.entries[i];
        if ((uintptr_t)slot - (uintptr_t)nmethod->oops < (size_t)nmethod->oop_count * SLOT_BYTES)
            return nmethod->details->method;
    }
    return NULL;
}

static void print_place(Text *text, const HeapFault *fault) {
    JavaFrame frame;
    const Method *compiled = method_embedding(fault->location);
    if (!ref_is_null(fault->holder)) {
        print_slot_of_object(text, fault->holder, fault->location);
    } else if (fault->thread && stack_find_frame_holding((JavaThread *)fault->thread, fault->location, &frame)) {
        text_printf(text, "a variable of ");
        java_frame_print(text, frame);
    } else if (compiled) {
        text_printf(text, "an oop embedded in the code of ");
        method_print(text, compiled);
    } else {
        text_printf(text, "%s", fault->root_kind);
    }
}

static void print_number(Text *text, Ref object, const Field *field) {
    Value value = value_load(ref_data(object, field->offset), field->type);
    if (field->type == TYPE_FLOAT || field->type == TYPE_DOUBLE)
        text_printf(text, "%g", field->type == TYPE_FLOAT ? value.as_float : value.as_double);
    else
        text_printf(text, "%ld", field->type == TYPE_LONG ? value.as_long : value.as_int);
}

// References are left out: those of the new copy have been updated, so they differ anyway.
static void print_differences(Text *text, Ref original, Ref copy) {
    for (const Class *class = object_class(copy); class; class = class->super) {
        for (const Field *field = class->fields; field < class->fields + class->field_count; field++) {
            if (field_is_static(field) || field->type == TYPE_REFERENCE) continue;
            size_t size_bytes = (size_t)1 << type_size_shift(field->type);
            if (!memcmp(ref_data(original, field->offset), ref_data(copy, field->offset), size_bytes)) continue;
            text_printf(text, "  differs:  %s is ", field->name->text);
            print_number(text, original, field);
            text_printf(text, " in the old copy, and ");
            print_number(text, copy, field);
            text_printf(text, " in the new one\n");
        }
    }
}

void heap_fault_print(Text *text, const HeapFault *fault) {
    bool has_copy = !ref_same(fault->original, fault->current);
    if (ref_is_null(fault->current))
        text_printf(text, "  address:  %#lx", fault->address);
    else
        text_printf(text, "  object:   the %s at %#lx", class_java_name(object_class(fault->current)), fault->address);
    if (has_copy) text_printf(text, ", which was copied to %#lx", ref_address(fault->current));
    text_printf(text, "\n  found in: ");
    print_place(text, fault);
    text_printf(text, "\n");
    if (has_copy) print_differences(text, fault->original, fault->current);
}
