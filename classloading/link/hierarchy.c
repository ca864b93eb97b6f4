#include "classloading/link/hierarchy.h"

#include "classloading/cld_graph.h"
#include "classloading/link/definition.h"
#include "classloading/link/lookup.h"

// A query holds the lock that every definition needs, so it gives up past this many classes, or this depth.
enum { MOST_CLASSES_SEARCHED = 2000, DEEPEST_SEARCH = 100 };

Lock hierarchy_lock = LOCK_INITIALIZER(RANK_HIERARCHY);

// One for each direct supertype, in the subtype's arena. Doubly linked, so that a class leaves in constant time
// however many others extend Object.
typedef struct SubtypeLink {
    Class *subtype;
    struct SubtypeLink *next, **pointed_to_by;
} SubtypeLink;

static unsigned supertype_count(const Class *class) {
    return class->kind == CLASS_INSTANCE && class->super ? 1 + class->interface_count : 0;
}

void hierarchy_add(Class *class) {
    unsigned count = supertype_count(class);
    class->supertype_links = cld_allocate(class->cld, count * sizeof(SubtypeLink));
    LOCKED_SCOPE(&hierarchy_lock);
    for (unsigned i = 0; i < count; i++) {
        Class *supertype = i ? class->interfaces[i - 1] : class->super;
        SubtypeLink *link = &class->supertype_links[i];
        *link = (SubtypeLink){class, supertype->subtypes, &supertype->subtypes};
        if (link->next) link->next->pointed_to_by = &link->next;
        supertype->subtypes = link;
    }
}

void hierarchy_remove(Class *class) {
    LOCKED_SCOPE(&hierarchy_lock);
    for (unsigned i = 0; i < supertype_count(class); i++) {
        SubtypeLink *link = &class->supertype_links[i];
        *link->pointed_to_by = link->next;
        if (link->next) link->next->pointed_to_by = link->pointed_to_by;
    }
}

static bool is_concrete(const Class *class) { return !(class->access & (ACC_ABSTRACT | ACC_INTERFACE)); }

typedef struct {
    Method *resolved; // NULL in a search for a class.
    void *answer;
    int budget;
} Search;

// False once the search has failed.
static bool search_under(Search *search, Class *class, unsigned depth) {
    if (search->budget-- == 0 || depth > DEEPEST_SEARCH) return false;
    if (cld_is_dead(class->cld)) return true;
    if (is_concrete(class)) {
        void *answer = search->resolved ? (void *)class_select_method(class, search->resolved, NULL) : class;
        if (!answer || (search->answer && search->answer != answer)) return false;
        search->answer = answer;
    }
    for (const SubtypeLink *link = class->subtypes; link; link = link->next)
        if (!search_under(search, link->subtype, depth + 1)) return false;
    return true;
}

// Arrays are not linked. They have Object's methods, but are classes of their own.
static bool may_be_array(const Class *type) {
    return class_is_array(type) || !type->super || class_is_array_interface(type);
}

Class *hierarchy_only_concrete_subtype_locked(Class *type) {
    Search search = {.budget = MOST_CLASSES_SEARCHED};
    return !may_be_array(type) && search_under(&search, type, 0) ? search.answer : NULL;
}

Method *hierarchy_only_target_locked(Class *type, Method *resolved) {
    if (class_is_array(type) || resolved->table_index == NO_TABLE_INDEX)
        return class_select_method(type, resolved, NULL);
    Search search = {
        .resolved = resolved, .answer = may_be_array(type) ? resolved : NULL, .budget = MOST_CLASSES_SEARCHED};
    return search_under(&search, type, 0) ? search.answer : NULL;
}

bool hierarchy_breaks_only_subtype(const Class *added, const Class *type, const Class *only) {
    return added != only && is_concrete(added) && class_is_subtype(added, type);
}

bool hierarchy_breaks_only_target(const Class *added, const Class *type, Method *resolved, const Method *only) {
    return is_concrete(added) && class_is_subtype(added, type) && class_select_method(added, resolved, NULL) != only;
}
