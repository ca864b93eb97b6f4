// The report that a fatal signal or a failed check leaves behind.
#pragma once

void crash_handlers_install(void);
