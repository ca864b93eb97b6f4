#include "vm/diagnostics/hprof/output.h"

#include "support/memory.h"
#include "vm/diagnostics/hprof/format.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

bool output_open(Output *output, int descriptor, int gzip_level) {
    uint8_t *buffer = memory_try_resize(NULL, OUTPUT_BYTES + sizeof(uint64_t));
    char mode[] = {'w', gzip_level ? (char)('0' + gzip_level) : 'T', '\0'};
    *output = (Output){buffer ? gzdopen(descriptor, mode) : NULL, buffer, buffer, .end = buffer + OUTPUT_BYTES};
    if (output->file) return true;
    free(buffer);
    close(descriptor);
    return false;
}

static void put_head(Output *output, uint8_t tag, size_t size_bytes) {
    put(output, tag, 1);
    put(output, 0, 4); // The time since the header's.
    put(output, size_bytes, 4);
}

static void close_segment(Output *output) {
    if (!output->segment) return;
    uint32_t length = __builtin_bswap32((uint32_t)(output->at - output->segment - HPROF_RECORD_HEAD_BYTES));
    memcpy(output->segment + HPROF_RECORD_HEAD_BYTES - sizeof length, &length, sizeof length);
    output->segment = NULL;
}

void output_flush(Output *output) {
    close_segment(output);
    unsigned size_bytes = (unsigned)(output->at - output->buffer);
    if (size_bytes && !output->error && !gzwrite(output->file, output->buffer, size_bytes))
        output->error = errno ?: EIO;
    output->at = output->buffer;
}

void output_begin_record(Output *output, uint8_t tag, size_t size_bytes) {
    close_segment(output);
    output_reserve(output, HPROF_RECORD_HEAD_BYTES + size_bytes);
    put_head(output, tag, size_bytes);
}

// A large entry is a segment of its own.
void output_begin_entry_slow(Output *output, size_t size_bytes) {
    output_begin_record(output, HPROF_SEGMENT, size_bytes);
    if (size_bytes <= OUTPUT_BYTES / 2) output->segment = output->at - HPROF_RECORD_HEAD_BYTES;
}

void put_bytes(Output *output, const void *bytes, size_t size_bytes) {
    for (size_t done = 0, piece; done < size_bytes; done += piece) {
        output_reserve(output, 1);
        piece = MIN(size_bytes - done, (size_t)(output->end - output->at));
        output->at = mempcpy(output->at, (const char *)bytes + done, piece);
    }
}

int output_close(Output *output) {
    output_flush(output);
    free(output->buffer);
    return gzclose(output->file) == Z_OK || output->error ? output->error : errno ?: EIO;
}
