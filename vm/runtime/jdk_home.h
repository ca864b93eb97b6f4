// Finding the JDK 17 whose class library the VM runs. The launcher links this too.
#pragma once

#include "support/base.h"

// Where `chosen` is not NULL, only that folder will do. Otherwise tries JAVA_HOME, the usual places and the `java` on
// the PATH, passing over other versions. Returns a real path that the caller owns, or says on stderr what to install
// and returns NULL.
char *jdk_home_find(const char *chosen);
// The same inside the VM, where a launcher library that is already loaded has settled the matter.
char *jdk_home_of_process(const char *chosen);
