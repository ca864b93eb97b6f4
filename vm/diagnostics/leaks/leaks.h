// Why a class loader is still alive: when the leak report is made, and where it goes.
//
// Invariant: making a report runs no Java code, allocates nothing in the Java heap and keeps nothing alive.
#pragma once

#include "support/text.h"
#include "vm/runtime/diagnostics_host.h"
#include "vm/runtime/objects/handle.h"

// Explains the loader that a Reference refers to. Appends nothing if no root reaches it. A safepoint.
void leaks_explain_referent(Handle reference, Text *explanation);
// For GC.leak_report. Each text may be NULL; with no file, the report goes into `answer`.
bool leaks_report_on_request(const char *file_name, const char *expect_unloaded, const char *expect_alive,
                             Text *answer);
