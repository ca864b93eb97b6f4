// Writes a recording as Trace Event JSON, one event to a line. The page reads the very same text.
#include "logging/recording/recording.h"
#include "support/unicode.h"

#include <inttypes.h>

// The format counts in microseconds.
static void print_time(Text *text, const char *key, int64_t time_ns) {
    text_printf(text, ",\"%s\":%" PRId64 ".%03" PRId64, key, time_ns / NS_PER_US, time_ns % NS_PER_US);
}

static void print_uptime(Text *text, const char *key, int64_t time_ns) {
    print_time(text, key, time_ns - clock_start_ns());
}

static void print_arguments(Text *text, const KindInfo *kind, const Fact *fact) {
    const char *comma = "";
    for (size_t i = 0; i < COUNT_OF(kind->values); i++) {
        if (!kind->values[i]) continue;
        text_printf(text, "%s\"%s\":%" PRId64, comma, kind->values[i], fact->values[i]);
        comma = ",";
    }
    for (size_t i = 0; i < COUNT_OF(kind->texts) && kind->texts[i]; i++) {
        text_printf(text, "%s\"%s\":", comma, kind->texts[i]);
        text_append_json(text, fact->texts[i]);
        comma = ",";
    }
}

static void print_record(Text *text, const Record *record) {
    const KindInfo *kind = &record_kinds[record->kind];
    text_printf(text, ",\n{\"ph\":\"%c\",\"cat\":\"%s\",\"name\":\"%s\",\"pid\":1,\"tid\":%u", kind->form,
                kind->category, kind->name ? kind->name : record->fact.name, record->thread + 1U);
    print_uptime(text, "ts", kind->form == FORM_SPAN ? record->fact.start_ns : record->end_ns);
    if (kind->form == FORM_SPAN) print_time(text, "dur", record->end_ns - record->fact.start_ns);
    text_printf(text, ",\"args\":{");
    print_arguments(text, kind, &record->fact);
    text_printf(text, "}}");
}

static void print_lane(Text *text, const Recording *recording, size_t index) {
    const Lane *lane = &recording->lanes[index];
    text_printf(text, ",\n{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":1,\"tid\":%zu,\"args\":{\"name\":", index + 1);
    text_append_json(text, lane->name);
    text_printf(text, ",\"java\":%s", lane->runs_java ? "true" : "false");
    print_uptime(text, "start", lane->start_ns);
    print_uptime(text, "end", lane->end_ns ? lane->end_ns : recording->end_ns);
    text_printf(text, "}}");
}

static void print_pauses(Text *text, const Recording *recording) {
    const Histogram *pauses = &recording->pauses;
    text_printf(text, ",\n\"pauses\":{\"count\":%u,\"total_ns\":%" PRId64 ",\"max_ns\":%" PRId64, pauses->count,
                pauses->total_ns, pauses->max_ns);
    text_printf(text, ",\"median_ns\":%.0f,\"buckets\":[", pauses->count ? histogram_percentile_ns(pauses, 50) : 0);
    for (size_t i = 0; i < PAUSE_BUCKET_COUNT; i++)
        text_printf(text, "%s[%" PRId64 ",%" PRIu64 "]", i ? "," : "", pause_bucket_limit_ns(i),
                    recording->pause_buckets[i]);
    text_printf(text, "]}");
}

static void print_totals(Text *text, const Recording *recording) {
    const uint64_t *totals = recording->totals;
    text_printf(text, ",\n\"totals\":{\"cycles\":%" PRId64, recording->cycle_count);
    text_printf(text, ",\"loaders_created\":%" PRIu64 ",\"loaders_unloaded\":%" PRIu64, totals[RECORD_LOADER_CREATED],
                totals[RECORD_LOADER_UNLOADED]);
    text_printf(text, ",\"nmethods_compiled\":%" PRIu64 ",\"nmethods_freed\":%" PRIu64 "}",
                totals[RECORD_NMETHOD_COMPILED], totals[RECORD_NMETHOD_FREED]);
}

static void print_thinned(Text *text, const Stream *streams) {
    text_printf(text, ",\n\"thinned\":[");
    const char *comma = "";
    for (const Stream *stream = streams; stream < streams + STREAM_COUNT; stream++) {
        if (stream->count == stream->offered_count) continue;
        text_printf(text, "%s{\"what\":\"%s\",\"unit\":\"%s\",\"stride\":%u,\"kept\":%zu,\"of\":%" PRIu64 "}", comma,
                    stream->name, stream->unit, stream->stride, stream->count, stream->offered_count);
        comma = ",";
    }
    text_printf(text, "]");
}

static void print_head(Text *text, const Recording *recording) {
    text_printf(text, "{\"otherData\":{\"format\":\"rapidan recording\",\"version\":%d,\"vm\":\"%s\",\"title\":",
                RECORDING_VERSION, RAPIDAN_VERSION);
    text_append_json(text, recording->title);
    text_printf(text, ",\"ending\":\"%s\"", recording->ending ? recording->ending : "unfinished");
    text_printf(text, ",\"started_late\":%s", recording->has_started_late ? "true" : "false");
    print_uptime(text, "end", recording->end_ns);
    print_totals(text, recording);
    print_pauses(text, recording);
    print_thinned(text, recording->streams);
    text_printf(text, "},\n\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n");
    text_printf(text, "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":1,\"args\":{\"name\":\"rapidan\"}}");
    for (size_t i = 0; i < recording->lane_count; i++) print_lane(text, recording, i);
}

// The caller learns of a failure from the stream.
static void write_and_clear(Text *text, FILE *file) {
    (void)fwrite(text->chars, 1, text->length, file);
    text->length = 0;
}

void recording_write_trace(const Recording *recording, FILE *file) {
    SCOPED_TEXT(text);
    print_head(&text, recording);
    for (const Stream *stream = recording->streams; stream < recording->streams + STREAM_COUNT; stream++) {
        for (size_t i = 0; i < stream->count; i++) {
            print_record(&text, &stream->records[i]);
            write_and_clear(&text, file);
        }
    }
    text_printf(&text, "\n]}\n");
    write_and_clear(&text, file);
}
