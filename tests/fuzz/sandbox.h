// Keeps a fuzzed option away from real files: it can name any path, to be read, emptied or renamed.
//
// Invariant: between entering and leaving, the system calls that meson.build wraps touch nothing. Whether a path exists
// or can be opened follows from its letters, and whatever is written, to stdout and stderr too, is only counted.
#pragma once

#include "support/base.h"

void sandbox_enter(void);
void sandbox_leave(void); // Puts logging back as it is at start, and fails if a file stays open.
size_t sandbox_written_bytes(void);
