// What the JDK's native libraries expect of a libjvm.so besides access to Java: formatting, mutexes and paths.
#include "support/console.h"
#include "support/memory.h"
#include "vm/jdk/entry.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

// Unlike vsnprintf(), it reports a result that does not fit as a failure.
EXPORT int jio_vsnprintf(char *buffer, size_t size, const char *format, va_list arguments) {
    if ((intptr_t)size <= 0) return -1;
    int length = vsnprintf(buffer, size, format, arguments);
    return length >= 0 && (size_t)length < size ? length : -1;
}

EXPORT int jio_snprintf(char *buffer, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = jio_vsnprintf(buffer, size, format, arguments);
    va_end(arguments);
    return length;
}

EXPORT int jio_vfprintf(FILE *stream, const char *format, va_list arguments) {
    return (console_hook ? console_hook : vfprintf)(stream, format, arguments);
}

EXPORT int jio_fprintf(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = jio_vfprintf(stream, format, arguments);
    va_end(arguments);
    return length;
}

// Only blocked threads take these, and may call back into the VM under them, so they have no rank.
EXPORT void *JVM_RawMonitorCreate(void) {
    pthread_mutex_t *mutex = NEW(pthread_mutex_t);
    pthread_mutex_init(mutex, NULL);
    return mutex;
}

EXPORT void JVM_RawMonitorDestroy(void *mutex) {
    pthread_mutex_destroy(mutex);
    free(mutex);
}

EXPORT jint JVM_RawMonitorEnter(void *mutex) { return pthread_mutex_lock(mutex); }
EXPORT void JVM_RawMonitorExit(void *mutex) { pthread_mutex_unlock(mutex); }

EXPORT char *JVM_NativePath(char *path) { return path; }
