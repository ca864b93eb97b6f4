#include "classloading/dictionary.h"

#include "classloading/cld.h"
#include "classloading/link/access.h"

Lock naming_lock = LOCK_INITIALIZER(RANK_NAMING);
Lock dictionary_lock = LOCK_INITIALIZER(RANK_DICTIONARY);

static bool has_name(const void *entry, const void *name) { return ((const Class *)entry)->name == name; }

Class *dictionary_find_locked(Cld *loader, const Symbol *name) {
    return table_find(&loader->dictionary, name->hash, has_name, name);
}

Class *dictionary_find(Cld *loader, const Symbol *name) {
    LOCKED_SCOPE(&dictionary_lock);
    return dictionary_find_locked(loader, name);
}

static void add_locked(Cld *loader, Class *class) {
    constraints_note_loaded_locked(loader, class);
    table_add(&loader->dictionary, class->name->hash, class);
}

Class *dictionary_add_initiated(Cld *loader, Class *class, LoadError *error) {
    LOCKED_SCOPE(&naming_lock);
    LOCKED_SCOPE(&dictionary_lock);
    Class *earlier = dictionary_find_locked(loader, class->name);
    if (earlier) return earlier;
    if (!constraints_check_locked(loader, class, error)) return NULL;
    cld_record_dependency(loader, class); // Before anyone can find the entry.
    add_locked(loader, class);
    return class;
}

bool dictionary_check_definition(const Class *class, LoadError *error) {
    LOCKED_SCOPE(&dictionary_lock);
    const Class *earlier = dictionary_find_locked(class->cld, class->name);
    if (!earlier) return constraints_check_locked(class->cld, class, error);
    SCOPED_TEXT(origin);
    class_print_origin_and_parent(&origin, earlier);
    return load_fail(error, LOAD_LINKAGE, "loader %s attempted duplicate %s definition for %s. (%s)",
                     class->cld->name->text, class_kind_name(class), class_java_name(class), origin.chars);
}

void dictionary_add_defined(Class *class) {
    LOCKED_SCOPE(&dictionary_lock);
    add_locked(class->cld, class);
}
