// What classloading/ needs from the folders below it. Bound at link time; none of these may reach a safepoint.
#pragma once

#include "classloading/class.h"

// The class has joined the hierarchy, and has no instance yet. Called without a lock.
void classloading_host_class_added(Class *class);
// The class's CLD is about to be freed: release what hangs off the class and its methods outside the arena. Called
// without a lock, at Purge or in a safepoint's cleanup, and must not touch the heap.
void classloading_host_class_freed(Class *class);
