// java.lang.String.
//
// Invariant: a string is Latin-1 whenever its characters fit. The intern table holds its strings weakly.
#pragma once

#include "classloading/parts/symbol.h"
#include "support/text.h"
#include "vm/runtime/objects/handle.h"

// These allocate. UTF-8 may be standard or modified.
Ref string_from_utf8(JavaThread *thread, const char *bytes, size_t length);
Ref string_from_text(JavaThread *thread, const char *text); // NULL gives null.
Ref string_from_utf16(JavaThread *thread, const uint16_t *chars, size_t length);
Ref string_intern_symbol(JavaThread *thread, const Symbol *symbol);

// These reach a safepoint, since a string may be too long to go through between two polls.
Ref string_intern(JavaThread *thread, Ref string);
void string_copy_chars(Handle string, int32_t start, int32_t count, uint16_t *chars);
// Writes modified UTF-8 and a zero, unless `bytes` is NULL. Returns the length, without the zero.
size_t string_encode(Handle string, int32_t start, int32_t count, char *bytes);

// These reach none.
int32_t string_length(Ref string);
void string_print(Text *text, Ref string); // Appends modified UTF-8, of as much as is affordable.
Symbol *string_to_symbol(Ref string);      // The caller gets a hold.
Symbol *string_to_class_name(Ref string);  // The same, with slashes for dots.

void strings_drop_dead(void);
