// The links from each class and interface down to its direct subtypes, and what a compiler may conclude from them.
//
// Invariant: a class is linked before it has an instance, and classloading_host_class_added() follows. So code that
// rechecks an answer and records its assumption under one hold of the lock either sees the new class or is seen by the
// host. The links are weak: a query skips dead classes, and whoever keeps its result calls cld_try_keep_alive().
#pragma once

#include "classloading/class.h"
#include "support/lock.h"

EXTERN Lock hierarchy_lock; // Of RANK_HIERARCHY.

// Each query gives NULL if there is none, if there are several, or if the hierarchy is too large to search.

// The one class that an instance of `type`, a class or an interface, can have.
Class *hierarchy_only_concrete_subtype_locked(Class *type);
// The one method that invokevirtual or invokeinterface of `resolved` can run on an instance of `type`.
Method *hierarchy_only_target_locked(Class *type, Method *resolved);

// Whether a new class ends an earlier answer. These take no lock and search nothing.
bool hierarchy_breaks_only_subtype(const Class *added, const Class *type, const Class *only);
bool hierarchy_breaks_only_target(const Class *added, const Class *type, Method *resolved, const Method *only);

// For classloading/ itself.
void hierarchy_add(Class *class);
void hierarchy_remove(Class *class);
