#include "vm/diagnostics/hprof/dump_file.h"

#include "support/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

int dump_file_open_temporary(void) {
    SCOPED_TEXT(path);
    text_printf(&path, "%s/rapidan-heap-XXXXXX", secure_getenv("TMPDIR") ?: "/tmp");
    int file = mkostemp(path.chars, O_CLOEXEC);
    if (file >= 0) unlink(path.chars);
    return file;
}

static bool fail(Text *why_not, const char *what) {
    text_printf(why_not, "%s%s", what, strerror(errno));
    return false;
}

static bool map(Graph *graph, int file, Text *why_not) {
    struct stat facts;
    if (fstat(file, &facts)) return fail(why_not, "");
    const void *bytes = facts.st_size ? mmap(NULL, facts.st_size, PROT_READ, MAP_PRIVATE, file, 0) : "";
    if (bytes == MAP_FAILED) return fail(why_not, "");
    *graph = (Graph){.bytes = bytes, .size_bytes = facts.st_size, .is_mapped = facts.st_size > 0};
    return true;
}

static bool unpack(gzFile packed, off_t packed_bytes, int file, Progress *progress, Text *why_not) {
    char piece[1 << 16];
    for (int length; (length = gzread(packed, piece, sizeof piece)) > 0;) {
        if (!descriptor_write_all(file, piece, length)) return fail(why_not, "it cannot be unpacked in $TMPDIR: ");
        if (progress && packed_bytes) progress("Unpacking", (double)gzoffset(packed) / (double)packed_bytes);
    }
    int error = Z_OK;
    const char *message = gzerror(packed, &error);
    if (error)
        text_printf(why_not, "%s",
                    error == Z_BUF_ERROR ? "it is cut short, in its compressed data" : strrchr(message, ':') + 2);
    return !error;
}

bool dump_file_map(Graph *graph, int descriptor, Progress *progress, Text *why_not) {
    struct stat facts;
    if (fstat(descriptor, &facts)) return fail(why_not, "");
    gzFile packed = gzdopen(dup(descriptor), "r");
    if (!packed) return fail(why_not, "");
    bool is_mapped = false;
    if (S_ISREG(facts.st_mode) && gzdirect(packed)) {
        is_mapped = map(graph, descriptor, why_not);
    } else {
        int file = dump_file_open_temporary();
        is_mapped = file < 0 ? fail(why_not, "no file can be made in $TMPDIR: ")
                             : unpack(packed, facts.st_size, file, progress, why_not) && map(graph, file, why_not);
        if (file >= 0) close(file);
    }
    gzclose(packed);
    return is_mapped;
}

void dump_file_unmap(const Graph *graph) {
    if (graph->is_mapped) munmap((void *)graph->bytes, graph->size_bytes);
}
