// Vtables and itables: the answers of method selection (JVMS 5.4.6), worked out once for each class.
//
// Invariant: only methods that classes declare are in a vtable. A method of an interface is always selected through
// the itable, whichever instruction calls it. A class shares each table that it does not change with its superclass.
#include "classloading/link/definition.h"
#include "classloading/link/lookup.h"
#include "support/table.h"
#include "support/vector.h"

// The class's own virtual methods by name and descriptor, with open addressing.
typedef struct {
    Method **entries;
    uint32_t mask;
    Table *searched; // Of inherited ones, what a search has found. Many interfaces may declare the same method.
} MethodIndex;

static Method **index_entry(MethodIndex index, const Method *like) {
    for (uint32_t at = signature_hash(like->name, like->descriptor);; at++) {
        Method **entry = &index.entries[at & index.mask];
        if (!*entry || ((*entry)->name == like->name && (*entry)->descriptor == like->descriptor)) return entry;
    }
}

static MethodIndex index_methods(const Class *class, Table *searched) {
    uint32_t capacity = 4;
    while (capacity < 2U * class->method_count) capacity *= 2;
    MethodIndex index = {NEW_ARRAY(Method *, capacity), capacity - 1, searched};
    for (Method *method = class->methods; method < class->methods + class->method_count; method++)
        if (method_is_virtual(method)) *index_entry(index, method) = method;
    return index;
}

static bool is_package_private(const Method *method) { return !(method->access & (ACC_PUBLIC | ACC_PROTECTED)); }

static bool can_override_directly(const Class *class, const Method *method) {
    return !is_package_private(method) || method->holder->package == class->package;
}

// Overriding is transitive (JVMS 5.4.5), so any method that has had the slot will do.
static bool can_override_slot(const Class *class, uint32_t slot) {
    for (const Class *super = class->super; super && slot < super->vtable_length; super = super->super)
        if (can_override_directly(class, super->vtable_declarations[slot])) return true;
    return false;
}

// A package-private method cannot be called through a slot that classes of other packages may override.
static bool can_share_slot(const Method *method, const Method *inherited, uint32_t slot) {
    return !is_package_private(method) || (is_package_private(inherited) && inherited->table_index == (int32_t)slot &&
                                           inherited->holder->package == method->holder->package);
}

static bool check_no_final_is_overridden(const Class *class, MethodIndex own, LoadError *error) {
    for (const Class *super = class->super; super; super = super->super)
        for (const Method *method = super->methods; method < super->methods + super->method_count; method++)
            if (method->access & ACC_FINAL && method_is_virtual(method) && *index_entry(own, method) &&
                can_override_directly(class, method))
                return load_fail(error, LOAD_INCOMPATIBLE_CHANGE, "class %s overrides final method %s.%s%s",
                                 class_java_name(class), class_java_name(super), method->name->text,
                                 method->descriptor->text);
    return true;
}

static bool needs_new_slot(const Method *method) {
    if (!method_is_virtual(method) || method->table_index != NO_TABLE_INDEX) return false;
    return method->access & ACC_ABSTRACT || !((method->access | method->holder->access) & ACC_FINAL);
}

static Method **copy_table(Class *class, Method *const *table, uint32_t length) {
    return memcpy(CLASS_NEW_ARRAY(class, Method *, length), table, length * sizeof(Method *));
}

static void set_vtable(Class *class, Method *const *declarations, uint32_t length) {
    class->vtable = class->vtable_declarations = copy_table(class, declarations, length);
    class->vtable_length = length;
    for (uint32_t slot = 0; slot < length; slot++) {
        if (!(declarations[slot]->access & ACC_ABSTRACT)) continue;
        if (class->vtable == class->vtable_declarations) class->vtable = copy_table(class, declarations, length);
        class->vtable[slot] = NULL;
    }
}

static void inherit_vtable(Class *class) {
    class->vtable = class->super->vtable;
    class->vtable_declarations = class->super->vtable_declarations;
    class->vtable_length = class->super->vtable_length;
}

static void build_vtable(Class *class, MethodIndex own) {
    uint32_t length = class->super ? class->super->vtable_length : 0;
    Method **slots = NEW_ARRAY(Method *, length + class->method_count + 1);
    bool is_changed = !class->super;
    class->narrows_access = class->super && class->super->narrows_access;
    for (uint32_t slot = 0; slot < length; slot++) {
        Method *inherited = slots[slot] = class->super->vtable_declarations[slot];
        Method *method = *index_entry(own, inherited);
        if (!method || !can_override_slot(class, slot)) continue;
        slots[slot] = method;
        if (inherited->access & ~method->access & ACC_PUBLIC) class->narrows_access = true;
        if (can_share_slot(method, inherited, slot)) method->table_index = (int32_t)slot;
        is_changed = true;
    }
    for (Method *method = class->methods; method < class->methods + class->method_count; method++) {
        if (!needs_new_slot(method)) continue;
        method->table_index = (int32_t)length;
        slots[length++] = method;
        is_changed = true;
    }
    if (is_changed)
        set_vtable(class, slots, length);
    else
        inherit_vtable(class);
    free(slots);
}

