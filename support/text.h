// A growable string. All zeroes is the empty one.
#pragma once

#include "support/base.h"

#include <stdarg.h>

typedef struct {
    char *chars; // NULL, or terminated by a zero byte.
    size_t length, capacity;
} Text;

void text_append(Text *text, const char *chars, size_t length);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vprintf(Text *text, const char *format, va_list arguments);
void text_free(Text *text);
static inline const char *text_chars(const Text *text) { return text->chars ? text->chars : ""; }

// An empty Text that is freed on the way out of the block.
#define SCOPED_TEXT(name) __attribute__((cleanup(text_free))) Text name = {0}
