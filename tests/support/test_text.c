#include "support/parse.h"
#include "support/text.h"
#include "support/unicode.h"

#include <criterion/criterion.h>
#include <string.h>

Test(text, formats_across_every_growth_of_its_buffer) {
    SCOPED_TEXT(text);
    cr_assert_str_eq(text_chars(&text), "");
    size_t expected_length = 0;
    for (int width = 1; width < 300; width++) {
        text_printf(&text, "%*s", width, "x");
        expected_length += width;
        cr_assert(text.length == expected_length && strlen(text.chars) == expected_length);
        cr_assert_eq(text.chars[text.length - 1], 'x');
    }
}

Test(text, a_name_cannot_break_a_line) {
    SCOPED_TEXT(text);
    text_append_one_line(&text, "a\nb\r\x1b[2J\tgr\xc3\xbcn");
    cr_assert_str_eq(text.chars, "a\\nb\\x0d\\x1b[2J\tgr\xc3\xbcn");
}

Test(text, a_line_is_standard_utf8_and_keeps_other_encodings) {
    SCOPED_TEXT(text);
    text_append_one_line(&text, "\xed\xa0\xbd\xed\xb8\x80 \xed\xa0\xbd \xc0\x80 \xed\x9f\xbf \xe9t\xed");
    cr_assert_str_eq(text.chars, "\xf0\x9f\x98\x80 \\ud83d \\u0000 \xed\x9f\xbf \xe9t\xed");
}

Test(parse, sizes) {
    const struct {
        const char *text;
        uint64_t value;
    } good[] = {{"0", 0},       {"010", 10},       {"3k", 3 * KB},    {"3M", 3 * MB},
                {"2g", 2 * GB}, {"1T", 1024 * GB}, {"0x10k", 16 * KB}};
    uint64_t value = 0;
    for (size_t i = 0; i < COUNT_OF(good); i++)
        cr_assert(parse_size(good[i].text, &value) && value == good[i].value, "%s", good[i].text);
    const char *bad[] = {"", "k", "-1", " 1", "1 ", "1kb", "1.5g", "0x", "18446744073709551616", "17179869184g"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) cr_assert_not(parse_size(bad[i], &value), "%s", bad[i]);
}

static const char *nearest_to(const char *wrong) {
    const char *known[] = {"safepoint", "safepointcleanup", "gc", "class", "VerifyGC"};
    Suggestion suggestion = {.wrong = wrong};
    for (size_t i = 0; i < COUNT_OF(known); i++) suggestion_consider(&suggestion, known[i]);
    return suggestion.nearest ? suggestion.nearest : "(none)";
}

Test(parse, suggests_only_what_is_near) {
    cr_assert_str_eq(nearest_to("safepont"), "safepoint");
    cr_assert_str_eq(nearest_to("cg"), "gc");
    cr_assert_str_eq(nearest_to("verifygc"), "VerifyGC");
    cr_assert_str_eq(nearest_to("pointclean"), "safepointcleanup");
    cr_assert_str_eq(nearest_to("foo"), "(none)");
    cr_assert_str_eq(nearest_to(""), "(none)");
}
