#include "logging/recording/stream.h"

#include "support/memory.h"

#include <stdlib.h>

enum {
    RECORD_BYTES = 192, // What an event takes in the file without its texts, at most.
    ESCAPE_BYTES = 6,
    GROUPS_AT_EACH_END = 4,
};

static size_t limit_bytes(const Stream *stream) { return stream->budget_bytes + stream->group_budget_bytes; }

void stream_open(Stream *stream) {
    stream->records = NEW_ARRAY(Record, limit_bytes(stream) / RECORD_BYTES);
    stream->stride = 1;
}

static void free_texts(const Record *record) {
    for (size_t i = 0; i < COUNT_OF(record->fact.texts); i++) free((char *)record->fact.texts[i]);
}

Stream stream_close(Stream *stream) {
    for (size_t i = 0; i < stream->count; i++) free_texts(&stream->records[i]);
    free(stream->records);
    return (Stream){stream->name, stream->unit, stream->budget_bytes, .group_budget_bytes = stream->group_budget_bytes};
}

static bool is_plain(char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '<'; }

static size_t escaped_bytes(const char *text) {
    size_t size_bytes = 0;
    for (; text && *text; text++) size_bytes += is_plain(*text) ? 1 : ESCAPE_BYTES;
    return size_bytes;
}

static bool keeps(const Stream *stream, uint32_t group) {
    return group % stream->stride == 0 || group < GROUPS_AT_EACH_END ||
           stream->newest_group - group < GROUPS_AT_EACH_END;
}

void stream_even_out(Stream *stream) {
    size_t kept_count = 0;
    for (Record *record = stream->records; record < stream->records + stream->count; record++) {
        if (keeps(stream, record->group)) {
            stream->records[kept_count++] = *record;
            continue;
        }
        stream->size_bytes -= record->size_bytes;
        free_texts(record);
    }
    stream->count = kept_count;
}

// Makes room for a quarter of the budget, so that the cost of thinning is spread over many records.
static void thin(Stream *stream) {
    size_t target_bytes = stream->budget_bytes / 4 * 3;
    stream_even_out(stream);
    while (stream->size_bytes > target_bytes && stream->stride <= stream->newest_group / 2) {
        stream->stride *= 2;
        stream_even_out(stream);
    }
    stream->is_full = stream->size_bytes > target_bytes;
}

static bool try_make_room(Stream *stream, size_t size_bytes) {
    if (stream->group_budget_bytes) {
        stream->group_bytes += size_bytes;
        if (stream->group_bytes > stream->group_budget_bytes) return false;
    } else if (!stream->is_full && stream->size_bytes + size_bytes > stream->budget_bytes) {
        thin(stream);
    }
    return stream->size_bytes + size_bytes <= limit_bytes(stream);
}

void stream_offer(Stream *stream, Record record) {
    const char **texts = record.fact.texts;
    stream->offered_count++;
    if (record.group > stream->newest_group) stream->is_full = false; // An older one may now be dropped.
    stream->newest_group = MAX(stream->newest_group, record.group);
    record.size_bytes = (uint32_t)(RECORD_BYTES + escaped_bytes(texts[0]) + escaped_bytes(texts[1]));
    if (!try_make_room(stream, record.size_bytes)) return;
    for (size_t i = 0; i < COUNT_OF(record.fact.texts); i++) texts[i] = texts[i] ? memory_copy_string(texts[i]) : NULL;
    stream->records[stream->count++] = record;
    stream->size_bytes += record.size_bytes;
}

void stream_begin_group(Stream *stream) {
    stream->group_bytes = 0;
    if (!stream->is_full && stream->size_bytes > stream->budget_bytes) thin(stream);
}
