// Where the class libraries of the JDKs want different things of vm/runtime/. vm/jdk/versions/ has the answers. What
// differs only by a name is in library/known_list.h.
#pragma once

#include "classloading/class.h"
#include "vm/runtime/objects/handle.h"

void library_host_construct_main_group(JavaThread *thread, Handle group, Handle parent, Handle name);
// Sets what a Class keeps in fields of its own.
void library_host_fill_mirror(Ref mirror, const Class *class);
// Calls linkCallSite or linkDynamicConstant. `arguments` are the caller, the constant's index, and the five others.
Value library_host_link(JavaThread *thread, Method *upcall, Value *arguments);
// Throws NoSuchFieldError in the words of this JDK.
void library_host_throw_no_such_field(JavaThread *thread, const Class *named, Symbol *name, Symbol *descriptor);
