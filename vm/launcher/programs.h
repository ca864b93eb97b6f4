// The bundled programs, for --list and --run. They lie in programs/ under `home`, the folder of the launcher.
#pragma once

#include "support/base.h"

#include <stdio.h>

typedef struct {
    char *class_path;
    char *options; // What the program needs, such as a small heap; separated by spaces.
} Program;

// Both return false after they have reported why on stderr.
MUST_USE bool programs_list(const char *home, FILE *stream);
// The strings of `program` are never freed.
MUST_USE bool programs_find(const char *home, const char *name, Program *program);
