// What Unsafe knows of classes: where their fields and elements lie, and how to define and initialize them. The
// library has checked the arguments for null, except where a function here does.
#include "support/memory.h"
#include "vm/compiler/compiler.h"
#include "vm/jdk/builtins.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/runtime/classes/initialization.h"
#include "vm/runtime/classes/loading.h"
#include "vm/runtime/objects/results.h"
#include "vm/runtime/objects/strings.h"

#include <stdlib.h>
#include <string.h>

static Field *field_of_kind(JavaThread *thread, Value reflected, bool is_static) {
    Field *field = reflected_field(value_ref(reflected));
    if (field_is_static(field) == is_static) return field;
    throw_plain(thread, "IllegalArgumentException");
    return NULL;
}

static Value instance_field_offset(JavaThread *thread, Value *arguments) {
    const Field *field = field_of_kind(thread, arguments[1], false);
    return field ? long_value(field->offset) : NO_VALUE;
}

// Reflection, which only reads a static final field, asks with the library's own Field. Programs have copies of that.
static Value static_field_offset(JavaThread *thread, Value *arguments) {
    Field *field = field_of_kind(thread, arguments[1], true);
    if (!field) return NO_VALUE;
    Value offset = long_value(field->offset);
    if (!ref_is_null(get_ref(value_ref(arguments[1]), known.Field_root))) compiler_field_exposed(field);
    return offset;
}

static Value static_field_base(JavaThread *thread, Value *arguments) {
    const Field *field = field_of_kind(thread, arguments[1], true);
    return field ? ref_value(class_mirror(field->holder)) : NO_VALUE;
}

static Value named_field_offset(JavaThread *thread, Value *arguments) {
    const Class *class = argument_class(arguments[1]);
    SCOPED_SYMBOL name = string_to_symbol(value_ref(arguments[2]));
    for (unsigned i = 0; i < class->field_count; i++)
        if (class->fields[i].name == name && !(class->fields[i].traits & TRAIT_INJECTED))
            return long_value(class->fields[i].offset);
    throw_plain(thread, "InternalError");
    return NO_VALUE;
}

static const Class *array_class_argument(JavaThread *thread, Value argument) {
    if (class_is_array(argument_class(argument))) return argument_class(argument);
    throw_new(thread, "IllegalArgumentException", "%s is not an array class",
              class_java_name(argument_class(argument)));
    return NULL;
}

static Value array_base(JavaThread *thread, Value *arguments) {
    return array_class_argument(thread, arguments[1]) ? int_value(ARRAY_DATA_OFFSET) : NO_VALUE;
}

static Value array_scale(JavaThread *thread, Value *arguments) {
    const Class *class = array_class_argument(thread, arguments[1]);
    return class ? int_value(1 << type_size_shift(class->component->basic_type)) : NO_VALUE;
}

static Value should_be_initialized(JavaThread *thread, Value *arguments) {
    return int_value(!class_is_initialized(argument_class(arguments[1])));
}

static Value ensure_initialized(JavaThread *thread, Value *arguments) {
    initialize_class(thread, argument_class(arguments[1]));
    return NO_VALUE;
}

static Value allocate_instance(JavaThread *thread, Value *arguments) {
    if (!argument_is_present(thread, arguments[1])) return NO_VALUE;
    return ref_value(instantiate(thread, argument_class(arguments[1])));
}

static Value throw_exception(JavaThread *thread, Value *arguments) {
    if (argument_is_present(thread, arguments[1])) set_exception(thread, value_ref(arguments[1]));
    return NO_VALUE;
}

static Value define(JavaThread *thread, Value *arguments) {
    Ref array = value_ref(arguments[2]);
    int32_t start = arguments[3].as_int, length = arguments[4].as_int;
    if (start < 0 || length < 0 || length > array_length(array) - start) {
        throw_plain(thread, "ArrayIndexOutOfBoundsException");
        return NO_VALUE;
    }
    // The array may move while the class is being defined.
    uint8_t *bytes = native_memory_or_throw(thread, (size_t)length);
    if (!bytes) return NO_VALUE;
    array_transfer(thread, array, (size_t)start, (size_t)length, bytes, OUT_OF_ARRAY);
    Ref dotted_name = value_ref(arguments[1]);
    SCOPED_SYMBOL name = ref_is_null(dotted_name) ? NULL : string_to_class_name(dotted_name);
    ClassDefinition definition = {
        .loader = loader_cld(value_ref(arguments[5])),
        .bytes = {bytes, (uint32_t)length},
        .name = name,
        .source = "__JVM_DefineClass__",
        .protection_domain = argument_handle(&arguments[6]),
    };
    Ref mirror = define_class(thread, &definition);
    free(bytes);
    return ref_value(mirror);
}

const BuiltinRow unsafe_class_builtins[] = {
    {UNSAFE, "registerNatives", builtin_nothing},
    {UNSAFE, "objectFieldOffset0", instance_field_offset},
    {UNSAFE, "objectFieldOffset1", named_field_offset},
    {UNSAFE, "staticFieldOffset0", static_field_offset},
    {UNSAFE, "staticFieldBase0", static_field_base},
    {UNSAFE, "arrayBaseOffset0", array_base},
    {UNSAFE, "arrayIndexScale0", array_scale},
    {UNSAFE, "shouldBeInitialized0", should_be_initialized},
    {UNSAFE, "ensureClassInitialized0", ensure_initialized},
    {UNSAFE, "allocateInstance", allocate_instance},
    {UNSAFE, "throwException", throw_exception},
    {UNSAFE, "defineClass0", define},
    {0},
};
