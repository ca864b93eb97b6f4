#include "logging/file.h"

#include "support/clock.h"
#include "support/console.h"
#include "support/parse.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { DEFAULT_FILE_COUNT = 5, MOST_FILES = 1000, DEFAULT_LIMIT_BYTES = 20 * MB };

static void report_failure(LogFile *file, const char *action) {
    if (file->has_failed) return;
    file->has_failed = true;
    console_error("Could not %s log file '%s': %s. The program goes on, and log lines may be lost.\n", action,
                  file->path, strerror(errno));
}

static bool parse_option(LogFile *file, const char *option, Text *error) {
    const char *count = after_prefix(option, "filecount=");
    const char *size = after_prefix(option, "filesize=");
    uint64_t value = 0;
    if (count && parse_size(count, &value) && value <= MOST_FILES)
        file->file_count = (unsigned)value;
    else if (count)
        text_printf(error, "Invalid option: filecount must be in range [0, %d]", MOST_FILES);
    else if (size && parse_size(size, &value))
        file->limit_bytes = value;
    else if (size)
        text_printf(error, "Invalid option: filesize must be in range [0, %lu]", UINT64_MAX);
    else
        text_printf(error, "Invalid option '%.*s' for log file output.", (int)strcspn(option, "="), option);
    return !error->length;
}

static bool parse_options(LogFile *file, const char *options, Text *error) {
    if (!*options) return true;
    SCOPED_TEXT(copy);
    text_printf(&copy, "%s", options);
    for (char *rest = copy.chars; rest;)
        if (!parse_option(file, strsep(&rest, ","), error)) return false;
    return true;
}

static void append_start_time(Text *path) {
    time_t seconds = (clock_wall_ns() - clock_uptime_ns()) / NS_PER_SECOND;
    struct tm parts;
    char stamp[32];
    text_append(path, stamp, strftime(stamp, sizeof stamp, "%Y-%m-%d_%H-%M-%S", localtime_r(&seconds, &parts)));
}

char *file_name_expand(const char *name) {
    const char *pid_at = strstr(name, "%p");
    const char *time_at = strstr(name, "%t");
    Text path = {0};
    text_append(&path, "", 0);
    for (const char *at = name; *at; at += at == pid_at || at == time_at ? 2 : 1) {
        if (at == pid_at)
            text_printf(&path, "%d", getpid());
        else if (at == time_at)
            append_start_time(&path);
        else
            text_append(&path, at, 1);
    }
    return path.chars;
}

static void append_archive_path(Text *path, const LogFile *file, unsigned number) {
    text_printf(path, "%s.%0*u", file->path, snprintf(NULL, 0, "%u", file->file_count - 1), number);
}

// The first number that an earlier run left unused, or else that of its oldest file.
static unsigned first_archive_number(const LogFile *file) {
    unsigned oldest = 0;
    int64_t oldest_ns = INT64_MAX;
    for (unsigned number = 0; number < file->file_count; number++) {
        SCOPED_TEXT(path);
        append_archive_path(&path, file, number);
        struct stat status;
        if (stat(path.chars, &status)) return number;
        int64_t changed_ns = status.st_mtim.tv_sec * NS_PER_SECOND + status.st_mtim.tv_nsec;
        if (changed_ns >= oldest_ns) continue;
        oldest = number;
        oldest_ns = changed_ns;
    }
    return oldest;
}

static bool archive(LogFile *file) {
    SCOPED_TEXT(path);
    append_archive_path(&path, file, file->next_number);
    file->next_number = (file->next_number + 1) % file->file_count;
    if (!rename(file->path, path.chars) || errno == ENOENT) return true;
    report_failure(file, "rotate");
    return false;
}

static int open_for_appending(const char *path, int extra_flags) {
    return open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | extra_flags, 0666);
}

// If no new file can be made, lines go on into the old one.
static void rotate(LogFile *file) {
    file->written_bytes = 0;
    if (!archive(file)) return;
    int descriptor = open_for_appending(file->path, 0);
    if (descriptor < 0) {
        report_failure(file, "reopen");
        return;
    }
    close(file->descriptor);
    file->descriptor = descriptor;
}

bool log_file_open(LogFile *file, const char *name, const char *options, Text *error) {
    *file = (LogFile){.file_count = DEFAULT_FILE_COUNT, .limit_bytes = DEFAULT_LIMIT_BYTES};
    if (!parse_options(file, options, error)) return false;
    file->path = file_name_expand(name);

    struct stat status;
    bool exists = !lstat(file->path, &status);
    // A device, a pipe or a link, such as /dev/stdout, is not ours to rename or to empty.
    bool is_ours = !exists || S_ISREG(status.st_mode);
    if (!is_ours) file->file_count = 0;
    if (exists && file->file_count) {
        file->next_number = first_archive_number(file);
        archive(file);
    }
    file->descriptor = open_for_appending(file->path, is_ours && !file->file_count ? O_TRUNC : 0);
    if (file->descriptor >= 0) return true;

    // A path that leads nowhere is a mistake in the option. A full or forbidden disk is no reason to stop.
    if (errno != ENOENT && errno != ENOTDIR && errno != EISDIR && errno != ENAMETOOLONG) {
        report_failure(file, "open");
        return true;
    }
    text_printf(error, "Error opening log file '%s': %s", file->path, strerror(errno));
    free(file->path);
    return false;
}

void log_file_write(LogFile *file, const Text *line) {
    if (file->descriptor < 0) return;
    if (!console_write(file->descriptor, line->chars, line->length)) {
        if (errno != EPIPE) report_failure(file, "write to"); // A reader such as `head` may leave when it likes.
        return;
    }
    file->written_bytes += line->length;
    if (file->file_count && file->limit_bytes && file->written_bytes >= file->limit_bytes) rotate(file);
}

void log_file_close(LogFile *file) {
    if (file->descriptor >= 0) close(file->descriptor);
    free(file->path);
}
