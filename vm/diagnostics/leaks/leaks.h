// The leak report of a running VM: when one is made, and where it goes. docs/leaks.md has the rules.
#pragma once

#include "vm/runtime/objects/handle.h"

void leaks_report_on_signal(void);
// For GC.leak_report. Each text may be NULL; with no file, the report goes into `answer`.
bool leaks_report_on_request(const char *file_name, const char *expect_unloaded, const char *expect_alive,
                             Text *answer);

// For the Java API. Each appends nothing if nothing is held.
void leaks_explain_referent(Handle reference, Text *explanation);
// Of the loaders that were made after that uptime, and are held strongly by anything but the objects of the array.
void leaks_explain_younger(int64_t since_ns, Handle ignored, Text *explanation);
bool leaks_have_younger(int64_t since_ns); // Whether any was made at all.
