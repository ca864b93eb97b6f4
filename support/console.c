#include "support/console.h"

#include "support/descriptors.h"
#include "support/text.h"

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
    SCOPED_TEXT(long_message);
    if (length >= (int)sizeof message) text_vprintf(&long_message, format, again);
    va_end(again);
    if (length > 0) console_write(descriptor, long_message.length ? long_message.chars : message, (size_t)length);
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
