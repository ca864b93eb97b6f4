// What the VM says on stdout and stderr.
//
// Invariant: nothing is buffered, and a descriptor that is full is waited for. A program that embeds the VM may take
// all of it through a hook, but for a crash report.
#pragma once

#include "support/base.h"

#include <stdarg.h>
#include <stdio.h>

EXTERN int (*console_hook)(FILE *stream, const char *format, va_list arguments); // Set before any thread starts.

// These allocate only for a long message.
PRINTF_LIKE(1) void console_output(const char *format, ...);
PRINTF_LIKE(1) void console_error(const char *format, ...);
// As descriptor_write_all(), which is all that it does for any other descriptor.
bool console_write(int descriptor, const char *bytes, size_t length);
