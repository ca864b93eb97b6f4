// A stream of records that keeps within a budget by thinning itself.
//
// Invariant: records belong to groups, such as one cycle, and thinning drops whole groups, so what is left still makes
// sense. It keeps the first and the last few, and every `stride`-th between them. Strides are powers of two, so streams
// with the same groups keep the same ones. The caller does any locking.
#pragma once

#include "logging/recorder.h"

typedef struct {
    Fact fact; // Owns its texts.
    int64_t end_ns;
    uint32_t group;
    uint32_t size_bytes; // No less than it takes in the file.
    uint16_t thread;
    uint8_t kind; // A RecordKind.
} Record;

typedef struct {
    const char *name, *unit; // For the statement of what was thinned.
    size_t budget_bytes;
    size_t group_budget_bytes; // If not zero, what one cycle may add; else the stream thins itself as it grows.

    Record *records;
    size_t count, size_bytes, group_bytes;
    uint64_t offered_count;
    uint32_t stride, newest_group;
    bool is_full; // Thinning can do no more until the next group.
} Stream;

void stream_open(Stream *stream);
Stream stream_close(Stream *stream); // Frees its records. Returns one like it that is not open.
// Copies the texts, unless the record is dropped. Takes constant time if there is a group budget.
void stream_offer(Stream *stream, Record record);
// Renews the group budget, and thins the stream if it needs that.
void stream_begin_group(Stream *stream);
// Drops the groups that have come since it was last thinned and are off its stride.
void stream_even_out(Stream *stream);
