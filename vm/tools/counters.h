// The counters that jps, jstat and VisualVM read: a mapped file in /tmp/hsperfdata_USER, named for the process.
//
// Invariant: after the start, only the thread that samples them writes there. A VM that cannot have the file runs on.
#pragma once

void counters_start(void);
void counters_remove_file(void); // Safe in a signal handler.
