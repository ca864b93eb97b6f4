#include "gc/observe/waits.h"

#include "gc/host.h"
#include "logging/log.h"
#include "logging/recorder.h"

// A stall is in plain `gc`, as ZGC has it. Slices come by the thousand.
static const struct {
    const char *in_log, *in_recording, *in_totals;
    TagSet tags;
} KINDS[] = {
    [WAIT_FOR_MEMORY] = {"Allocation Stall", "Waiting for memory", "allocation stalls", TAGS_GC},
    [WAIT_PACING] = {"Allocation Pacing", "Helping the collector", "slices of pacing", TAGS_GC_ALLOC},
};

static struct { AtomicWord count, total_ns, longest_ns; } totals[WAIT_KIND_COUNT];

void report_wait(WaitKind kind, GcThread *self, int64_t start_ns) {
    uintptr_t length_ns = (uintptr_t)(clock_now_ns() - start_ns);
    word_add_acq_rel(&totals[kind].count, 1);
    word_add_acq_rel(&totals[kind].total_ns, (intptr_t)length_ns);
    for (uintptr_t seen = word_load(&totals[kind].longest_ns); seen < length_ns;)
        seen = word_cas_acq_rel(&totals[kind].longest_ns, seen, length_ns);
    RECORD(RECORD_WORK, .name = KINDS[kind].in_recording, .start_ns = start_ns);
    if (!log_is_enabled(LEVEL_INFO, KINDS[kind].tags)) return;
    SCOPED_TEXT(name);
    gc_host_print_thread_name(&name, self);
    LOG_INFO(KINDS[kind].tags, "%s (%s) %.3fms", KINDS[kind].in_log, text_chars(&name), (double)length_ns / NS_PER_MS);
}

void report_wait_totals(void) {
    for (WaitKind kind = 0; kind < WAIT_KIND_COUNT; kind++)
        LOG_INFO(TAGS_GC_STATS, "%5lu %s: %.3f ms in all, the longest %.3f ms", word_load(&totals[kind].count),
                 KINDS[kind].in_totals, (double)word_load(&totals[kind].total_ns) / NS_PER_MS,
                 (double)word_load(&totals[kind].longest_ns) / NS_PER_MS);
}
