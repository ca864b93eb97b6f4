// Checks of the VM's own invariants. Bad input never reaches one: it is reported as a value.
#pragma once

#include "support/base.h"

_Noreturn void fatal_at(const char *file, int line, const char *format, ...) PRINTF_LIKE(3);
const char *fatal_message(void); // What the calling thread is dying of, or NULL.

#define FATAL(...) fatal_at(__FILE__, __LINE__, __VA_ARGS__)
#define CHECK(condition, ...) (LIKELY(condition) ? (void)0 : FATAL(__VA_ARGS__))
// Compiled in every build, run in the checked one.
#define ASSERT(condition, ...) (!RAPIDAN_CHECKED || LIKELY(condition) ? (void)0 : FATAL(__VA_ARGS__))
