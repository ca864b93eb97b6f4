// Heap dumps. They need no room in the Java heap.
#pragma once

#include "vm/runtime/objects/handle.h"

// Writes a new file that only its owner can read, and says in `said` how it went. A file that fails is removed. The
// level is gzip's, or 0. Returns 0 or an errno.
int heap_dump_to_file(const char *path, bool collects_first, int gzip_level, Text *said);

typedef struct {
    int descriptor; // If it is negative, the dump goes into `bytes`, which the caller frees.
    int gzip_level;
    bool is_outline; // For the leak report alone: it leaves out the data of long arrays, and has notes.
    uint8_t *bytes;
    size_t size_bytes;
} DumpTarget;

int heap_dump_write(DumpTarget *target); // With the world stopped. Returns 0 or an errno.
static inline uint64_t heap_dump_id(Ref object) { return (uintptr_t)ref_data(object, 0); }
