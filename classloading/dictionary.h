// Which class a name means to a loader, and the constraints by which loaders must agree (JVMS 5.3.4).
//
// Invariant: a loader's dictionary names only classes that its CLD keeps alive. Every Cld here is a loader_cld.
#pragma once

#include "classloading/class.h"
#include "classloading/parts/error.h"
#include "support/lock.h"

// A class that this loader has defined or initiated.
Class *dictionary_find(Cld *loader, const Symbol *name);
// Records that `loader` returned a class that another loader defined: checks the constraints, records the dependency,
// adds the entry. Returns the class that the name now means, which a racing thread may have entered first.
Class *dictionary_add_initiated(Cld *loader, Class *class, LoadError *error);

// Makes both loaders agree on each class that a field or method descriptor names. Returns NULL, or the name on which
// they already differ, with a hold for the caller.
Symbol *constraints_add_for_descriptor(const Symbol *descriptor, Cld *one, Cld *other);

// For classloading/ itself.
EXTERN Lock dictionary_lock; // Guards the dictionaries, constraints, modules and packages of all loaders.
// Held to add a dictionary entry or a constraint. So a name that class_publish() has found free stays free while it
// tells the hierarchy and the VM, which it cannot do under the dictionary lock.
EXTERN Lock naming_lock;
Class *dictionary_find_locked(Cld *loader, const Symbol *name);
// Whether the class's loader may give it its name; the second then does so. Hold the naming lock across both.
MUST_USE bool dictionary_check_definition(const Class *class, LoadError *error);
void dictionary_add_defined(Class *class);
// Only the boot and platform loaders may define a class of such a name.
static inline bool is_reserved_class_name(const char *name) { return !strncmp(name, "java/", strlen("java/")); }
MUST_USE bool constraints_check_locked(const Cld *loader, const Class *class, LoadError *error);
void constraints_note_loaded_locked(const Cld *loader, Class *class); // Goes with each new dictionary entry.
void constraints_unlink_locked(Cld *dead_loader);
size_t constraints_count(void);
