#include "tests/fuzz/sandbox.h"

#include "logging/config.h"
#include "support/check.h"
#include "tests/fuzz/target.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PRETENDED_DESCRIPTOR = 1000, LONGEST_WRITE_BYTES = 100 };

static bool is_inside;
static size_t written_bytes;
static int open_count, rename_count;

static unsigned fate_of(const char *path) { return *path ? (unsigned char)path[strlen(path) - 1] % 8 : 0; }

static int fail_with(int error) {
    errno = error;
    return -1;
}

static int pretend_status(const char *path, struct stat *status) {
    if (fate_of(path) < 3) return fail_with(ENOENT);
    *status = (struct stat){.st_mode = fate_of(path) == 3 ? S_IFCHR : S_IFREG, .st_mtim.tv_sec = fate_of(path)};
    return 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp, readability-identifier-naming): ld --wrap.
int __real_open64(const char *path, int flags, ...);
FILE *__real_fopen64(const char *path, const char *mode);
int __real_close(int descriptor);
int __real_stat64(const char *path, struct stat *status);
int __real_lstat64(const char *path, struct stat *status);
int __real_rename(const char *from, const char *to);
ssize_t __real_write(int descriptor, const void *bytes, size_t count);

int __wrap_open64(const char *path, int flags, mode_t mode) {
    if (!is_inside) return __real_open64(path, flags, mode);
    if (fate_of(path) < 2) return fail_with(fate_of(path) ? EACCES : ENOENT);
    open_count++;
    return PRETENDED_DESCRIPTOR;
}

// A file that is read holds its own name.
FILE *__wrap_fopen64(const char *path, const char *mode) {
    if (!is_inside) return __real_fopen64(path, mode);
    errno = ENOENT;
    return fate_of(path) < 2 ? NULL : fmemopen((char *)path, strlen(path), "r");
}

int __wrap_close(int descriptor) {
    if (!is_inside) return __real_close(descriptor);
    CHECK(descriptor == PRETENDED_DESCRIPTOR && open_count-- > 0, "descriptor %d is not open", descriptor);
    return 0;
}

int __wrap_stat64(const char *path, struct stat *status) {
    return is_inside ? pretend_status(path, status) : __real_stat64(path, status);
}

int __wrap_lstat64(const char *path, struct stat *status) {
    return is_inside ? pretend_status(path, status) : __real_lstat64(path, status);
}

int __wrap_rename(const char *from, const char *to) {
    if (!is_inside) return __real_rename(from, to);
    rename_count++;
    return fate_of(to) == 4 ? fail_with(EROFS) : 0;
}

ssize_t __wrap_write(int descriptor, const void *bytes, size_t count) {
    if (!is_inside) return __real_write(descriptor, bytes, count);
    written_bytes += MIN(count, LONGEST_WRITE_BYTES);
    return (ssize_t)MIN(count, LONGEST_WRITE_BYTES);
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp, readability-identifier-naming)

void sandbox_enter(void) {
    written_bytes = 0;
    is_inside = true;
}

void sandbox_leave(void) {
    bool is_reset = log_configure("-Xlog:disable") && log_configure("-Xlog:all=warning");
    is_inside = false;
    CHECK(is_reset && !open_count, "%d log files stay open", open_count);
}

size_t sandbox_written_bytes(void) { return written_bytes; }

// Another libc may call these functions by other names. No input runs unless files that cannot really exist are seen
// to be rotated, opened and read here.
// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer fixes the signature.
int LLVMFuzzerInitialize(int *count, char ***arguments) {
    sandbox_enter();
    bool is_tight = log_configure("-Xlog:gc:file=/dev/null/gc.log") && open_count == 1 && rename_count == 1;
    FILE *file = fopen("/dev/null/options", "re");
    is_tight &= file && !fclose(file);
    sandbox_leave();
    CHECK(is_tight, "an option reaches files by a call that is not wrapped");
    return 0;
}
