// The objects of java.lang.reflect that stand for fields and methods.
//
// Invariant: such an object names its member by `clazz` and `slot`, an index into the class's fields or methods. So it
// keeps the member loaded.
#pragma once

#include "classloading/class.h"
#include "vm/runtime/handle.h"

// These load the types that the member names, and return null with an exception pending if that fails.
Ref reflect_field(JavaThread *thread, Field *field);
Ref reflect_method(JavaThread *thread, Method *method); // A Method, or a Constructor.

Field *reflected_field(Ref field);
Method *reflected_method(Ref method_or_constructor);
