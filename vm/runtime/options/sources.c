#include "vm/runtime/options/sources.h"

#include "support/console.h"
#include "support/parse.h"
#include "support/text.h"
#include "vm/runtime/options/options.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { LARGEST_OPTIONS_FILE_BYTES = MB };
static const char OPTIONS_FILE[] = "-XX:VMOptionsFile=";

bool options_refuse(const char *format, ...) {
    SCOPED_TEXT(message);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    console_error("%s\n", text_chars(&message));
    return false;
}

// Splits at white space, except within single or double quotes, which are dropped.
static bool add_words(const char *at, const char *origin, bool (*add)(const char *word)) {
    for (;;) {
        while (isspace((unsigned char)*at)) at++;
        if (!*at) return true;
        SCOPED_TEXT(word);
        while (*at && !isspace((unsigned char)*at)) {
            bool is_quote = *at == '"' || *at == '\'';
            const char *end = is_quote ? strchr(at + 1, *at) : at + 1;
            if (!end) return options_refuse("Unmatched quote in %s", origin);
            text_append(&word, at + is_quote, (size_t)(end - at) - is_quote);
            at = end + is_quote;
        }
        if (!add(text_chars(&word))) return false;
    }
}

static bool add_as_it_is(const char *argument) {
    if (after_prefix(argument, OPTIONS_FILE))
        return options_refuse("A VM options file may not name another: %s", argument);
    VECTOR_PUSH(&options.vm_arguments, memory_copy_string(argument));
    return true;
}

static bool add_words_of_file(const char *path, bool (*add)(const char *word)) {
    FILE *file = fopen(path, "re");
    if (!file) return options_refuse("Could not open options file '%s'", path);
    char *contents = memory_allocate(LARGEST_OPTIONS_FILE_BYTES + 1);
    size_t length = fread(contents, 1, LARGEST_OPTIONS_FILE_BYTES, file);
    bool is_read = feof(file) && strlen(contents) == length;
    (void)fclose(file);
    // A file of flags may have comments.
    for (char *hash = contents; add != add_as_it_is && (hash = strchr(hash, '#'));)
        memset(hash, ' ', strcspn(hash, "\n"));
    const char *after_byte_order_mark = after_prefix(contents, "\xef\xbb\xbf");
    bool is_added =
        is_read ? add_words(after_byte_order_mark ? after_byte_order_mark : contents, path, add)
                : options_refuse("Could not read options file '%s': it must be UTF-8 text of less than 1M", path);
    free(contents);
    return is_added;
}

static bool add_as_flag(const char *setting) {
    SCOPED_TEXT(argument);
    text_printf(&argument, "-XX:%s", setting);
    return add_as_it_is(argument.chars);
}

static bool add_argument(const char *argument) {
    const char *path = after_prefix(argument, OPTIONS_FILE), *flags_path = after_prefix(argument, "-XX:Flags=");
    if (flags_path) return add_words_of_file(flags_path, add_as_flag);
    return path ? add_words_of_file(path, add_as_it_is) : add_as_it_is(argument);
}

static bool add_arguments_from_variable(const char *name) {
    const char *value = getenv(name);
    if (!value || !*value) return true;
    console_error("Picked up %s: %s\n", name, value);
    return add_words(value, name, add_argument);
}

bool options_gather(const char *const *arguments, size_t count) {
    if (!add_arguments_from_variable("JAVA_TOOL_OPTIONS")) return false;
    for (size_t i = 0; i < count; i++)
        if (!add_argument(arguments[i])) return false;
    return add_arguments_from_variable("_JAVA_OPTIONS");
}
