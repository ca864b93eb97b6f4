// Keeps docs/flags.md in step with the tables of flags and of log tags.
#include "logging/selection.h"
#include "tests/support/scratch.h"
#include "vm/runtime/options/flag_list.h"

static const Flag FLAGS[] = {EACH_FLAG(FLAG_ROW)};

// The rows of the table under a heading.
static void read_section(const char *heading, Text *section) {
    const char *start = strstr(read_file(DOCS_FOLDER "/flags.md"), heading);
    cr_assert(start, "docs/flags.md has no %s", heading);
    const char *end = strstr(start + 1, "\n## ");
    text_append(section, start, end ? (size_t)(end - start) : strlen(start));
}

static size_t count_rows(const char *section) {
    size_t count = 0;
    for (const char *at = section; (at = strstr(at, "\n| `")); at++) count++;
    return count;
}

static void append_size(Text *row, size_t bytes) {
    int unit = 0;
    for (; bytes && bytes % KB == 0 && unit < 3; bytes /= KB) unit++;
    text_printf(row, "%zu%.*s", bytes, unit > 0, &" kmg"[unit]);
}

static void append_default(Text *row, const Flag *flag) {
    const void *field = (const char *)&options + flag->offset;
    size_t number = flag->kind == FLAG_SIZE    ? *(const size_t *)field
                    : flag->kind == FLAG_COUNT ? *(const unsigned *)field
                                               : 0;
    if (flag->kind == FLAG_SWITCH)
        text_printf(row, "%s", *(const bool *)field ? "on" : "off");
    else if (flag->kind == FLAG_PERCENTAGE)
        text_printf(row, "%g", *(const double *)field);
    else if (flag->kind == FLAG_TEXT || number == SIZE_MAX)
        text_printf(row, "none");
    else if (number < flag->lowest)
        text_printf(row, "by the machine");
    else if (flag->kind == FLAG_SIZE)
        append_size(row, number);
    else
        text_printf(row, "%zu", number);
}

Test(reference, lists_every_flag_with_its_default_and_no_other) {
    SCOPED_TEXT(section);
    read_section("\n## -XX flags\n", &section);
    for (const Flag *flag = FLAGS; flag < FLAGS + COUNT_OF(FLAGS); flag++) {
        SCOPED_TEXT(row);
        text_printf(&row, "| `%s%s` | ", flag->name, flag_placeholder(flag));
        append_default(&row, flag);
        text_printf(&row, " | %s |", flag->meaning);
        cr_expect(strstr(section.chars, row.chars), "docs/flags.md needs the row %s", row.chars);
    }
    cr_assert_eq(count_rows(section.chars), COUNT_OF(FLAGS));
}

Test(reference, lists_every_tag_set_and_no_other) {
    SCOPED_TEXT(section);
    read_section("\n## Log tags\n", &section);
    for (TagSet tags = 0; tags < TAG_SET_COUNT; tags++) {
        SCOPED_TEXT(row);
        text_printf(&row, "| `");
        tag_set_append_selector(&row, tags);
        text_printf(&row, "` |");
        cr_expect(strstr(section.chars, row.chars), "docs/flags.md needs a row %s", row.chars);
    }
    cr_assert_eq(count_rows(section.chars), TAG_SET_COUNT);
}
