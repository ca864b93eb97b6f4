#include "logging/histogram.h"

#include "support/memory.h"

enum { STEPS = 512 };

void histogram_add(Histogram *histogram, int64_t duration_ns) {
    int decade = 0;
    int64_t ceiling_ns = 1;
    for (; duration_ns >= ceiling_ns && decade < HISTOGRAM_DECADES - 1; ceiling_ns *= 10) decade++;
    if (!histogram->steps[decade]) histogram->steps[decade] = NEW_ARRAY(uint32_t, STEPS);
    histogram->steps[decade][MIN(duration_ns, ceiling_ns - 1) * STEPS / ceiling_ns]++;
    histogram->count++;
    histogram->total_ns += duration_ns;
    histogram->max_ns = MAX(histogram->max_ns, duration_ns);
}

double histogram_percentile_ns(const Histogram *histogram, unsigned percent) {
    uint64_t wanted = MAX(((uint64_t)histogram->count * percent + 99) / 100, 1); // The nearest rank, from 1.
    uint64_t seen = 0;
    int64_t ceiling_ns = 1;
    for (int decade = 0; decade < HISTOGRAM_DECADES; decade++, ceiling_ns *= 10) {
        for (int step = 0; histogram->steps[decade] && step < STEPS; step++) {
            seen += histogram->steps[decade][step];
            if (seen >= wanted) return (double)ceiling_ns * step / STEPS;
        }
    }
    return 0;
}
