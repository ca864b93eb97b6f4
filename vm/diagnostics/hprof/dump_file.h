// A heap dump's bytes, mapped from a file.
#pragma once

#include "vm/diagnostics/hprof/graph.h"

// Sets the graph's bytes. What is gzipped, or comes through a pipe, goes through a temporary file.
MUST_USE bool dump_file_map(Graph *graph, int descriptor, Progress *progress, Text *why_not);
void dump_file_unmap(const Graph *graph);
int dump_file_open_temporary(void); // It has no name, and is in $TMPDIR. Negative if it cannot be made.
