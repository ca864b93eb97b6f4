#include "vm/runtime/objects/strings.h"

#include "support/memory.h"
#include "support/unicode.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/long_work.h"
#include "vm/runtime/objects/object.h"

#include <string.h>

enum { LATIN1 = 0, UTF16 = 1, MOST_BYTES_PER_CHAR = 3 };

static unsigned coder_of(Ref string) { return FIELD(uint8_t, string, known.String_coder); }

static Ref value_of(Ref string) { return get_ref(string, known.String_value); }
static void *string_data(Ref string) { return array_data(value_of(string)); }

// What a first pass over some text has found.
typedef struct {
    size_t count;      // Of UTF-16 characters.
    uint32_t all_bits; // Their union.
} Survey;

typedef void Filler(void *data, unsigned coder, const void *text, size_t text_bytes);

static Ref string_new(JavaThread *thread, Survey survey, Filler *fill, const void *text, size_t text_bytes) {
    HANDLE_SCOPE(thread);
    unsigned coder = survey.all_bits > UINT8_MAX ? UTF16 : LATIN1;
    int32_t length = (int32_t)MIN(survey.count << coder, INT32_MAX);
    Handle bytes = handle_new(thread, primitive_array_new(thread, TYPE_BYTE, length));
    if (handle_is_null(bytes)) return NULL_REF;
    if (length) {
        void *data = array_data(deref(bytes));
        LONG_WORK_SCOPE(deref(bytes), text_bytes);
        fill(data, coder, text, text_bytes);
    }
    Ref string = object_new(thread, known.String);
    if (ref_is_null(string)) return NULL_REF;
    set_ref(string, known.String_value, deref(bytes));
    FIELD(uint8_t, string, known.String_coder) = (uint8_t)coder;
    return string;
}

static void fill_verbatim(void *data, unsigned coder, const void *text, size_t text_bytes) {
    memcpy(data, text, text_bytes);
}

static void fill_narrowing(void *data, unsigned coder, const void *text, size_t text_bytes) {
    for (size_t i = 0; i < text_bytes / sizeof(uint16_t); i++)
        ((uint8_t *)data)[i] = (uint8_t)((const uint16_t *)text)[i];
}

static void fill_decoding(void *data, unsigned coder, const void *text, size_t text_bytes) {
    uint8_t *narrow = data;
    uint16_t *wide = data;
    for (const char *at = text, *end = at + text_bytes; at < end;) {
        uint32_t code = utf8_next(&at, end);
        if (needs_surrogates(code)) *wide++ = high_surrogate(code);
        if (coder == UTF16)
            *wide++ = needs_surrogates(code) ? low_surrogate(code) : (uint16_t)code;
        else
            *narrow++ = (uint8_t)code;
    }
}

static Survey survey_utf16(const uint16_t *chars, size_t length) {
    LONG_WORK_SCOPE(NULL_REF, length * sizeof *chars);
    Survey survey = {.count = length};
    for (size_t i = 0; i < length; i++) survey.all_bits |= chars[i];
    return survey;
}

static bool is_ascii(const char *bytes, size_t length) {
    LONG_WORK_SCOPE(NULL_REF, length);
    unsigned all_bits = 0;
    for (size_t i = 0; i < length; i++) all_bits |= (uint8_t)bytes[i];
    return all_bits < 0x80;
}

static Survey survey_utf8(const char *bytes, size_t length) {
    LONG_WORK_SCOPE(NULL_REF, length);
    Survey survey = {0};
    for (const char *at = bytes; at < bytes + length;) {
        uint32_t code = utf8_next(&at, bytes + length);
        survey.count += 1 + needs_surrogates(code);
        survey.all_bits |= code;
    }
    return survey;
}

Ref string_from_utf16(JavaThread *thread, const uint16_t *chars, size_t length) {
    Survey survey = survey_utf16(chars, length);
    return string_new(thread, survey, survey.all_bits > UINT8_MAX ? fill_verbatim : fill_narrowing, chars,
                      length * sizeof *chars);
}

// In two passes, since a copy in native memory might be refused.
Ref string_from_utf8(JavaThread *thread, const char *bytes, size_t length) {
    if (is_ascii(bytes, length)) return string_new(thread, (Survey){.count = length}, fill_verbatim, bytes, length);
    return string_new(thread, survey_utf8(bytes, length), fill_decoding, bytes, length);
}

static size_t text_length(const char *text) {
    size_t length = strnlen(text, PIECE_BYTES + 1);
    LONG_WORK_SCOPE(NULL_REF, length);
    return length + strlen(text + length);
}

Ref string_from_text(JavaThread *thread, const char *text) {
    return text ? string_from_utf8(thread, text, text_length(text)) : NULL_REF;
}

int32_t string_length(Ref string) { return array_length(value_of(string)) >> coder_of(string); }

void string_copy_chars(Handle string, int32_t start, int32_t count, uint16_t *chars) {
    const uint8_t *data = string_data(deref(string));
    unsigned coder = coder_of(deref(string));
    LONG_WORK_SCOPE(value_of(deref(string)), (size_t)count * sizeof *chars);
    if (coder == LATIN1)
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

static size_t encode(const void *data, bool is_wide, int32_t start, int32_t count, char *bytes) {
    char discarded[MOST_BYTES_PER_CHAR];
    size_t length = 0;
    for (int32_t i = start; i < start + count; i++)
        length += encode_character(is_wide ? ((const uint16_t *)data)[i] : ((const uint8_t *)data)[i],
                                   bytes ? bytes + length : discarded);
    if (bytes) bytes[length] = '\0';
    return length;
}

size_t string_encode(Handle string, int32_t start, int32_t count, char *bytes) {
    const void *data = string_data(deref(string));
    bool is_wide = coder_of(deref(string)) == UTF16;
    LONG_WORK_SCOPE(value_of(deref(string)), (size_t)count);
    return encode(data, is_wide, start, count, bytes);
}

void string_print(Text *text, Ref string) {
    enum { PIECE_CHARS = 256 };
    char piece[PIECE_CHARS * MOST_BYTES_PER_CHAR + 1];
    int32_t start = 0, length = (int32_t)memory_affordable_length((size_t)string_length(string));
    do {
        int32_t count = MIN(length - start, PIECE_CHARS);
        text_append(text, piece, encode(string_data(string), coder_of(string) == UTF16, start, count, piece));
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
