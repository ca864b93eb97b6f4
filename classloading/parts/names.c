#include "classloading/parts/names.h"

static bool is_continuation(const uint8_t *at, const uint8_t *end) { return at < end && (*at & 0xc0) == 0x80; }

// Whether each of eight bytes is from 1 to 127.
static bool is_plain_ascii(const uint8_t *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return !((word | (word - 0x0101010101010101U)) & 0x8080808080808080U);
}

bool is_legal_utf8(Bytes text, bool allows_long_forms) {
    const uint8_t *at = text.start, *end = at + text.length;
    while (end - at >= 8 && is_plain_ascii(at)) at += 8;
    while (at < end) {
        unsigned lead = *at++;
        if (lead && lead < 0x80) continue;
        if (lead < 0xc0 || lead >= 0xf0 || !is_continuation(at, end)) return false;
        unsigned character = (lead & 0x1f) << 6 | (*at++ & 0x3f);
        bool is_shortest = !character || character >= 0x80;
        if (lead >= 0xe0) {
            if (!is_continuation(at++, end)) return false;
            is_shortest = character >= 0x800 >> 6;
        }
        if (!is_shortest && !allows_long_forms) return false;
    }
    return true;
}

enum { ENDS_ANY_NAME = 1, ENDS_METHOD_NAME = 2 };
static const uint8_t separators[256] = {
    ['.'] = ENDS_ANY_NAME, [';'] = ENDS_ANY_NAME,    ['['] = ENDS_ANY_NAME,
    ['/'] = ENDS_ANY_NAME, ['<'] = ENDS_METHOD_NAME, ['>'] = ENDS_METHOD_NAME,
};

// Each of these returns where the thing that starts at `at` ends, or NULL if there is none.

static const uint8_t *skip_name(const uint8_t *at, const uint8_t *end, unsigned ending) {
    const uint8_t *start = at;
    while (at < end && !(separators[*at] & ending)) at++;
    return at == start ? NULL : at;
}

static const uint8_t *skip_class_name(const uint8_t *at, const uint8_t *end) {
    at = skip_name(at, end, ENDS_ANY_NAME);
    while (at && at < end && *at == '/') at = skip_name(at + 1, end, ENDS_ANY_NAME);
    return at;
}

static const uint8_t *skip_field_type(const uint8_t *at, const uint8_t *end) {
    const uint8_t *start = at;
    while (at < end && *at == '[') at++;
    if (at == end || at - start > MAX_ARRAY_DIMENSIONS) return NULL;
    if (*at != 'L') return *at && strchr("IZJBCSFD", *at) ? at + 1 : NULL;
    at = skip_class_name(at + 1, end);
    return at && at < end && *at == ';' ? at + 1 : NULL;
}

static const uint8_t *end_of(Bytes text) { return text.start + text.length; }

bool is_legal_class_name(Bytes text) {
    if (text.length && text.start[0] == '[') return is_legal_field_descriptor(text);
    return skip_class_name(text.start, end_of(text)) == end_of(text);
}

bool is_legal_field_name(Bytes text) { return skip_name(text.start, end_of(text), ENDS_ANY_NAME) == end_of(text); }

bool is_legal_method_name(Bytes text) {
    return skip_name(text.start, end_of(text), ENDS_ANY_NAME | ENDS_METHOD_NAME) == end_of(text) ||
           bytes_spell(text, "<init>") || bytes_spell(text, "<clinit>");
}

bool is_legal_field_descriptor(Bytes text) { return skip_field_type(text.start, end_of(text)) == end_of(text); }

bool is_legal_method_descriptor(Bytes text) {
    const uint8_t *at = text.start, *end = end_of(text);
    if (at == end || *at++ != '(') return false;
    while (at && at < end && *at != ')') at = skip_field_type(at, end);
    if (!at || at++ == end) return false;
    return (at + 1 == end && *at == 'V') || skip_field_type(at, end) == end;
}
