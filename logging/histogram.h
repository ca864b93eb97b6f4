// Durations, kept in bounded space: 512 steps to each power of ten. All zeroes is an empty histogram.
#pragma once

#include "support/base.h"

enum { HISTOGRAM_DECADES = 15 };

typedef struct {
    uint32_t *steps[HISTOGRAM_DECADES]; // Counts of the samples that have so many digits. Made on first use.
    uint32_t count;
    int64_t total_ns, max_ns;
} Histogram;

void histogram_add(Histogram *histogram, int64_t duration_ns);
// Sample number max(1, floor(percent * count / 100)) in rising order, rounded down to its step.
double histogram_percentile_ns(const Histogram *histogram, unsigned percent);
