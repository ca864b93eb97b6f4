// Loader constraints (JVMS 5.3.4).
//
// Invariant: the loaders that must agree on a name share one Constraint, which each finds in its own table. It keeps
// neither them nor the class alive. All is under the dictionary lock.
#include "classloading/cld_graph.h"
#include "classloading/dictionary.h"
#include "classloading/link/access.h"
#include "support/memory.h"

#include <stdlib.h>

typedef struct {
    Symbol *name;
    Table loaders;
    uint32_t loaded_count; // How many of them have the name in their dictionaries.
    Class *class;          // What it means to those, who keep it alive; NULL if there are none.
} Constraint;

static AtomicWord constraint_count;

size_t constraints_count(void) { return word_load(&constraint_count); }

static bool has_name(const void *entry, const void *name) { return ((const Constraint *)entry)->name == name; }

static Constraint *constraint_of(const Cld *loader, const Symbol *name) {
    return table_find(&loader->constraints, name->hash, has_name, name);
}

// A dead class binds nobody, though the dead loaders that had it have yet to be unlinked.
static Class *agreed_class(const Constraint *constraint) {
    return constraint && constraint->class && !cld_is_dead(constraint->class->cld) ? constraint->class : NULL;
}

static void join(Constraint *constraint, Cld *loader) {
    table_add(&constraint->loaders, hash_pointer(loader), loader);
    table_add(&loader->constraints, constraint->name->hash, constraint);
    constraint->loaded_count += dictionary_find_locked(loader, constraint->name) != NULL;
}

static void dissolve(Constraint *constraint, Constraint *heir) {
    for (uint32_t i = 0; i < constraint->loaders.capacity; i++) {
        Cld *loader = constraint->loaders.entries[i];
        if (!loader) continue;
        table_remove(&loader->constraints, constraint->name->hash, constraint);
        if (heir) join(heir, loader);
    }
    table_free(&constraint->loaders);
    symbol_release(constraint->name);
    free(constraint);
    word_add_acq_rel(&constraint_count, -1);
}

// Empties the smaller of the two into the larger, either of which may be missing.
static Constraint *unite(Symbol *name, Cld *one, Cld *other) {
    Constraint *larger = constraint_of(one, name), *smaller = constraint_of(other, name);
    if (smaller && (!larger || larger->loaders.count < smaller->loaders.count)) return unite(name, other, one);
    if (!larger) {
        larger = NEW(Constraint);
        larger->name = symbol_retain(name);
        word_add_acq_rel(&constraint_count, 1);
        join(larger, one);
    }
    if (!smaller) join(larger, other);
    if (smaller && smaller != larger) dissolve(smaller, larger);
    return larger;
}

static Class *meaning(Cld *loader, const Symbol *name) {
    Class *loaded = dictionary_find_locked(loader, name);
    return loaded ? loaded : agreed_class(constraint_of(loader, name));
}

static bool add_constraint(Symbol *name, Cld *one, Cld *other) {
    LOCKED_SCOPE(&naming_lock);
    LOCKED_SCOPE(&dictionary_lock);
    Class *ones = meaning(one, name), *others = meaning(other, name);
    if (ones && others && ones != others) return false;
    // A dictionary entry never changes, so two loaders that both have one need no record.
    if (!dictionary_find_locked(one, name) || !dictionary_find_locked(other, name))
        unite(name, one, other)->class = ones ? ones : others;
    return true;
}

static Symbol *add_for_type(DescribedType type, Cld *one, Cld *other) {
    size_t dimensions = strspn(type.text, "[");
    if (type.text[dimensions] != 'L') return NULL;
    const char *text = type.text + dimensions + 1;
    if (is_reserved_class_name(text)) return NULL; // No two loaders can define it.
    Symbol *name = symbol_intern(text, type.length - dimensions - 2);
    if (!add_constraint(name, one, other)) return name;
    symbol_release(name);
    return NULL;
}

Symbol *constraints_add_for_descriptor(const Symbol *descriptor, Cld *one, Cld *other) {
    if (one == other) return NULL;
    if (descriptor->text[0] != '(') return add_for_type(descriptor_type_at(descriptor->text), one, other);
    for (DescribedType parameter = {0}; descriptor_next_parameter(descriptor->text, &parameter);) {
        Symbol *disputed = add_for_type(parameter, one, other);
        if (disputed) return disputed;
    }
    return add_for_type(descriptor_result(descriptor->text), one, other);
}

bool constraints_check_locked(const Cld *loader, const Class *class, LoadError *error) {
    const Class *agreed = agreed_class(constraint_of(loader, class->name));
    if (!agreed || agreed == class) return true;
    SCOPED_TEXT(origin);
    class_print_origin_and_parent(&origin, agreed);
    return load_fail(error, LOAD_LINKAGE,
                     "loader constraint violation: loader %s wants to load %s %s. A different %s with the same name "
                     "was previously loaded by %s. (%s)",
                     loader->name->text, class_kind_name(class), class_java_name(class), class_kind_name(agreed),
                     agreed->cld->name->text, origin.chars);
}

void constraints_note_loaded_locked(const Cld *loader, Class *class) {
    Constraint *constraint = constraint_of(loader, class->name);
    if (!constraint) return;
    constraint->class = class;
    constraint->loaded_count++;
}

static bool leave(void *entry, void *dead_loader) {
    Constraint *constraint = entry;
    table_remove(&constraint->loaders, hash_pointer(dead_loader), dead_loader);
    if (dictionary_find_locked(dead_loader, constraint->name) && !--constraint->loaded_count) constraint->class = NULL;
    if (constraint->loaders.count < 2) dissolve(constraint, NULL);
    return true;
}

void constraints_unlink_locked(Cld *dead_loader) {
    table_remove_if(&dead_loader->constraints, leave, dead_loader);
    table_free(&dead_loader->constraints);
}
