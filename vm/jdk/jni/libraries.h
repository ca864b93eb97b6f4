// Native libraries. The class library keeps each loader's, and unloads them when the loader is gone.
//
// Invariant: a thread calls the dynamic linker only while it is blocked, since the linker's lock may be held by a
// thread whose library constructor waits for a safepoint.
#pragma once

#include "vm/runtime/threads/thread.h"

// A function of a library in the JDK's lib folder, such as "verify". NULL with UnsatisfiedLinkError pending if it is
// missing. Both reach a safepoint.
void *jdk_library_find(JavaThread *thread, const char *library, const char *function);
void *libjava_find(JavaThread *thread, const char *function); // NULL if it is missing.
