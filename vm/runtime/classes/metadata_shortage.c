// What a thread does when class metadata has run out: it waits for a cycle, then for one that clears soft references,
// and then gets OutOfMemoryError.
//
// A server catches that error and tries again with its next request, and so would spend all its time waiting for cycles
// that free nothing. So after a streak of those, most requests fail at once.
#include "classloading/metadata.h"
#include "gc/gc.h"
#include "support/clock.h"
#include "vm/runtime/classes/loading.h"

enum {
    PROGRESS_FRACTION = 50, // Freeing this part of all metadata ends a streak, whichever cycles do it.
    FUTILE_STREAK = 8,
    REST_PER_WAIT = 9, // In a streak, no thread waits for this many times as long as the last wait took.
};

// Threads that race may wait once more, or once less.
static AtomicU32 futile_count;
static AtomicWord freed_before_streak_bytes, next_wait_ns;

static bool is_in_streak(void) {
    MetadataUsage usage = metadata_usage();
    if (usage.unloaded_bytes >= word_load(&freed_before_streak_bytes) + usage.reserved_bytes / PROGRESS_FRACTION) {
        word_store(&freed_before_streak_bytes, usage.unloaded_bytes);
        u32_store(&futile_count, 0);
    }
    return u32_load(&futile_count) >= FUTILE_STREAK;
}

bool reclaim_metadata(LoadError *error, unsigned *attempts) {
    if (error->status != LOAD_OUT_OF_METADATA || *attempts == 2) return false;
    int64_t start_ns = clock_now_ns();
    if (*attempts == 0 && is_in_streak()) {
        if (start_ns < (int64_t)word_load(&next_wait_ns)) return false;
        ++*attempts;
    }
    bool is_last_resort = ++*attempts == 2;
    gc_collect(is_last_resort ? GC_CAUSE_LAST_RESORT : GC_CAUSE_METADATA);
    if (is_last_resort) {
        int64_t end_ns = clock_now_ns();
        word_store(&next_wait_ns, (uintptr_t)(end_ns + REST_PER_WAIT * (end_ns - start_ns)));
        u32_add_acq_rel(&futile_count, 1);
    }
    text_free(&error->message);
    error->status = LOAD_OK;
    return true;
}
