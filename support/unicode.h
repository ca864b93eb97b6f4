// Reading text that is UTF-8, standard or modified. What is malformed reads as the replacement character.
#pragma once

#include "support/text.h"

// Reads one code point, and advances. A pair of surrogates, as modified UTF-8 writes it, counts as one.
uint32_t utf8_next(const char **at, const char *end);
// Appends a quoted JSON string that is plain ASCII, and is safe inside an HTML script element too.
void text_append_json(Text *text, const char *chars);
// Appends standard UTF-8 for what only modified UTF-8 has: a pair of surrogates, or an escape for half a pair or a
// zero. Other bytes stay as they are, for a path may be in any encoding.
void text_append_standard(Text *text, const char *chars, size_t length);
// For logs. Escapes ASCII's control characters but the tab, as \n or \x1b, so that a name cannot break a line or steer
// a terminal. The rest is as by text_append_standard(), since a line may hold a path in any encoding.
void text_append_one_line(Text *text, const char *chars);
// For the leak report, whose names all come from Java. Unlike text_append_one_line(), it always gives valid UTF-8, and
// escapes every control character, as Java source would: \u000a. Programs read both formats, so neither can replace the
// other.
void text_append_readable(Text *text, const char *chars);

static inline bool needs_surrogates(uint32_t code) { return code > UINT16_MAX; }
static inline uint16_t high_surrogate(uint32_t code) { return (uint16_t)(0xd800 + ((code - 0x10000) >> 10)); }
static inline uint16_t low_surrogate(uint32_t code) { return (uint16_t)(0xdc00 + (code & 0x3ff)); }
