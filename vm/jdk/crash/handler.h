// What happens on a fatal signal or a failed check: a report, on stderr and in a file, and then death by that signal.
#pragma once

void crash_handlers_install(void);
