// What LeakSanitizer has to be told, if it is there: built in, or preloaded into any build. Otherwise these do nothing.
#pragma once

#include "support/base.h"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
__attribute__((weak, visibility("default"))) void __lsan_register_root_region(const void *start, size_t size_bytes);
__attribute__((weak, visibility("default"))) void __lsan_disable(void);
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

static inline bool leak_checker_is_there(void) { return __lsan_register_root_region; }

// Mapped memory that may hold the only pointer to a block of malloc()'s.
static inline void leak_checker_add_roots(const void *start, size_t size_bytes) {
    if (leak_checker_is_there()) __lsan_register_root_region(start, size_bytes);
}

static inline void leak_checker_ignore_this_thread(void) {
    if (leak_checker_is_there()) __lsan_disable();
}
