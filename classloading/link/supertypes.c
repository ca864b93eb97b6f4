// Whether a class may have the supertypes that it names (JVMS 5.3.5).
#include "classloading/link/access.h"
#include "classloading/link/definition.h"
#include "classloading/modules.h"

static bool permits(const Class *supertype, const Class *class) {
    Bytes permitted = class_find_attribute(supertype, supertype->attributes, "PermittedSubclasses");
    if (!permitted.start) return true;
    return class_module(class) == class_module(supertype) &&
           (class->access & ACC_PUBLIC || class->package == supertype->package) &&
           class_list_has(supertype, permitted, class->name);
}

static bool check_superclass(const Class *class, const Class *super, LoadError *error) {
    const char *complaint = class_is_interface(super)   ? "has interface %s as super class"
                            : super->access & ACC_FINAL ? "cannot inherit from final class %s"
                            : !permits(super, class)    ? "cannot inherit from sealed class %s"
                                                        : NULL;
    if (!complaint) return access_check_supertype(class, super, error);
    load_fail(error, LOAD_INCOMPATIBLE_CHANGE, "class %s ", class_java_name(class));
    return load_fail(error, LOAD_INCOMPATIBLE_CHANGE, complaint, class_java_name(super));
}

static bool check_interface(const Class *class, const Class *interface, LoadError *error) {
    if (!class_is_interface(interface)) {
        SCOPED_TEXT(origin);
        class_print_origin(&origin, interface);
        return load_fail(error, LOAD_INCOMPATIBLE_CHANGE,
                         "class %s can not implement %s, because it is not an interface (%s)", class_java_name(class),
                         class_java_name(interface), origin.chars);
    }
    if (!permits(interface, class))
        return load_fail(error, LOAD_INCOMPATIBLE_CHANGE, "class %s cannot %s sealed interface %s",
                         class_java_name(class), class_is_interface(class) ? "extend" : "implement",
                         class_java_name(interface));
    return access_check_supertype(class, interface, error);
}

bool class_check_supertypes(const Class *class, LoadError *error) {
    if (!class->super) return true;
    // The library was compiled in one piece, but a trusted class of any other origin may be stale.
    if (class->is_trusted && class_module(class) == java_base_module) return true;
    for (unsigned i = 0; i < class->interface_count; i++)
        if (!check_interface(class, class->interfaces[i], error)) return false;
    return check_superclass(class, class->super, error);
}
