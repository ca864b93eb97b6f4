// Choosing what is logged, where, and how. Any thread may call these at any time; none reaches a safepoint.
#pragma once

#include "logging/tags.h"
#include "support/base.h"
#include "support/text.h"

// Applies one whole option, such as "-Xlog:gc*:file=gc.log:uptime". False if it is wrong: the reason is logged, and
// nothing has changed.
MUST_USE bool log_configure(const char *option);
// Changes what stdout carries and leaves its decorators alone: "gc", or "class+load=off".
void log_select_on_stdout(const char *selectors);
bool log_is_on_stdout(TagSet tags); // At the level info.
// The text of -Xlog:help, on stdout.
void log_print_help(void);

// From now on a thread of its own writes the lines, and those that do not fit its buffer are counted and dropped.
void log_start_async(size_t buffer_bytes);
// Writes out whatever waits in that buffer. The last thing to do before the process exits.
void log_flush(void);
void log_print_enabled(Text *text); // Each tag set, with the lowest level that some output wants of it.
