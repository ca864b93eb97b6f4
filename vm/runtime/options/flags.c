#include "vm/runtime/options/flags.h"

#include "logging/log.h"
#include "support/console.h"
#include "support/parse.h"
#include "support/text.h"
#include "vm/runtime/options/flag_list.h"
#include "vm/runtime/options/hotspot_options.h"

#include <string.h>

static const Flag FLAGS[] = {EACH_FLAG(FLAG_ROW)};
static bool was_given[COUNT_OF(FLAGS)];

#define FLAG_DEFAULT(name, field, initial, lowest, highest, meaning) .field = (initial),
Options options = {.thread_stack_bytes = MB, EACH_FLAG(FLAG_DEFAULT)};

static void *field_of(const Flag *flag) { return (char *)&options + flag->offset; }

Setting setting_split(const char *setting) {
    const char *name = setting + (*setting == '+' || *setting == '-');
    size_t length = strcspn(name, "=");
    // HotSpot takes Name:=value too.
    return (Setting){name == setting ? '\0' : *setting, name,
                     length - (length && name[length] && name[length - 1] == ':'),
                     name[length] ? name + length + 1 : NULL};
}

void setting_report_improper(Setting setting) { console_error("Improperly specified VM option '%s'\n", setting.name); }

bool setting_has_form(Setting setting, bool of_switch) {
    if (of_switch && !setting.sign)
        console_error("Missing +/- setting for VM option '%s'\n", setting.name);
    else if (!of_switch && setting.sign)
        console_error("Unexpected +/- setting in VM option '%s'\n", setting.name);
    else if (of_switch == (setting.value != NULL))
        setting_report_improper(setting);
    else
        return true;
    return false;
}

void flags_cap(const char *name, size_t *value, size_t highest) {
    if (*value <= highest) return;
    if (options.print_warnings)
        console_error("rapidan warning: %s is lowered from %zu to %zu, the most that can be used\n", name, *value,
                      highest);
    *value = highest;
}

static const Flag *find_flag(const char *name, size_t length) {
    for (const Flag *flag = FLAGS; flag < FLAGS + COUNT_OF(FLAGS); flag++)
        if (strlen(flag->name) == length && strncmp(flag->name, name, length) == 0) return flag;
    return NULL;
}

static bool check_range(const Flag *flag, const char *value, bool is_in_range) {
    if (!is_in_range)
        console_error("%s=%s is outside the allowed range [ %lu ... %lu ]\n", flag->name, value, flag->lowest,
                      flag->highest);
    return is_in_range;
}

static bool set_percentage(const Flag *flag, const char *value) {
    char *end = NULL;
    double percentage = strtod(value, &end);
    if (end == value || *end || !check_range(flag, value, percentage >= 0 && percentage <= 100)) return false;
    *(double *)field_of(flag) = percentage;
    return true;
}

static bool set_number(const Flag *flag, const char *value) {
    uint64_t number = 0;
    if (!parse_size(value, &number)) return false;
    if (!check_range(flag, value, number >= flag->lowest && (number <= flag->highest || number <= INT64_MAX)))
        return false;
    flags_cap(flag->name, &number, flag->highest);
    if (flag->kind == FLAG_COUNT)
        *(unsigned *)field_of(flag) = (unsigned)number;
    else
        *(size_t *)field_of(flag) = number;
    return true;
}

static bool set_value(const Flag *flag, char sign, const char *value) {
    switch (flag->kind) {
    case FLAG_SWITCH: *(bool *)field_of(flag) = sign == '+'; return true;
    case FLAG_TEXT: *(const char **)field_of(flag) = *value ? value : NULL; return true;
    case FLAG_PERCENTAGE: return set_percentage(flag, value);
    case FLAG_COUNT:
    case FLAG_SIZE: return set_number(flag, value);
    }
    return false;
}

FlagResult flags_set(const char *text) {
    Setting setting = setting_split(text);
    const Flag *flag = find_flag(setting.name, setting.name_length);
    if (!flag) return FLAG_UNKNOWN;
    if (!setting_has_form(setting, flag->kind == FLAG_SWITCH)) return FLAG_MALFORMED;
    if (!set_value(flag, setting.sign, setting.value)) {
        setting_report_improper(setting);
        return FLAG_MALFORMED;
    }
    was_given[flag - FLAGS] = true;
    return FLAG_SET;
}

