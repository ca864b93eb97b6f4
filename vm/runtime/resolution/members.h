// The two steps from a name to a member. Finding it is the same for every use, may call Java, and is remembered in
// the constant pool. Fitting it to one instruction only looks at metadata, so the compiler's thread can repeat it.
#pragma once

#include "vm/runtime/resolution/resolution.h"

bool check_class_access(JavaThread *thread, const Class *from, const Class *class);

// A NULL `from` skips access checks and loader constraints.
Field *find_field(JavaThread *thread, Class *from, Class *named, Symbol *name, Symbol *descriptor);
Method *find_method(JavaThread *thread, Class *from, Class *named, Symbol *name, Symbol *descriptor);
Method *stand_in_for(const Method *declared, const Symbol *descriptor);

// In these `error` may be NULL.
bool fit_field(const Class *named, const Field *field, bool is_static, LoadError *error);
// Whether a Methodref names a class, and an InterfaceMethodref an interface.
bool fit_method_constant(const Class *from, unsigned index, Class *named, Opcode opcode, LoadError *error);
// Returns the method that the instruction calls or selects by.
Method *fit_method(const Class *from, Class *named, Method *method, Opcode opcode, LoadError *error);
