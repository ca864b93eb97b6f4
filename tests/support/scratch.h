// Files for a test. Each test runs in a process of its own, so it may move into a folder of its own.
#pragma once

#include "support/text.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char scratch_folder[] = "/tmp/rapidan-test-XXXXXX";

static inline void scratch_enter(void) {
    cr_assert(mkdtemp(scratch_folder));
    cr_assert_eq(chdir(scratch_folder), 0);
}

static inline int scratch_remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    return remove(path);
}

static inline void scratch_leave(void) { nftw(scratch_folder, scratch_remove_entry, 8, FTW_DEPTH | FTW_PHYS); }

static inline void write_file(const char *path, const char *contents) {
    FILE *file = fopen(path, "w");
    cr_assert(file, "cannot write %s", path);
    fputs(contents, file);
    fclose(file);
}

// Good until the next call.
static inline const char *read_file(const char *path) {
    static Text contents;
    text_free(&contents);
    FILE *file = fopen(path, "r");
    cr_assert(file, "cannot read %s", path);
    char block[4096];
    for (size_t count = 0; (count = fread(block, 1, sizeof block, file));) text_append(&contents, block, count);
    fclose(file);
    return text_chars(&contents);
}

// As scratch_enter(), and sends stdout and stderr to the files "out" and "err".
static inline void scratch_enter_capturing(void) {
    scratch_enter();
    cr_assert(freopen("out", "a", stdout) && freopen("err", "a", stderr));
    setbuf(stdout, NULL);
    setbuf(stderr, NULL);
}

static inline void assert_contains(const char *text, const char *part) {
    cr_assert(strstr(text, part), "\"%s\" is not in:\n%s", part, text);
}
