// All that has been recorded, and how it is written.
#pragma once

#include "logging/histogram.h"
#include "logging/recording/stream.h"

#include <stdio.h>

enum {
    RECORDING_VERSION = 1,
    MAX_JAVA_LANES = 200, // Later Java threads share the first lane.
    MAX_LANES = 300,
    PAUSE_BUCKET_COUNT = 24,
};

typedef struct {
    char *name;
    bool runs_java;
    int64_t start_ns, end_ns; // The end is zero while the thread lives.
} Lane;

typedef struct {
    const char *title;
    const char *ending;    // NULL while the VM runs.
    bool has_started_late; // Not with the VM.
    int64_t end_ns;
    Stream streams[STREAM_COUNT];
    Lane lanes[MAX_LANES];
    size_t lane_count;

    // These are never thinned.
    uint64_t totals[RECORD_KIND_COUNT];
    int64_t cycle_count, next_cycle_number;
    Histogram pauses;
    uint64_t pause_buckets[PAUSE_BUCKET_COUNT];
} Recording;

// The pauses in a bucket are shorter than this: 1, 2, 5, 10, 20 microseconds and so on. The last takes all the rest.
static inline int64_t pause_bucket_limit_ns(size_t bucket) {
    int64_t limit_ns = (int64_t[]){1, 2, 5}[bucket % 3] * NS_PER_US;
    for (size_t decade = 0; decade < bucket / 3; decade++) limit_ns *= 10;
    return limit_ns;
}

void recording_write_trace(const Recording *recording, FILE *file);

// The page is these two with the trace between them. The build makes them from logging/page/.
EXTERN const char page_before_trace[], page_after_trace[];
