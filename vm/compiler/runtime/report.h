// What people and tools are told about compiled code: -XX:+PrintCompilation, the logs, and the map for perf.
#pragma once

#include "codecache/sites.h"

// Whether "package.Class::method" matches a glob.
bool method_matches(const Method *method, const char *pattern);

void report_started(const Draft *draft);
void report_skipped(const Draft *draft, const char *reason);
void report_installed(const NMethod *nmethod);
void report_invalidated(const NMethod *nmethod, const char *reason);
void report_freed(const NMethod *nmethod);
void report_deoptimization(const NMethod *nmethod, const Site *site);
void report_code(const uint8_t *code, size_t size_bytes, const char *name);
