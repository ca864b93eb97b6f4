#include "logging/log.h"

#include "logging/async.h"
#include "logging/outputs.h"
#include "support/console.h"
#include "support/unicode.h"

#include <errno.h>

static void write_now(const LogEvent *event, const Text *message) {
    LOCKED_SCOPE(&log_outputs_lock);
    outputs_write_locked(event, text_chars(message));
}

void log_write(LogLevel level, TagSet tags, const char *format, ...) {
    int callers_errno = errno;
    SCOPED_TEXT(message);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    LogEvent event = log_event_now(level, tags);
    if (!async_try_enqueue(&event, &message)) write_now(&event, &message);
    errno = callers_errno;
}

void log_refusal(const char *format, ...) {
    SCOPED_TEXT(message);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    if (log_is_enabled(LEVEL_ERROR, TAGS_LOGGING))
        log_write(LEVEL_ERROR, TAGS_LOGGING, "%s", message.chars);
    else
        console_error("%s\n", message.chars);
}

void log_print_plain(const char *format, ...) {
    SCOPED_TEXT(message);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    SCOPED_TEXT(line);
    text_append_one_line(&line, message.chars);
    text_append(&line, "\n", 1);
    LOCKED_SCOPE(&log_outputs_lock);
    log_file_write(&log_stdout.file, &line);
}
