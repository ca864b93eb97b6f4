#include "vm/diagnostics/leaks/report_file.h"

#include "logging/file.h"
#include "logging/log.h"
#include "support/console.h"
#include "support/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static const char JSON_END[] = "]}\n";

static Lock file_lock = LOCK_INITIALIZER(RANK_RUNTIME);
static int file = -1;
static char *path;
static bool is_json;
static size_t report_count;

static bool try_write(int descriptor, const Text *text) { return console_write(descriptor, text->chars, text->length); }

bool report_file_open(const char *name, Text *why_not) {
    if (strcmp(name, "-") == 0) return true;
    path = file_name_expand(name);
    const char *suffix = strrchr(path, '.');
    is_json = suffix && strcasecmp(suffix, ".json") == 0;
    SCOPED_TEXT(start);
    if (is_json)
        text_printf(&start, "{\"format\": \"rapidan leak report\", \"version\": %d, \"reports\": [%s",
                    LEAK_REPORT_VERSION, JSON_END);
    file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file >= 0 && try_write(file, &start)) return true;
    text_printf(why_not, "Cannot write the leak report '%s': %s", path, strerror(errno));
    return false;
}

// Takes back the part of a report that did fit. Keeps errno.
static void end_json_at(off_t offset) {
    int error = errno;
    if (ftruncate(file, offset) == 0 && lseek(file, offset, SEEK_SET) >= 0)
        descriptor_write_all(file, JSON_END, strlen(JSON_END));
    errno = error;
}

static bool try_append_json(Text *text, const Report *report) {
    text_printf(text, "%s\n ", report_count ? "," : "");
    report_print_json(text, report);
    text_printf(text, JSON_END);
    off_t offset = lseek(file, -(off_t)strlen(JSON_END), SEEK_END);
    if (offset < 0) return false;
    if (!try_write(file, text)) {
        end_json_at(offset);
        return false;
    }
    report_count++;
    return true;
}

void report_file_write(const Report *report) {
    BLOCKED_SCOPE(current_mutator);
    LOCKED_SCOPE(&file_lock);
    SCOPED_TEXT(json);
    SCOPED_TEXT(text);
    report_print_text(&text, report);
    if (file >= 0) {
        if (is_json ? try_append_json(&json, report) : try_write(file, &text)) return;
        LOG_WARNING(TAGS_CLASS_LEAK, "Cannot write the leak report '%s': %s", path, strerror(errno));
    }
    try_write(STDERR_FILENO, &text);
}
