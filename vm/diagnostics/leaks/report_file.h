// The file that reports go to, one after another: as text, as JSON or as a page, by its suffix.
//
// Invariant: a JSON file or a page is whole after each report, even one that did not fit. The caller does any locking.
#pragma once

#include "vm/diagnostics/leaks/report.h"

typedef struct {
    char *path;
    int descriptor;
    bool has_json, is_page;
    size_t report_count;
} ReportFile;

// The name may hold %p and %t.
MUST_USE bool report_file_open(ReportFile *file, const char *name, Text *why_not);
MUST_USE bool report_file_append(ReportFile *file, const Report *report, Text *why_not);
void report_file_close(ReportFile *file);
