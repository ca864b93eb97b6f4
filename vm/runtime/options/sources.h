// Where options come from: the environment, the command line, and the files that either names.
#pragma once

#include "support/base.h"

// Fills options.vm_arguments, in the order in which they count. False once it has said what is wrong.
MUST_USE bool options_gather(const char *const *arguments, size_t count);
PRINTF_LIKE(1) bool options_refuse(const char *format, ...); // Prints a line on stderr, and returns false.
