// The bytes of a heap dump, on their way to a file.
//
// Invariant: a segment's length is known before it is written, so nothing is ever patched, and the file may be a
// compressed stream. After a failure, whatever is put is dropped.
#pragma once

#include "vm/diagnostics/hprof/dump.h"

#include <string.h>
#include <zlib.h>

enum { OUTPUT_BYTES = 1 << 20 };

typedef struct {
    gzFile file;
    DumpTarget *target;
    uint8_t *buffer, *at, *end;
    uint8_t *segment; // The head of the one that is open, or NULL.
    int error;        // The errno of the first failure.
} Output;

MUST_USE bool output_open(Output *output, DumpTarget *target);
int output_close(Output *output); // Returns 0, or an errno.

// Each makes room for the numbers that follow. If they may be more than OUTPUT_BYTES / 2, call output_reserve() too.
void output_begin_record(Output *output, uint8_t tag, size_t size_bytes);
void output_begin_entry_slow(Output *output, size_t size_bytes);
void output_flush(Output *output);

static inline void output_reserve(Output *output, size_t size_bytes) {
    if (UNLIKELY((size_t)(output->end - output->at) < size_bytes)) output_flush(output);
}

static inline void put(Output *output, uint64_t number, unsigned size_bytes) {
    uint64_t swapped = __builtin_bswap64(number << (64 - 8 * size_bytes));
    memcpy(output->at, &swapped, sizeof swapped); // The buffer has a word to spare.
    output->at += size_bytes;
}
static inline void put_id(Output *output, uint64_t id) { put(output, id, sizeof id); }
void put_bytes(Output *output, const void *bytes, size_t size_bytes);

// The size is without the tag.
static inline void output_begin_entry(Output *output, uint8_t tag, size_t size_bytes) {
    if (UNLIKELY(!output->segment || (size_t)(output->end - output->at) <= size_bytes))
        output_begin_entry_slow(output, size_bytes + 1);
    put(output, tag, 1);
}
