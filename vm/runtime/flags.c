#include "vm/runtime/flags.h"

#include "logging/log.h"
#include "support/console.h"
#include "support/parse.h"
#include "support/text.h"
#include "vm/runtime/flag_list.h"
#include "vm/runtime/hotspot_options.h"

#include <string.h>

static const Flag FLAGS[] = {EACH_FLAG(FLAG_ROW)};
static bool was_given[COUNT_OF(FLAGS)];

#define FLAG_DEFAULT(name, field, initial, lowest, highest, meaning) .field = (initial),
Options options = {.thread_stack_bytes = MB, EACH_FLAG(FLAG_DEFAULT)};

static void *field_of(const Flag *flag) { return (char *)&options + flag->offset; }
static const char *without_sign(const char *setting) { return setting + (*setting == '+' || *setting == '-'); }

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
    if (!check_range(flag, value, number >= flag->lowest && number <= flag->highest)) return false;
    if (flag->kind == FLAG_COUNT)
        *(unsigned *)field_of(flag) = (unsigned)number;
    else
        *(size_t *)field_of(flag) = number;
    return true;
}

// `sign` is zero, and `value` NULL, where the setting has none.
static bool set_value(const Flag *flag, char sign, const char *value) {
    if ((flag->kind == FLAG_SWITCH) == (value != NULL)) return false;
    switch (flag->kind) {
    case FLAG_SWITCH: *(bool *)field_of(flag) = sign == '+'; return true;
    case FLAG_TEXT: *(const char **)field_of(flag) = *value ? value : NULL; return true;
    case FLAG_PERCENTAGE: return set_percentage(flag, value);
    case FLAG_COUNT:
    case FLAG_SIZE: return set_number(flag, value);
    }
    return false;
}

FlagResult flags_set(const char *setting) {
    const char *name = without_sign(setting);
    size_t length = strcspn(name, "=");
    const Flag *flag = find_flag(name, length);
    if (!flag) return FLAG_UNKNOWN;
    char sign = name == setting ? '\0' : *setting;
    if (flag->kind == FLAG_SWITCH && !sign) {
        console_error("Missing +/- setting for VM option '%s'\n", name);
    } else if (flag->kind != FLAG_SWITCH && sign) {
        console_error("Unexpected +/- setting in VM option '%s'\n", name);
    } else if (!set_value(flag, sign, name[length] ? name + length + 1 : NULL)) {
        console_error("Improperly specified VM option '%s'\n", name);
    } else {
        was_given[flag - FLAGS] = true;
        return FLAG_SET;
    }
    return FLAG_MALFORMED;
}

void flags_report_unknown(const char *setting) {
    const char *name = without_sign(setting);
    console_error("Unrecognized VM option '%s'\n", name);
    SCOPED_TEXT(bare_name);
    text_append(&bare_name, name, strcspn(name, "="));
    Suggestion suggestion = {.wrong = bare_name.chars};
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++) suggestion_consider(&suggestion, FLAGS[i].name);
    hotspot_flags_suggest(&suggestion);
    if (!suggestion.nearest) return;
    const Flag *flag = find_flag(suggestion.nearest, strlen(suggestion.nearest));
    bool is_switch = flag ? flag->kind == FLAG_SWITCH : name != setting;
    console_error(is_switch ? "Did you mean '(+/-)%s'?\n" : "Did you mean '%s=<value>'?\n", suggestion.nearest);
}

static void append_value(Text *text, const Flag *flag) {
    void *field = field_of(flag);
    switch (flag->kind) {
    case FLAG_SWITCH: text_printf(text, "%s", *(bool *)field ? "true" : "false"); break;
    case FLAG_COUNT: text_printf(text, "%u", *(unsigned *)field); break;
    case FLAG_SIZE: text_printf(text, "%zu", *(size_t *)field); break;
    case FLAG_PERCENTAGE: text_printf(text, "%f", *(double *)field); break;
    case FLAG_TEXT: text_printf(text, "%s", *(const char **)field ? *(const char **)field : ""); break;
    }
}

bool flags_was_given(size_t row) { return was_given[row]; }

// In HotSpot's columns, from which scripts pick the heap size.
void flags_print_values(void) {
    static const char *const TYPE_NAMES[] = {"bool", "uint", "size_t", "double", "ccstr"};
    log_print_plain("[Global flags]");
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++) {
        SCOPED_TEXT(value);
        append_value(&value, &FLAGS[i]);
        log_print_plain("%9s %-40s = %-30s {product} {%s}", TYPE_NAMES[FLAGS[i].kind], FLAGS[i].name, value.chars,
                        was_given[i] ? "command line" : "default");
    }
}
