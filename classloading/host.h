// What classloading/ needs from later folders. Bound at link time; none of these may reach a safepoint.
#pragma once

#include "classloading/class.h"

// The class has joined the hierarchy, and has no instance yet. Called without a lock.
void classloading_host_class_added(Class *class);

Ref classloading_host_parent_of(Ref loader); // What its field holds now.
