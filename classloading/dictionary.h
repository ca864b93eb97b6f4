// Which class a name means to a loader, and the constraints by which loaders must agree (JVMS 5.3.4).
//
// Invariant: a loader's dictionary names only classes that its CLD keeps alive. Every Cld here is a loader_cld.
#pragma once

#include "classloading/class.h"
#include "classloading/error.h"

// A class that this loader has defined or initiated.
Class *dictionary_find(Cld *loader, const Symbol *name);
// Records that `loader` returned a class that another loader defined: checks the constraints, records the dependency,
// adds the entry. Returns the class that the name now means, which a racing thread may have entered first.
Class *dictionary_add_initiated(Cld *loader, Class *class, LoadError *error);

// Makes both loaders agree on each class that a field or method descriptor names. Returns NULL, or the name on which
// they already differ, with a hold for the caller.
Symbol *constraints_add_for_descriptor(const Symbol *descriptor, Cld *one, Cld *other);
