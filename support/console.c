#include "support/console.h"

#include "support/descriptors.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SHORT_MESSAGE_BYTES = 2400 };

int (*console_hook)(FILE *stream, const char *format, va_list arguments);

static PRINTF_LIKE(2) void call_hook(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    console_hook(stream, format, arguments);
    va_end(arguments);
}

bool console_write(int descriptor, const char *bytes, size_t length) {
    if (!console_hook || (descriptor != STDOUT_FILENO && descriptor != STDERR_FILENO))
        return descriptor_write_all(descriptor, bytes, length);
    call_hook(descriptor == STDOUT_FILENO ? stdout : stderr, "%.*s", (int)length, bytes);
    return true;
}

static void print(int descriptor, const char *format, va_list arguments) {
    char message[SHORT_MESSAGE_BYTES];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(message, sizeof message, format, arguments);
    char *whole = NULL;
    if (length >= (int)sizeof message && vasprintf(&whole, format, again) < 0) whole = NULL;
    va_end(again);
    if (length > 0) console_write(descriptor, whole ? whole : message, whole ? (size_t)length : strlen(message));
    free(whole);
}

void console_output(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print(STDOUT_FILENO, format, arguments);
    va_end(arguments);
}

void console_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print(STDERR_FILENO, format, arguments);
    va_end(arguments);
}
