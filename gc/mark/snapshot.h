// The program's part in snapshot-at-the-beginning marking (Yuasa, 1990).
//
// Invariant: whatever was reachable at Init Mark gets marked. A reference that is overwritten, or that escapes from a
// weak slot, waits in its thread's buffer; marking ends only in a pause that has emptied every buffer.
#pragma once

#include "gc/thread.h"

enum { SNAPSHOT_BUFFER_ENTRIES = 256 };

// Only while marking. The address may be null; any thread may call it.
void snapshot_keep_alive(uintptr_t address);
// Marks what the buffer holds, and leaves the scanning to the workers.
void snapshot_flush(GcThread *thread);
