// The classes, fields and methods of the class library that the VM knows by name, from known_list.h.
//
// Invariant: a class's entries are filled in as the boot loader defines it, and a missing one stops the VM. So whoever
// has an instance may use the offsets; to make one, or to call a static method, get the class with KNOWN() first.
#pragma once

#include "classloading/class.h"
#include "vm/runtime/library/known_list.h"
#include "vm/runtime/threads/thread.h"

// known.String is a class, known.String_value a field's offset, known.Thread_exit a method.
typedef struct {
#define CLASS(class, name) Class *class;
#define OFFSET(class, field) uint32_t class##_##field;
#define METHOD(class, identifier, name, descriptor) Method *class##_##identifier;
#define ALSO_OFFSET(...)
#define ALSO_METHOD(...)
#define FROM(version, row) row
#define UNTIL(version, row) row
    EACH_KNOWN
#undef ALSO_OFFSET
#undef ALSO_METHOD
#undef FROM
#undef UNTIL
#undef CLASS
#undef OFFSET
#undef METHOD
} Known;

EXTERN Known known;

// Loads and initializes the class if need be: a safepoint, and NULL with an exception pending if it fails.
#define KNOWN(thread, class) known_initialized(thread, &known.class)
Class *known_initialized(JavaThread *thread, Class **entry);

// Fills in the entries of a boot class whose fields and statics have their offsets.
void known_note_class(Class *class);
