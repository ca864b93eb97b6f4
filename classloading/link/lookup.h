// Finding members, as JVMS 5.4.3 and 5.4.6 say. Nothing here checks access, and NULL means not found.
#pragma once

#include "classloading/class.h"
#include "classloading/parts/error.h"

Field *class_declared_field(const Class *class, const Symbol *name, const Symbol *descriptor); // Injected ones too.
Method *class_declared_method(const Class *class, const Symbol *name, const Symbol *descriptor);

Field *class_find_field(const Class *class, const Symbol *name, const Symbol *descriptor);
const Field *class_field_at(const Class *class, size_t offset, bool is_static); // Its own, or a superclass's.
// Follows 5.4.3.3 for a class and 5.4.3.4 for an interface. A signature polymorphic method matches any descriptor.
Method *class_find_method(const Class *class, const Symbol *name, const Symbol *descriptor);

// What invokevirtual or invokeinterface of `resolved` runs on an instance of `receiver`: by table, else the error
// (abstract, conflicting defaults, not public, interface not implemented). `error` may be NULL.
Method *class_select_method(const Class *receiver, Method *resolved, LoadError *error);

// The method that an itable leaves out because it is not public, which stops only invokeinterface; else NULL.
Method *class_select_unlisted_method(const Class *receiver, const Method *resolved);
// As class_select_method(), but slower, and such a method will do.
Method *class_select_virtual_method(const Class *receiver, Method *resolved, LoadError *error);

// False if the class inherits two default methods like this one, of which neither overrides the other.
bool class_check_defaults_agree(const Class *class, const Method *method, LoadError *error);

// What an itable holds, found without one.
Method *class_search_implementation(const Class *class, const Method *interface_method);

// Whether it can override, or be overridden.
static inline bool method_is_virtual(const Method *method) {
    return !(method->access & (ACC_STATIC | ACC_PRIVATE)) && !(method->traits & TRAIT_CONSTRUCTOR);
}
static inline bool method_can_implement(const Method *method) {
    return (method->access & (ACC_PUBLIC | ACC_ABSTRACT)) == ACC_PUBLIC;
}