// The superclass's rows come first, in its order.
static void collect_interfaces(Class *class) {
    const Class *super = class->super;
    size_t most_rows = super->itable_length;
    for (unsigned i = 0; i < class->interface_count; i++) most_rows += 1 + class->interfaces[i]->itable_length;
    class->itable = NEW_ARRAY(ItableRow, most_rows + 1);
    for (uint32_t i = 0; i < super->itable_length; i++) class->itable[class->itable_length++] = super->itable[i];
    for (unsigned i = 0; i < class->interface_count; i++) {
        Class *direct = class->interfaces[i];
        for (uint32_t row = 0; row <= direct->itable_length; row++) {
            Class *interface = row ? direct->itable[row - 1].interface : direct;
            if (!class_itable_row(class, interface)) class->itable[class->itable_length++].interface = interface;
        }
    }
    ItableRow *rows = class->itable;
    class->itable = CLASS_NEW_ARRAY(class, ItableRow, class->itable_length);
    memcpy(class->itable, rows, class->itable_length * sizeof(ItableRow));
    free(rows);
    class->itable_end = class->itable + class->itable_length;
    memset(class->itable_skips, (int)MIN(class->itable_length, UINT8_MAX), sizeof class->itable_skips);
    for (uint32_t i = MIN(class->itable_length, UINT8_MAX); i-- > 0;)
        class->itable_skips[class->itable[i].interface->id % ITABLE_BUCKETS] = (uint8_t)i;
}

static bool has_signature(const void *method, const void *like) {
    const Method *a = method, *b = like;
    return a->name == b->name && a->descriptor == b->descriptor;
}

// The method that was asked about is remembered, and its row has the answer.
static Method *search_once(const Class *class, MethodIndex own, const Method *method) {
    uint32_t hash = signature_hash(method->name, method->descriptor);
    const Method *earlier = table_find(own.searched, hash, has_signature, method);
    if (earlier) return class_itable_row(class, earlier->holder)->methods[earlier->table_index];
    table_add(own.searched, hash, (void *)method);
    return class_search_implementation(class, method);
}

static Method *select_for_row(const Class *class, MethodIndex own, const Method *method, Method *const *inherited_row) {
    Method *selected = *index_entry(own, method);
    if (selected) return method_can_implement(selected) ? selected : NULL;
    if (inherited_row) {
        // A new interface may bring a default method, but none beats the method of a class.
        selected = inherited_row[method->table_index];
        bool has_new_interfaces = class->itable_length > class->super->itable_length;
        if (!has_new_interfaces || (selected && !class_is_interface(selected->holder))) return selected;
    }
    return search_once(class, own, method);
}

static void fill_row(Class *class, MethodIndex own, ItableRow *row) {
    const Class *interface = row->interface;
    Method **inherited = row->methods;
    if (!inherited) row->methods = CLASS_NEW_ARRAY(class, Method *, interface->itable_row_length);
    for (const Method *method = interface->methods; method < interface->methods + interface->method_count; method++) {
        if (method->table_index == NO_TABLE_INDEX) continue;
        Method *selected = select_for_row(class, own, method, inherited);
        if (selected == row->methods[method->table_index]) continue;
        if (row->methods == inherited) row->methods = copy_table(class, inherited, interface->itable_row_length);
        row->methods[method->table_index] = selected;
    }
}

static void number_interface_methods(Class *interface) {
    for (Method *method = interface->methods; method < interface->methods + interface->method_count; method++)
        if (method_is_virtual(method)) method->table_index = interface->itable_row_length++;
}

bool class_build_method_tables(Class *class, LoadError *error) {
    if (class->super) collect_interfaces(class);
    Table searched = {0};
    MethodIndex own = index_methods(class, &searched);
    bool is_legal = class->is_trusted || check_no_final_is_overridden(class, own, error);
    if (is_legal && class_is_interface(class)) {
        inherit_vtable(class);
        number_interface_methods(class);
    } else if (is_legal) {
        build_vtable(class, own);
        for (uint32_t i = 0; i < class->itable_length; i++) fill_row(class, own, &class->itable[i]);
    }
    free(own.entries);
    table_free(&searched);
    return is_legal;
}
