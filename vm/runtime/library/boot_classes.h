// Where the boot loader finds class files: patches of its modules, the JDK's image, then -Xbootclasspath/a.
//
// Invariant: the image also holds the modules of the platform and application loaders, which are never served.
#pragma once

#include "classloading/parts/member.h"
#include "vm/runtime/threads/thread.h"

MUST_USE bool boot_classes_open(Text *why_not);
bool boot_classes_try_append(const char *path); // A jar or a folder. The caller is blocked.
// The bytes are the caller's to free; `start` is NULL if there is no such class. `source` is for the log. A safepoint.
Bytes boot_classes_find(JavaThread *thread, const Symbol *name, Text *source, bool *is_in_module);
