// Sleeping on a word.
//
// Invariant: errno is kept. Any JNI function may wait here, and native code may call one before it looks at errno.
#pragma once

#include "support/atomic.h"

// Sleeps only if the word holds `expected`, and may return for no reason. False once the deadline, which may be
// NO_DEADLINE, has passed.
bool futex_wait(AtomicU32 *word, uint32_t expected, int64_t deadline_ns);
void futex_wake_all(AtomicU32 *word);
