#include "vm/diagnostics/leaks/report_file.h"

#include "logging/file.h"
#include "support/console.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

extern const char leak_page_before_trace[], leak_page_after_trace[];

static void print_end(Text *text, const ReportFile *file) {
    text_printf(text, "]}\n%s", file->is_page ? leak_page_after_trace : "");
}
static bool try_write(const ReportFile *file, const Text *text) {
    return console_write(file->descriptor, text->chars, text->length);
}

static bool fail(const ReportFile *file, Text *why_not) {
    text_printf(why_not, "Cannot write the leak report '%s': %s", file->path, strerror(errno));
    return false;
}

bool report_file_open(ReportFile *file, const char *name, Text *why_not) {
    *file = (ReportFile){.path = file_name_expand(name)};
    const char *suffix = strrchr(file->path, '.') ?: "";
    file->is_page = strcasecmp(suffix, ".html") == 0;
    file->has_json = file->is_page || strcasecmp(suffix, ".json") == 0;
    SCOPED_TEXT(start);
    if (file->has_json) {
        text_printf(&start, "%s{\"format\": \"rapidan leak report\", \"version\": %d, \"reports\": [",
                    file->is_page ? leak_page_before_trace : "", LEAK_REPORT_VERSION);
        print_end(&start, file);
    }
    file->descriptor = open(file->path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    return (file->descriptor >= 0 && try_write(file, &start)) || fail(file, why_not);
}

// If the report does not fit, the part that did is taken back.
static bool append_json(ReportFile *file, const Report *report, Text *why_not) {
    SCOPED_TEXT(json);
    SCOPED_TEXT(end);
    text_printf(&json, "%s\n ", file->report_count ? "," : "");
    report_print_json(&json, report);
    print_end(&json, file);
    print_end(&end, file);
    off_t offset = lseek(file->descriptor, -(off_t)end.length, SEEK_END);
    if (offset >= 0 && try_write(file, &json)) return ++file->report_count;
    fail(file, why_not);
    if (offset >= 0 && ftruncate(file->descriptor, offset) == 0 && lseek(file->descriptor, offset, SEEK_SET) >= 0)
        try_write(file, &end);
    return false;
}

bool report_file_append(ReportFile *file, const Report *report, Text *why_not) {
    if (file->has_json) return append_json(file, report, why_not);
    SCOPED_TEXT(text);
    report_print_text(&text, report);
    return try_write(file, &text) || fail(file, why_not);
}

void report_file_close(ReportFile *file) {
    if (file->descriptor >= 0) close(file->descriptor);
    free(file->path);
}
