// What the collector can tell a crash report. Takes no lock, and allocates nothing.
#pragma once

#include "support/base.h"

typedef void LinePrinter(const char *format, ...) PRINTF_LIKE(1);

// The step that is running, the barriers that are on, and the region of `address` if it lies in the heap.
void gc_describe_for_crash(uintptr_t address, LinePrinter *say);
