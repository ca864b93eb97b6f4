#include "support/text.h"

#include "support/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SMALLEST_CAPACITY = 128 };

static void make_room(Text *text, size_t extra_length) {
    size_t needed = text->length + extra_length + 1;
    if (needed <= text->capacity) return;
    text->capacity = MAX(MAX(needed, 2 * text->capacity), SMALLEST_CAPACITY);
    text->chars = memory_resize(text->chars, text->capacity);
}

void text_append(Text *text, const char *chars, size_t length) {
    make_room(text, length);
    if (length) memcpy(text->chars + text->length, chars, length);
    text->length += length;
    text->chars[text->length] = '\0';
}

void text_vprintf(Text *text, const char *format, va_list arguments) {
    va_list second_try;
    va_copy(second_try, arguments);
    make_room(text, 0);
    size_t room = text->capacity - text->length;
    int length = vsnprintf(text->chars + text->length, room, format, arguments);
    if (length > 0 && (size_t)length >= room) {
        make_room(text, length);
        length = vsnprintf(text->chars + text->length, (size_t)length + 1, format, second_try);
    }
    va_end(second_try);
    text->length += MAX(length, 0);
    text->chars[text->length] = '\0';
}

void text_printf(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

void text_free(Text *text) {
    free(text->chars);
    *text = (Text){0};
}
