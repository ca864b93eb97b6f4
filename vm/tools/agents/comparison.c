// What a new version of a class may not change (JVMTI, RedefineClasses).
#include "classloading/link/access.h"
#include "vm/tools/agents/version.h"

static const Symbol *name_at(const Class *class, unsigned index) {
    return index ? constant_text(&class->pool, index) : NULL;
}

static bool has_same_supertypes(const Class *class, const Class *version) {
    if (name_at(class, class->super_index) != name_at(version, version->super_index)) return false;
    if (class->interface_count != version->interface_count) return false;
    for (unsigned i = 0; i < class->interface_count; i++)
        if (class->interfaces[i]->name != name_at(version, version->interface_indexes[i])) return false;
    return true;
}

static bool has_same_fields(const Class *class, const Class *version) {
    if (class->field_count != version->field_count) return false;
    for (unsigned i = 0; i < class->field_count; i++) {
        const Field *old = &class->fields[i], *new = &version->fields[i];
        if (old->name != new->name || old->descriptor != new->descriptor || old->access != new->access) return false;
    }
    return true;
}

static bool lists_the_same(const Class *class, const Class *version, const char *attribute) {
    Bytes old = class_find_attribute(class, class->attributes, attribute);
    Bytes new = class_find_attribute(version, version->attributes, attribute);
    for (uint32_t offset = 2; offset < new.length; offset += 2)
        if (!class_list_has(class, old, name_at(version, read_u2(new.start + offset)))) return false;
    return old.length == new.length;
}

static bool has_same_attributes(const Class *class, const Class *version) {
    return name_at(class, class_nest_host_index(class)) == name_at(version, class_nest_host_index(version)) &&
           lists_the_same(class, version, "NestMembers") && lists_the_same(class, version, "PermittedSubclasses") &&
           class->is_record == version->is_record;
}

static bool has_signature_of(const void *one, const void *other) {
    const Method *a = one, *b = other;
    return a->name == b->name && a->descriptor == b->descriptor;
}

static jvmtiError match_methods(const Class *class, const Class *version, Method **matched) {
    Table by_signature = {0};
    for (Method *method = version->methods; method < version->methods + version->method_count; method++)
        table_add(&by_signature, signature_hash(method->name, method->descriptor), method);
    unsigned found_count = 0;
    bool has_other_modifiers = false;
    for (unsigned i = 0; i < class->method_count; i++) {
        const Method *old = &class->methods[i];
        matched[i] = table_find(&by_signature, signature_hash(old->name, old->descriptor), has_signature_of, old);
        found_count += matched[i] != NULL;
        has_other_modifiers |= matched[i] && matched[i]->access != method_modifiers(old);
    }
    table_free(&by_signature);
    if (found_count < version->method_count) return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_ADDED;
    if (found_count < class->method_count) return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_DELETED;
    return has_other_modifiers ? JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED : JVMTI_ERROR_NONE;
}

jvmtiError version_compare(const Class *class, const Class *version, Method **matched) {
    if (!has_same_supertypes(class, version)) return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED;
    if (class->access != version->access) return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED;
    if (!has_same_attributes(class, version)) return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED;
    if (!has_same_fields(class, version)) return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED;
    return match_methods(class, version, matched);
}