void flags_report_unknown(const char *text) {
    Setting setting = setting_split(text);
    console_error("Unrecognized VM option '%s'\n", setting.name);
    SCOPED_TEXT(name);
    SCOPED_TEXT(storage);
    text_append(&name, setting.name, setting.name_length);
    Suggestion suggestion = {.wrong = name.chars};
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++) suggestion_consider(&suggestion, FLAGS[i].name);
    hotspot_flags_suggest(&suggestion, &storage);
    if (!suggestion.nearest) return;
    const Flag *flag = find_flag(suggestion.nearest, strlen(suggestion.nearest));
    bool is_switch = flag ? flag->kind == FLAG_SWITCH : hotspot_flag_is_switch(suggestion.nearest);
    console_error(is_switch ? "Did you mean '(+/-)%s'?\n" : "Did you mean '%s=<value>'?\n", suggestion.nearest);
}

size_t flags_count(void) { return COUNT_OF(FLAGS) + 1 + FIXED_FLAG_COUNT; }

FlagValue flags_value(size_t row) {
    if (row == COUNT_OF(FLAGS))
        return (FlagValue){"ThreadStackSize", FLAG_SIZE, .number = options.thread_stack_bytes / KB};
    if (row > COUNT_OF(FLAGS)) {
        const FixedFlag *fixed = &FIXED_FLAGS[row - COUNT_OF(FLAGS) - 1];
        return (FlagValue){fixed->name, fixed->kind, .number = fixed->value};
    }
    FlagValue value = {FLAGS[row].name, FLAGS[row].kind, .was_given = was_given[row]};
    const void *field = field_of(&FLAGS[row]);
    switch (value.kind) {
    case FLAG_SWITCH: value.number = *(const bool *)field; break;
    case FLAG_COUNT: value.number = *(const unsigned *)field; break;
    case FLAG_SIZE: value.number = *(const size_t *)field; break;
    case FLAG_PERCENTAGE: value.percentage = *(const double *)field; break;
    case FLAG_TEXT: value.text = *(const char *const *)field; break;
    }
    return value;
}

static void append_value(Text *text, FlagValue value) {
    switch (value.kind) {
    case FLAG_SWITCH: text_printf(text, "%s", value.number ? "true" : "false"); break;
    case FLAG_COUNT:
    case FLAG_SIZE: text_printf(text, "%lu", value.number); break;
    case FLAG_PERCENTAGE: text_printf(text, "%f", value.percentage); break;
    case FLAG_TEXT: text_printf(text, "%s", value.text ? value.text : ""); break;
    }
}

// In HotSpot's columns, from which scripts pick the heap size.
void flags_print_values(void) {
    static const char *const TYPE_NAMES[] = {"bool", "uint", "size_t", "double", "ccstr"};
    log_print_plain("[Global flags]");
    for (size_t row = 0; row < flags_count(); row++) {
        FlagValue value = flags_value(row);
        SCOPED_TEXT(text);
        append_value(&text, value);
        log_print_plain("%9s %-40s = %-30s {product} {%s}", TYPE_NAMES[value.kind], value.name, text.chars,
                        value.was_given ? "command line" : "default");
    }
}

size_t flags_row_of(const char *name) {
    size_t row = 0;
    while (row < flags_count() && strcmp(name, flags_value(row).name) != 0) row++;
    return row;
}

void flags_print_option(Text *text, FlagValue value) {
    bool is_switch = value.kind == FLAG_SWITCH;
    text_printf(text, "-XX:%s%s%s", !is_switch ? "" : value.number ? "+" : "-", value.name, is_switch ? "" : "=");
    if (!is_switch) append_value(text, value);
}

bool flags_may_change(const char *name) { return words_have(" HeapDumpOnOutOfMemoryError HeapDumpPath ", name); }

// A reader may still be using an earlier text, so none is freed.
bool flags_change(const char *name, const char *value) {
    static VECTOR(char *) texts;
    const Flag *flag = find_flag(name, strlen(name));
    if (!flag || !flags_may_change(name)) return false;
    if (flag->kind == FLAG_SWITCH && !words_have(" true false 1 0 ", value)) return false;
    if (flag->kind == FLAG_TEXT) value = VECTOR_PUSH(&texts, memory_copy_string(value));
    return was_given[flag - FLAGS] = set_value(flag, words_have(" true 1 ", value) ? '+' : '-', value);
}
