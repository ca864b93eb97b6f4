// java.lang.invoke.MemberName: the library's name for a field or a method that the VM has resolved.
//
// Invariant: a resolved method's name holds a ResolvedMethodName, which holds the Method and keeps its class loaded.
// A field's holds its offset.
#pragma once

#include "classloading/class.h"
#include "vm/runtime/objects/handle.h"

// Makes it the name of that method, as it would be called on its own class. Allocates.
void member_name_set_method(JavaThread *thread, Handle member_name, Method *method);
Ref resolved_method_name_new(JavaThread *thread, Method *method);
int32_t member_flags_of_frame(const Method *method); // As a MemberName has them, and whether it is hidden.
