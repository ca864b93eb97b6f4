// -Xlog[:[selectors][:[output][:[decorators][:options]]]]
#include "logging/config.h"

#include "logging/outputs.h"
#include "support/check.h"
#include "support/parse.h"

#include <string.h>

typedef struct {
    const char *selectors, *output, *decorators, *options;
} Fields;

// What applying an option has to say. It is logged once the outputs are unlocked.
typedef struct {
    Text error, second_error;
    bool ignored_options;
} Complaints;

// Cuts `*rest` at the first colon that is not within double quotes. NULL if a quote is left open.
static const char *take_field(char **rest) {
    char *field = *rest;
    char *at = field;
    for (; *at && *at != ':'; at++) {
        if (*at != '"') continue;
        at = strchr(at + 1, '"');
        if (!at) {
            log_refusal("Missing terminating quote in -Xlog option '%s'", field);
            return NULL;
        }
    }
    *rest = *at ? at + 1 : at;
    *at = '\0';
    return field;
}

static bool split_fields(char *rest, Fields *fields) {
    const char **in_order[] = {&fields->selectors, &fields->output, &fields->decorators, &fields->options};
    for (size_t i = 0; i < COUNT_OF(in_order); i++) {
        *in_order[i] = take_field(&rest);
        if (!*in_order[i]) return false;
    }
    if (*rest) LOG_WARNING(TAGS_LOGGING, "Ignoring excess -Xlog options: \"%s\"", rest);
    return true;
}

// Gives every spelling of an output one name: "stdout", "stderr" or "file=path".
static bool name_output(const char *spelling, Text *name, Text *error) {
    if (!*spelling || strcmp(spelling, "stdout") == 0 || strcmp(spelling, "stderr") == 0) {
        text_printf(name, "%s", *spelling ? spelling : "stdout");
        return true;
    }
    const char *path = after_prefix(spelling, "file=");
    if (!path && spelling[strcspn(spelling, "\"=")] == '=') {
        text_printf(error, "Unsupported log output type: %s", spelling);
        return false;
    }
    if (!path) path = spelling;
    size_t length = strlen(path);
    bool is_quoted = length >= 2 && path[0] == '"' && strchr(path + 1, '"') == path + length - 1;
    if (!is_quoted && strchr(path, '"')) {
        text_printf(error, "Output name can not be partially quoted: %s", spelling);
        return false;
    }
    text_printf(name, "file=%.*s", (int)length - 2 * is_quoted, path + is_quoted);
    return true;
}

static LogOutput *output_by_index_locked(const char *spelling, Text *error) {
    uint64_t index = 0;
    LogOutput *output = parse_size(spelling + 1, &index) ? &log_stdout : NULL;
    for (; output && index; index--) output = output->next;
    if (!output) text_printf(error, "Invalid output index '%s'", spelling);
    return output;
}

static LogOutput *find_or_open_output_locked(const Fields *fields, Complaints *complaints) {
    complaints->ignored_options = *fields->options;
    if (fields->output[0] == '#') return output_by_index_locked(fields->output, &complaints->error);
    SCOPED_TEXT(name);
    if (!name_output(fields->output, &name, &complaints->error)) return NULL;
    for (LogOutput *output = &log_stdout; output; output = output->next)
        if (strcmp(output->name, name.chars) == 0) return output;

    complaints->ignored_options = false;
    LogFile file;
    if (log_file_open(&file, after_prefix(name.chars, "file="), fields->options, &complaints->error))
        return outputs_add_locked(name.chars, file);
    text_printf(&complaints->second_error, "Initialization of output '%s' using options '%s' failed.", name.chars,
                *fields->options ? fields->options : "(null)");
    return NULL;
}

static bool apply(const Fields *fields, const Selection *selection, uint32_t decorators, Complaints *complaints) {
    LOCKED_SCOPE(&log_outputs_lock);
    LogOutput *output = find_or_open_output_locked(fields, complaints);
    if (!output) return false;
    output->decorators.chosen = decorators;
    outputs_select_locked(output, selection);
    return true;
}

static void log_and_free(Complaints *complaints) {
    if (complaints->error.length)
        log_refusal("%s", complaints->error.chars);
    else if (complaints->ignored_options)
        LOG_WARNING(TAGS_LOGGING, "Output options for existing outputs are ignored.");
    if (complaints->second_error.length) log_refusal("%s", complaints->second_error.chars);
    text_free(&complaints->error);
    text_free(&complaints->second_error);
}

bool log_configure(const char *option) {
    const char *tail = after_prefix(option, "-Xlog");
    if (!tail || (*tail && *tail != ':')) return false;
    if (strcmp(tail, ":disable") == 0) {
        LOCKED_SCOPE(&log_outputs_lock);
        outputs_disable_locked();
        return true;
    }
    SCOPED_TEXT(copy);
    text_printf(&copy, "%s", *tail ? tail + 1 : "");
    Fields fields;
    Selection selection;
    uint32_t decorators = 0;
    if (!split_fields(copy.chars, &fields)) return false;
    if (!selection_parse(*fields.selectors ? fields.selectors : "all", &selection)) return false;
    if (!decorators_parse(fields.decorators, &decorators)) return false;
    Complaints complaints = {0};
    bool applied = apply(&fields, &selection, decorators, &complaints);
    log_and_free(&complaints);
    return applied;
}

void log_select_on_stdout(const char *selectors) {
    Selection selection;
    CHECK(selection_parse(selectors, &selection), "'%s' is not a log selection", selectors);
    LOCKED_SCOPE(&log_outputs_lock);
    outputs_select_locked(&log_stdout, &selection);
}

bool log_is_on_stdout(TagSet tags) {
    LOCKED_SCOPE(&log_outputs_lock);
    return log_stdout.levels[tags] <= LEVEL_INFO;
}
