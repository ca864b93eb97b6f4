#include "vm/diagnostics/hprof/output.h"

#include "support/memory.h"
#include "vm/diagnostics/hprof/format.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

bool output_open(Output *output, DumpTarget *target) {
    uint8_t *buffer = memory_try_resize(NULL, OUTPUT_BYTES + sizeof(uint64_t));
    if (!buffer) return false;
    *output = (Output){NULL, target, buffer, buffer, .end = buffer + OUTPUT_BYTES};
    char mode[] = {'w', target->gzip_level ? (char)('0' + target->gzip_level) : 'T', '\0'};
    if (target->descriptor < 0 || (output->file = gzdopen(fcntl(target->descriptor, F_DUPFD_CLOEXEC, 0), mode)))
        return true;
    free(buffer);
    return false;
}

static int write_out(Output *output, unsigned size_bytes) {
    if (output->file) return gzwrite(output->file, output->buffer, size_bytes) ? 0 : errno ?: EIO;
    DumpTarget *target = output->target;
    uint8_t *grown = memory_try_resize(target->bytes, target->size_bytes + size_bytes);
    if (!grown) return ENOMEM;
    memcpy((target->bytes = grown) + target->size_bytes, output->buffer, size_bytes);
    target->size_bytes += size_bytes;
    return 0;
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
    if (size_bytes && !output->error) output->error = write_out(output, size_bytes);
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
    return !output->file || gzclose(output->file) == Z_OK || output->error ? output->error : errno ?: EIO;
}
