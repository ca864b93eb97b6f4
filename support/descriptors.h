// File descriptors, used as their manual pages require.
#pragma once

#include "support/base.h"

// Goes on after a short write or a signal, and waits if the descriptor does not block. False, with errno set, if the
// rest cannot be written. Safe in a signal handler.
bool descriptor_write_all(int descriptor, const char *bytes, size_t length);

// If the process was started without stdin, stdout or stderr, the next file to be opened would take its place. This
// puts something there that fails as a closed descriptor does.
void descriptors_fill_standard_places(void);

// Raises the soft limit on open files to the hard one. The soft one is low only for programs that use select().
void descriptors_raise_limit(void);

// Makes the folder if need be. False unless it is then this user's, is no link, and nobody else can write to it.
MUST_USE bool folder_try_make_own(const char *path, unsigned mode);
