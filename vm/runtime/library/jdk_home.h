// Finding the JDK whose class library the VM runs. The launcher links this too.
#pragma once

#include "support/base.h"

enum { CLASS_VERSION_OVER_JDK = 44 }; // JDK 17 writes class files of version 61.

// Where `chosen` is not NULL, only that folder will do. Otherwise tries JAVA_HOME, the `java` on the PATH, and the
// newest in the usual places, passing over unknown versions. Returns a real path that the caller owns, or says on
// stderr what to install and returns NULL.
char *jdk_home_find(const char *chosen);
// The same inside the VM, where a launcher library that is already loaded has settled the matter.
char *jdk_home_of_process(const char *chosen);
unsigned jdk_home_version(const char *home); // Such as 21. Zero if there is no JDK.
