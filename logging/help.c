#include "logging/config.h"
#include "logging/decorators.h"
#include "logging/selection.h"
#include "support/console.h"

static const char USAGE[] =
    "-Xlog Usage: -Xlog[:[selections][:[output][:[decorators][:output-options]]]]\n"
    "  A selection is tag[+tag...][*][=level] or all[=level]; join several with commas.\n"
    "  It matches lines with exactly those tags or, with *, at least those. The last match wins.\n"
    "\n"
    "Available log levels:\n"
    "  off, trace, debug, info, warning, error\n";

static const char OUTPUTS_AND_EXAMPLES[] =
    "\n"
    "Available log outputs:\n"
    "  stdout, stderr\n"
    "  file=<name>     %p in the name becomes the process id, and %t the start time\n"
    "    filecount=<n>   how many old files to keep (default 5); 0 overwrites and never rotates\n"
    "    filesize=<size> when to rotate (default 20M); 0 never rotates by size\n"
    "\n"
    "Special forms:\n"
    "  -Xlog:disable   turn off all that is set so far, warnings and errors too\n"
    "  -Xlog:async     write from a thread of its own; lines that overflow -XX:AsyncLogBufferSize are dropped\n"
    "\n"
    "Some examples:\n"
    "  -Xlog:gc\n"
    "      Each phase of each collection.\n"
    "  -Xlog:gc+stats,safepointcleanup\n"
    "      Timing tables for each cycle, and the cleanup tasks of each safepoint.\n"
    "  -Xlog:class+unload,class+loader+data=trace:stderr:none\n"
    "      Classes as they unload, and dependencies between loaders, as bare lines on stderr.\n"
    "  -Xlog:gc*,gc+init=off:file=gc-%p.log:time,level,tags:filecount=3,filesize=1M\n"
    "      All about the collector but its settings, into a file that rotates.\n";

void log_print_help(void) {
    SCOPED_TEXT(help);
    text_printf(&help, "%s\nAvailable log decorators (the default is uptime,level,tags; or say none):\n", USAGE);
#define X(identifier, name, short_name, meaning) text_printf(&help, "  %-19s %s\n", name " (" short_name ")", meaning);
    EACH_DECORATOR(X)
#undef X
    text_printf(&help, "\nAvailable log tags, in the sets that are logged:\n");
    for (TagSet tags = 0; tags < TAG_SET_COUNT; tags++) {
        text_printf(&help, "  ");
        tag_set_append_selector(&help, tags);
        text_printf(&help, "%s\n", tags == TAGS_SAFEPOINTCLEANUP ? " (or safepoint+cleanup)" : "");
    }
    console_output("%s%s", help.chars, OUTPUTS_AND_EXAMPLES);
}

void log_print_enabled(Text *text) {
    for (TagSet tags = 0; tags < TAG_SET_COUNT; tags++) {
        tag_set_append_selector(text, tags);
        text_printf(text, "=%s\n", level_name(byte_load(&log_thresholds[tags])));
    }
}
