#include "support/unicode.h"

#include <string.h>

enum { REPLACEMENT_CHARACTER = 0xfffd, LAST_CODE_POINT = 0x10ffff };

static uint32_t read_sequence(const char **at, const char *end) {
    uint32_t code = (uint8_t) * (*at)++;
    if (code < 0x80) return code;
    if (code < 0xc0 || code >= 0xf8) return REPLACEMENT_CHARACTER;
    unsigned following = code >= 0xf0 ? 3 : code >= 0xe0 ? 2 : 1;
    for (code &= 0x3fU >> following; following > 0; following--) {
        if (*at == end || (**at & 0xc0) != 0x80) return REPLACEMENT_CHARACTER;
        code = code << 6 | (*(*at)++ & 0x3f);
    }
    return code <= LAST_CODE_POINT ? code : REPLACEMENT_CHARACTER;
}

uint32_t utf8_next(const char **at, const char *end) {
    uint32_t code = read_sequence(at, end);
    if (code >> 10 != 0xd800 >> 10 || *at == end) return code;
    const char *after = *at;
    uint32_t low = read_sequence(&after, end);
    if (low >> 10 != 0xdc00 >> 10) return code;
    *at = after;
    return 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
}

void text_append_json(Text *text, const char *chars) {
    text_append(text, "\"", 1);
    for (const char *end = chars + strlen(chars); chars < end;) {
        uint32_t code = utf8_next(&chars, end);
        if (needs_surrogates(code))
            text_printf(text, "\\u%04x\\u%04x", high_surrogate(code), low_surrogate(code));
        else if (code == '"' || code == '\\')
            text_printf(text, "\\%c", (char)code);
        else if (code < ' ' || code > '~' || code == '<')
            text_printf(text, "\\u%04x", code);
        else
            text_append(text, &(char){(char)code}, 1);
    }
    text_append(text, "\"", 1);
}

static void append_encoded(Text *text, uint32_t code) {
    static const uint8_t lead_marks[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    text_append(text, &(char){(char)(lead_marks[following] | code >> 6 * following)}, 1);
    while (following-- > 0) text_append(text, &(char){(char)(0x80 | (code >> 6 * following & 0x3f))}, 1);
}

static bool starts_modified_form(const char *at) {
    uint8_t first = (uint8_t)at[0], second = (uint8_t)at[1];
    return (first == 0xed && second >= 0xa0 && second < 0xc0) || (first == 0xc0 && second == 0x80);
}

void text_append_standard(Text *text, const char *chars, size_t length) {
    const char *plain = chars, *end = chars + length;
    for (const char *at = chars; end - at >= 2;) {
        if (LIKELY(!starts_modified_form(at))) {
            at++;
            continue;
        }
        text_append(text, plain, (size_t)(at - plain));
        uint32_t code = utf8_next(&at, end);
        if (needs_surrogates(code))
            append_encoded(text, code);
        else
            text_printf(text, "\\u%04x", code);
        plain = at;
    }
    text_append(text, plain, (size_t)(end - plain));
}

void text_append_readable(Text *text, const char *chars) {
    for (const char *end = chars + strlen(chars); chars < end;) {
        uint32_t code = utf8_next(&chars, end);
        bool is_control = code < ' ' || (code >= 0x7f && code < 0xa0), is_half_a_pair = code >> 11 == 0xd800 >> 11;
        if (is_control || is_half_a_pair)
            text_printf(text, "\\u%04x", code);
        else
            append_encoded(text, code);
    }
}

static bool is_ascii_control(char character) {
    return ((uint8_t)character < ' ' && character != '\t') || character == 0x7f;
}

void text_append_one_line(Text *text, const char *chars) {
    for (;; chars++) {
        const char *start = chars;
        while (!is_ascii_control(*chars)) chars++;
        text_append_standard(text, start, (size_t)(chars - start));
        if (!*chars) return;
        if (*chars == '\n')
            text_append(text, "\\n", 2);
        else
            text_printf(text, "\\x%02x", *chars);
    }
}
