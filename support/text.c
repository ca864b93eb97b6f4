#include "support/text.h"

#include "support/memory.h"

#include <locale.h>
#include <pthread.h>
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

static locale_t plain_locale;
static void make_plain_locale(void) { plain_locale = newlocale(LC_ALL_MASK, "C", NULL); }

void text_vprintf(Text *text, const char *format, va_list arguments) {
    // The class library adopts the user's locale, in which the decimal point may be a comma.
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_plain_locale);
    locale_t user_locale = uselocale(plain_locale);
    va_list second_try;
    va_copy(second_try, arguments);
    make_room(text, 0);
    size_t room = text->capacity - text->length;
    int length = vsnprintf(text->chars + text->length, room, format, arguments);
    if (length > 0 && (size_t)length >= room) {
        length = (int)memory_affordable_length((size_t)length);
        make_room(text, length);
        (void)vsnprintf(text->chars + text->length, (size_t)length + 1, format, second_try);
    }
    va_end(second_try);
    uselocale(user_locale);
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
