#include "vm/jdk/entry.h"

EXPORT void *JVM_GetManagement(jint version) { FATAL("java.lang.management is not implemented"); }
