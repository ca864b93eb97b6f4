// The file of -XX:LeakReport.
//
// Invariant: it holds every report of this run, oldest first, and is whole after each: valid JSON, if it is JSON.
#pragma once

#include "vm/diagnostics/leaks/report.h"

// "-" is standard error, which is also where reports go if this is never called. %p and %t work as in -Xlog.
MUST_USE bool report_file_open(const char *name, Text *why_not);
void report_file_write(const Report *report); // A failure is logged, and the report goes to standard error.
