#include "vm/runtime/leaks/report_file.h"

#include "logging/file.h"
#include "logging/log.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char JSON_END[] = "]}\n";

static Lock file_lock = LOCK_INITIALIZER(RANK_RUNTIME);
static FILE *file;
static char *path;
static bool is_json;
static size_t report_count;

bool report_file_open(const char *name, Text *why_not) {
    if (strcmp(name, "-") == 0) return true;
    path = file_name_expand(name);
    const char *suffix = strrchr(path, '.');
    is_json = suffix && strcasecmp(suffix, ".json") == 0;
    file = fopen(path, "we");
    if (!file) {
        text_printf(why_not, "Cannot write the leak report '%s': %s", path, strerror(errno));
        return false;
    }
    if (is_json)
        fprintf(file, "{\"format\": \"rapidan leak report\", \"version\": %d, \"reports\": [%s", LEAK_REPORT_VERSION,
                JSON_END);
    fflush(file);
    return true;
}

static bool try_append(const Report *report) {
    SCOPED_TEXT(text);
    if (is_json) {
        text_printf(&text, "%s\n ", report_count ? "," : "");
        report_print_json(&text, report);
        text_printf(&text, JSON_END);
        if (fseek(file, -(long)strlen(JSON_END), SEEK_END) != 0) return false;
    } else {
        report_print_text(&text, report);
    }
    report_count++;
    return fputs(text.chars, file) >= 0 && fflush(file) == 0;
}

void report_file_write(const Report *report) {
    BLOCKED_SCOPE(current_mutator);
    LOCKED_SCOPE(&file_lock);
    if (file && try_append(report)) return;
    if (file) LOG_WARNING(TAGS_CLASS_LEAK, "Cannot write the leak report '%s': %s", path, strerror(errno));
    SCOPED_TEXT(text);
    report_print_text(&text, report);
    fputs(text.chars, stderr);
}
