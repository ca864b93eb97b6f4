#include "vm/runtime/strings.h"

#include "support/memory.h"
#include "support/unicode.h"
#include "vm/runtime/known.h"
#include "vm/runtime/object.h"

#include <string.h>

enum { LATIN1 = 0, UTF16 = 1, MOST_BYTES_PER_CHAR = 3 };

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

// In two passes, since a copy in native memory might be refused.
static Ref string_from_non_ascii(JavaThread *thread, const char *bytes, size_t length) {
    size_t count = 0;
    uint32_t all_bits = 0;
    for (const char *at = bytes; at < bytes + length;) {
        uint32_t code = utf8_next(&at, bytes + length);
        count += 1 + needs_surrogates(code);
        all_bits |= code;
    }
    Ref string = string_new(thread, count, all_bits > UINT8_MAX ? UTF16 : LATIN1);
    if (ref_is_null(string)) return NULL_REF;
    uint8_t *narrow = string_data(string);
    uint16_t *wide = string_data(string);
    for (const char *at = bytes; at < bytes + length;) {
        uint32_t code = utf8_next(&at, bytes + length);
        if (needs_surrogates(code)) *wide++ = high_surrogate(code);
        if (all_bits > UINT8_MAX)
            *wide++ = needs_surrogates(code) ? low_surrogate(code) : (uint16_t)code;
        else
            *narrow++ = (uint8_t)code;
    }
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

static size_t encode_character(unsigned character, char *bytes) {
    if (character != 0 && character < 0x80) {
        bytes[0] = (char)character;
        return 1;
    }
    size_t length = character < 0x800 ? 2 : 3;
    bytes[0] = (char)(length == 2 ? 0xc0 | character >> 6 : 0xe0 | character >> 12);
    if (length == 3) bytes[1] = (char)(0x80 | (character >> 6 & 0x3f));
    bytes[length - 1] = (char)(0x80 | (character & 0x3f));
    return length;
}

size_t string_encode(Ref string, int32_t start, int32_t count, char *bytes) {
    const void *data = string_data(string);
    bool is_wide = coder_of(string) == UTF16;
    char discarded[MOST_BYTES_PER_CHAR];
    size_t length = 0;
    for (int32_t i = start; i < start + count; i++)
        length += encode_character(is_wide ? ((const uint16_t *)data)[i] : ((const uint8_t *)data)[i],
                                   bytes ? bytes + length : discarded);
    if (bytes) bytes[length] = '\0';
    return length;
}

void string_print(Text *text, Ref string) {
    enum { PIECE_CHARS = 256 };
    char piece[PIECE_CHARS * MOST_BYTES_PER_CHAR + 1];
    int32_t start = 0, length = (int32_t)memory_affordable_length((size_t)string_length(string));
    do {
        int32_t count = MIN(length - start, PIECE_CHARS);
        text_append(text, piece, string_encode(string, start, count, piece));
        start += count;
    } while (start < length);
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
