// The calls that the class library links. Each is a Resolver that gives an Adapter.
#pragma once

#include "vm/runtime/resolution/entry.h"

void *link_call_site(JavaThread *thread, Class *from, unsigned index);
// Of MethodHandle.invoke() and its kin. The method constant's class is resolved.
void *link_polymorphic_call(JavaThread *thread, Class *from, unsigned index);
