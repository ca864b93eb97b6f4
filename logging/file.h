// Where lines end up: a standard stream, or a file that rotates. The caller does any locking.
//
// Invariant: a failure to write or to rotate is reported on stderr, once, and stops nothing.
#pragma once

#include "support/text.h"

typedef struct {
    char *path;
    int descriptor;      // Negative if it could not be opened.
    unsigned file_count; // How many old files are kept. Zero: it never rotates.
    unsigned next_number;
    uint64_t limit_bytes, written_bytes;
    bool has_failed;
} LogFile;

// `name` may hold %p and %t; `options` is a list such as "filecount=3,filesize=1M". False if either is wrong, and then
// `error` says why.
MUST_USE bool log_file_open(LogFile *file, const char *name, const char *options, Text *error);
void log_file_write(LogFile *file, const Text *line);
void log_file_close(LogFile *file);

// Puts the process id for the first %p, and the start time for the first %t. The caller frees the result.
char *file_name_expand(const char *name);
