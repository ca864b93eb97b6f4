#include "vm/runtime/strings.h"

#include "support/memory.h"
#include "support/unicode.h"
#include "vm/runtime/known.h"
#include "vm/runtime/object.h"

#include <stdlib.h>
#include <string.h>

enum { LATIN1 = 0, UTF16 = 1 };

static unsigned coder_of(Ref string) { return FIELD(uint8_t, string, known.String_coder); }

// A string whose characters are still zero.
static Ref string_new(JavaThread *thread, size_t length, unsigned coder) {
    HANDLE_SCOPE(thread);
    Handle bytes = handle_new(thread, primitive_array_new(thread, TYPE_BYTE, (int32_t)MIN(length << coder, INT32_MAX)));
    Ref string = handle_is_null(bytes) ? NULL_REF : object_new(thread, known.String);
    if (ref_is_null(string)) return NULL_REF;
    set_ref(string, known.String_value, deref(bytes));
    FIELD(uint8_t, string, known.String_coder) = (uint8_t)coder;
    return string;
}

static void *string_data(Ref string) { return array_data(get_ref(string, known.String_value)); }

Ref string_from_utf16(JavaThread *thread, const uint16_t *chars, size_t length) {
    unsigned all_bits = 0;
    for (size_t i = 0; i < length; i++) all_bits |= chars[i];
    Ref string = string_new(thread, length, all_bits > UINT8_MAX ? UTF16 : LATIN1);
    if (ref_is_null(string)) return NULL_REF;
    uint8_t *data = string_data(string);
    if (coder_of(string) == UTF16)
        memcpy(data, chars, length * sizeof *chars);
    else
        for (size_t i = 0; i < length; i++) data[i] = (uint8_t)chars[i];
    return string;
}

static Ref string_from_non_ascii(JavaThread *thread, const char *bytes, size_t length) {
    uint16_t *chars = NEW_ARRAY(uint16_t, length);
    size_t count = 0;
    for (const char *at = bytes; at < bytes + length;) {
        uint32_t code = utf8_next(&at, bytes + length);
        if (needs_surrogates(code)) chars[count++] = high_surrogate(code);
        chars[count++] = needs_surrogates(code) ? low_surrogate(code) : (uint16_t)code;
    }
    Ref string = string_from_utf16(thread, chars, count);
    free(chars);
    return string;
}

Ref string_from_utf8(JavaThread *thread, const char *bytes, size_t length) {
    unsigned all_bits = 0;
    for (size_t i = 0; i < length; i++) all_bits |= (uint8_t)bytes[i];
    if (all_bits >= 0x80) return string_from_non_ascii(thread, bytes, length);
    Ref string = string_new(thread, length, LATIN1);
    if (!ref_is_null(string) && length) memcpy(string_data(string), bytes, length);
    return string;
}

Ref string_from_text(JavaThread *thread, const char *text) {
    return text ? string_from_utf8(thread, text, strlen(text)) : NULL_REF;
}

int32_t string_length(Ref string) { return array_length(get_ref(string, known.String_value)) >> coder_of(string); }

void string_copy_chars(Ref string, int32_t start, int32_t count, uint16_t *chars) {
    const uint8_t *data = string_data(string);
    if (coder_of(string) == LATIN1)
        for (int32_t i = 0; i < count; i++) chars[i] = data[start + i];
    else if (count > 0)
        memcpy(chars, data + (size_t)start * sizeof *chars, (size_t)count * sizeof *chars);
}

static bool takes_one_byte(unsigned character) { return character != 0 && character < 0x80; }

static void print_character(Text *text, unsigned character) {
    char last = (char)(0x80 | (character & 0x3f));
    if (takes_one_byte(character))
        text_append(text, (char[]){(char)character}, 1);
    else if (character < 0x800)
        text_append(text, (char[]){(char)(0xc0 | character >> 6), last}, 2);
    else
        text_append(text, (char[]){(char)(0xe0 | character >> 12), (char)(0x80 | (character >> 6 & 0x3f)), last}, 3);
}

void utf16_print(Text *text, const uint16_t *chars, size_t count) {
    for (size_t i = 0; i < count; i++) print_character(text, chars[i]);
}

void string_print(Text *text, Ref string) {
    size_t length = (size_t)string_length(string);
    if (coder_of(string) == UTF16) {
        utf16_print(text, string_data(string), length);
        return;
    }
    const uint8_t *chars = string_data(string);
    size_t plain = 0;
    while (plain < length && takes_one_byte(chars[plain])) plain++;
    text_append(text, (const char *)chars, plain);
    for (size_t i = plain; i < length; i++) print_character(text, chars[i]);
}

Symbol *string_to_symbol(Ref string) {
    SCOPED_TEXT(text);
    string_print(&text, string);
    return symbol_intern(text_chars(&text), text.length);
}

Symbol *string_to_class_name(Ref string) {
    SCOPED_TEXT(text);
    string_print(&text, string);
    for (size_t i = 0; i < text.length; i++)
        if (text.chars[i] == '.') text.chars[i] = '/';
    return symbol_intern(text_chars(&text), text.length);
}
