#include "support/check.h"

#include "support/console.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static __thread const char *last_words;

const char *fatal_message(void) { return last_words; }

void fatal_at(const char *file, int line, const char *format, ...) {
    char message[2048];
    int length = snprintf(message, sizeof message, "internal error at %s:%d: ", file, line);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message + length, sizeof message - (size_t)length, format, arguments);
    va_end(arguments);
    last_words = message;
    (void)fflush(stdout);
    console_error("rapidan: %s\n", message);
    abort();
}
