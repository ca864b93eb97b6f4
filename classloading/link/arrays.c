// The classes that have no class file: arrays and the primitive types.
#include "classloading/cld.h"
#include "classloading/dictionary.h"
#include "classloading/link/definition.h"
#include "classloading/parts/names.h"

enum { ARRAY_INTERFACE_COUNT = 2 };
static const char *const array_interface_names[] = {"java/lang/Cloneable", "java/io/Serializable"};

// What all arrays share. Set with the first primitive or array, while the VM has one thread.
static Class *object;
static Class *array_interfaces[ARRAY_INTERFACE_COUNT];
static ItableRow array_itable[ARRAY_INTERFACE_COUNT];

static Class *find_boot_class(const char *text) {
    SCOPED_SYMBOL name = symbol_of(text);
    Class *class = dictionary_find(boot_cld, name);
    CHECK(class, "%s must be loaded before any array or primitive class", text);
    return class;
}

static void find_supertypes(void) {
    if (object) return;
    object = find_boot_class("java/lang/Object");
    for (int i = 0; i < ARRAY_INTERFACE_COUNT; i++)
        array_itable[i].interface = array_interfaces[i] = find_boot_class(array_interface_names[i]);
}

bool class_is_array_interface(const Class *class) {
    return class == array_interfaces[0] || class == array_interfaces[1];
}

static Class *new_synthetic(Cld *cld, ClassKind kind, const char *name, unsigned visibility) {
    find_supertypes();
    Class *class = class_new(cld, kind);
    class->name = symbol_of(name);
    class->access = visibility | ACC_FINAL | ACC_ABSTRACT;
    class->is_trusted = true;
    byte_store(&class->state, CLASS_INITIALIZED);
    return class;
}

Class *class_new_primitive(BasicType type) {
    Class *class = new_synthetic(boot_cld, CLASS_PRIMITIVE, type_name(type), ACC_PUBLIC);
    class->basic_type = type;
    class->package = object->package;
    bool has_id = class_register(class, (Shape){.size_bytes = HEADER_BYTES}, NULL);
    CHECK(has_id, "no class id is left for %s", type_name(type));
    cld_add_class(boot_cld, class);
    return class;
}

static void print_array_name(Text *name, const Class *component) {
    if (class_is_primitive(component))
        text_printf(name, "[%c", type_letter(component->basic_type));
    else
        text_printf(name, class_is_array(component) ? "[%s" : "[L%s;", component->name->text);
}

// Object[] has a place in the display of every array of references; other such arrays are tested by their components.
static bool place_in_display(Class *array, LoadError *error) {
    const Class *component = array->component;
    bool holds_references = !class_is_primitive(component);
    Shape shape = {.kind = holds_references ? SHAPE_REF_ARRAY : SHAPE_DATA_ARRAY,
                   .element_shift = type_size_shift(component->basic_type)};
    array->depth = !holds_references || component == object ? 1 : DISPLAY_SIZE;
    if (!class_register(array, shape, error)) return false;
    if (array->depth == 1) return true;
    const Class *objects = pointer_load_acquire(&object->array_class);
    CHECK(objects, "Object[] must be made before %s", array->name->text);
    array->display[1] = objects->id;
    return true;
}

Class *class_new_array(Class *component, LoadError *error) {
    SCOPED_TEXT(name);
    print_array_name(&name, component);
    if (strspn(name.chars, "[") > MAX_ARRAY_DIMENSIONS) {
        load_fail(error, LOAD_NO_CLASS_DEF, "%s", name.chars);
        return NULL;
    }
    if (!metadata_check_room(sizeof(Class), error)) return NULL;
    Class *array = new_synthetic(component->cld, CLASS_ARRAY, name.chars, component->access & ACC_PUBLIC);
    array->component = component;
    array->package = component->package;
    array->super = object;
    array->vtable = object->vtable;
    array->vtable_declarations = object->vtable_declarations;
    array->vtable_length = object->vtable_length;
    array->interfaces = array_interfaces;
    array->itable = array_itable;
    array->itable_end = array_itable + ARRAY_INTERFACE_COUNT;
    array->itable_length = array->interface_count = ARRAY_INTERFACE_COUNT;
    array->is_cloneable = true;
    if (place_in_display(array, error)) return array;
    class_discard(array);
    return NULL;
}

Class *class_publish_array(Class *array) {
    Class *winner = pointer_cas_acq_rel(&array->component->array_class, NULL, array);
    if (winner) {
        class_discard(array);
        return winner;
    }
    cld_add_class(array->cld, array);
    return array;
}
