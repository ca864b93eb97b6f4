// The objects of java.lang.reflect that stand for fields and methods.
//
// Invariant: such an object names its member by `clazz` and `slot`, an index into the class's fields or methods. So it
// keeps the member loaded.
#pragma once

#include "classloading/class.h"
#include "vm/runtime/objects/handle.h"

// These load the types that the member names, and return null with an exception pending if that fails.
Ref reflect_field(JavaThread *thread, Field *field);
Ref reflect_method(JavaThread *thread, Method *method); // A Method, or a Constructor.

Field *reflected_field(Ref field);
Method *reflected_method(Ref method_or_constructor);

// The mirror of a type that a descriptor in `context` names. Loads it, and checks no access.
Ref described_mirror(JavaThread *thread, Class *context, DescribedType type);

// A final field that not even setAccessible() lets a program change.
static inline bool field_is_trusted_final(const Field *field) {
    return field->access & ACC_FINAL &&
           (field_is_static(field) || field->holder->is_hidden || field->holder->is_record);
}

// Initializes the class and makes an instance with no constructor run; or throws the exception that reflection would.
Ref instantiate(JavaThread *thread, Class *class);

int32_t class_modifiers(const Class *class); // Class.getModifiers()
