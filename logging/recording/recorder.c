#include "logging/recorder.h"

#include "logging/file.h"
#include "logging/recording/recording.h"
#include "support/console.h"
#include "support/lock.h"
#include "support/memory.h"
#include "support/mutator.h"
#include "support/probe.h"
#include "support/service_thread.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    NUMBERS_PER_GROUP = 16, // Loaders that depend on each other are mostly made together, and should be kept together.
    MAX_NAME_BYTES = 200,
    SAMPLES_PER_UPTIME = 200,
};
static const int64_t MIN_SAMPLE_PERIOD_NS = 10 * NS_PER_MS;

AtomicByte recorder_state; // Changes under the lock.
static Lock lock = LOCK_INITIALIZER(RANK_LOG);
static Recording recording = {
    .streams = {
        [STREAM_CYCLES] = {"cycles and pauses", "cycle", .budget_bytes = 5 * MB, .group_budget_bytes = 256 * KB},
        [STREAM_PHASES] = {"phases and cleanup tasks", "cycle", .budget_bytes = 8 * MB, .group_budget_bytes = 256 * KB},
        [STREAM_WORK] = {"the work of other threads", "cycle", .budget_bytes = 4 * MB, .group_budget_bytes = 256 * KB},
        [STREAM_MAPS] = {"region maps", "cycle", .budget_bytes = 6 * MB, .group_budget_bytes = 512 * KB},
        [STREAM_SAMPLES] = {"samples of the heap", "sample", .budget_bytes = 2 * MB},
        [STREAM_LOADERS] = {"loaders", "batch", .budget_bytes = 3 * MB},
        [STREAM_NMETHODS] = {"nmethods", "batch", .budget_bytes = 2 * MB},
        [STREAM_OBJECTS] = {"watched objects", "run", .budget_bytes = 1 * MB},
    }};
static AtomicU32 recording_number;       // From 1: a VM may make several, one after another.
static __thread uint16_t lane_number;    // From 1; zero until the thread has a lane
static __thread uint32_t lane_recording; // in this one.

static char *path;
static FILE *file;
static bool is_page;
static AtomicPointer sample_heap;

static char *copy_name(const char *name) {
    size_t length = strnlen(name, MAX_NAME_BYTES);
    return memcpy(memory_allocate(length + 1), name, length);
}

static uint16_t add_lane_locked(const char *name, bool runs_java) {
    if (recording.lane_count >= (runs_java ? MAX_JAVA_LANES : MAX_LANES)) return 1;
    recording.lanes[recording.lane_count] = (Lane){copy_name(name), runs_java, clock_now_ns(), 0};
    return (uint16_t)++recording.lane_count;
}

static void drop_old_lane_locked(void) {
    if (lane_recording != u32_load(&recording_number)) lane_number = 0;
    lane_recording = u32_load(&recording_number);
}

void recorder_name_thread(const char *name, bool runs_java) {
    if (!recorder_is_on()) return;
    LOCKED_SCOPE(&lock);
    drop_old_lane_locked();
    if (!lane_number || recording.lanes[lane_number - 1].end_ns) {
        lane_number = add_lane_locked(name, runs_java);
    } else if (lane_number > 1) {
        Lane *lane = &recording.lanes[lane_number - 1];
        free(lane->name);
        *lane = (Lane){copy_name(name), runs_java, lane->start_ns, 0};
    }
}

void recorder_end_thread(void) {
    if (!recorder_is_on()) return;
    LOCKED_SCOPE(&lock);
    drop_old_lane_locked();
    if (lane_number > 1) recording.lanes[lane_number - 1].end_ns = clock_now_ns();
}

static uint16_t own_lane_locked(void) {
    drop_old_lane_locked();
    if (!lane_number) {
        char name[16] = "";
        pthread_getname_np(pthread_self(), name, sizeof name);
        lane_number = add_lane_locked(name, false);
    }
    return lane_number - 1;
}

// A cycle's group includes the time since the one before.
static uint32_t group_of_locked(StreamId stream, const Fact *fact) {
    if (stream == STREAM_SAMPLES) return (uint32_t)fact->values[0];
    if (stream == STREAM_LOADERS || stream == STREAM_NMETHODS) return (uint32_t)(fact->values[0] / NUMBERS_PER_GROUP);
    return stream == STREAM_OBJECTS ? 0 : (uint32_t)recording.totals[RECORD_CYCLE_END];
}

static void offer_locked(RecordKind kind, const Fact *fact, int64_t now_ns) {
    StreamId stream = record_kinds[kind].stream;
    Record record = {*fact, now_ns, group_of_locked(stream, fact), .thread = own_lane_locked(), .kind = kind};
    if (kind == RECORD_CYCLE_START) record.fact.values[2] = (int64_t)recording.totals[kind]; // So that a gap shows.
    stream_offer(&recording.streams[stream], record);
    recording.totals[kind]++;
}

// From the totals, so that they stay true when loaders and nmethods are thinned.
static void offer_loaded_locked(RecordKind kind, int64_t sample_number, int64_t now_ns) {
    const uint64_t *totals = recording.totals;
    int64_t loaders = (int64_t)(totals[RECORD_LOADER_CREATED] - totals[RECORD_LOADER_UNLOADED]);
    int64_t nmethods = (int64_t)(totals[RECORD_NMETHOD_COMPILED] - totals[RECORD_NMETHOD_FREED]);
    offer_locked(kind, &(Fact){.values = {sample_number, loaders, nmethods}}, now_ns);
}

static void count_pause_locked(int64_t pause_ns) {
    histogram_add(&recording.pauses, pause_ns);
    size_t bucket = 0;
    while (bucket + 1 < PAUSE_BUCKET_COUNT && pause_ns >= pause_bucket_limit_ns(bucket)) bucket++;
    recording.pause_buckets[bucket]++;
}

// The streams that pauses add to are thinned only here, so that no pause does it.
static void begin_groups_locked(void) {
    for (size_t i = 0; i < STREAM_COUNT; i++) stream_begin_group(&recording.streams[i]);
}

void recorder_add(RecordKind kind, const Fact *fact) {
    int64_t now_ns = clock_now_ns();
    LOCKED_SCOPE(&lock);
    if (!recorder_is_on()) return;
    if (kind == RECORD_CYCLE_START || kind == RECORD_CYCLE_END) begin_groups_locked();
    offer_locked(kind, fact, now_ns);
    if (kind == RECORD_CYCLE_START && fact->values[0] >= recording.next_cycle_number) {
        recording.cycle_count++; // Else an old cycle goes on after a young one.
        recording.next_cycle_number = fact->values[0] + 1;
    }
    if (kind == RECORD_SAFEPOINT) count_pause_locked(now_ns - fact->start_ns);
    if (kind == RECORD_HEAP) offer_loaded_locked(RECORD_LOADED, 0, now_ns);
    if (kind == RECORD_SAMPLED_HEAP) offer_loaded_locked(RECORD_SAMPLED_LOADED, fact->values[0], now_ns);
}

static void explain_failure(Text *why_not) {
    text_printf(why_not, "Cannot write the recording '%s': %s", path, strerror(errno));
}

static bool try_write(Text *why_not) {
    recording.end_ns = clock_now_ns();
    rewind(file);
    if (is_page) (void)fputs(page_before_trace, file);
    recording_write_trace(&recording, file);
    if (is_page) (void)fputs(page_after_trace, file);
    if (fflush(file) == 0 && !ferror(file) && ftruncate(fileno(file), ftell(file)) == 0) return true;
    explain_failure(why_not);
    return false;
}

static void *run_sampler(void *own_number) {
    recorder_name_thread("Recorder", false);
    for (int64_t number = 0; recorder_is_on() && u32_load(&recording_number) == (uintptr_t)own_number; number++) {
        ((void (*)(int64_t))pointer_load(&sample_heap))(number);
        int64_t period_ns = MAX(MIN_SAMPLE_PERIOD_NS, clock_uptime_ns() / SAMPLES_PER_UPTIME);
        nanosleep(&(struct timespec){period_ns / NS_PER_SECOND, period_ns % NS_PER_SECOND}, NULL);
    }
    return NULL;
}

static bool try_open(const char *file_name, Text *why_not) {
    free(path);
    path = file_name_expand(file_name);
    const char *suffix = strrchr(path, '.');
    is_page = suffix && strcasecmp(suffix, ".html") == 0;
    if (!is_page && !(suffix && strcasecmp(suffix, ".json") == 0)) {
        text_printf(why_not, "The name of the recording '%s' must end in .html or .json", path);
        return false;
    }
    file = fopen(path, "we");
    if (!file) explain_failure(why_not);
    if (file && try_write(why_not)) return true;
    if (file) fclose(file);
    return false;
}

static void begin_afresh_locked(const char *title) {
    for (size_t i = 0; i < recording.lane_count; i++) free(recording.lanes[i].name);
    Recording fresh = {.title = title, .has_started_late = current_mutator};
    for (size_t i = 0; i < STREAM_COUNT; i++) fresh.streams[i] = stream_close(&recording.streams[i]);
    recording = fresh;
    u32_add_acq_rel(&recording_number, 1);
    add_lane_locked("other threads", true);
}

bool recorder_start(const char *file_name, const char *title, void (*sample)(int64_t number), Text *why_not) {
    LOCKED_SCOPE(&lock);
    if (recorder_is_on()) {
        text_printf(why_not, "A recording to '%s' is under way", path);
        return false;
    }
    begin_afresh_locked(title);
    if (!try_open(file_name, why_not)) return false;
    for (size_t i = 0; i < STREAM_COUNT; i++) stream_open(&recording.streams[i]);
    pointer_store(&sample_heap, (void *)sample);
    byte_store(&recorder_state, true);
    byte_store(&probes_are_on, true);
    int error = service_thread_start("Recorder", SERVICE_STACK_BYTES, run_sampler,
                                     (void *)(uintptr_t)u32_load(&recording_number));
    if (error) text_printf(why_not, "Cannot start the recorder's thread: %s", strerror(error));
    return !error;
}

bool recorder_save(const char *ending, Text *said) {
    LOCKED_SCOPE(&lock);
    if (!byte_exchange_acq_rel(&recorder_state, false)) {
        text_printf(said, "Nothing is being recorded");
        return false;
    }
    recording.ending = ending;
    for (size_t i = 0; i < STREAM_COUNT; i++) stream_even_out(&recording.streams[i]);
    bool is_written = try_write(said);
    if (fclose(file) && is_written) explain_failure(said); // NFS may report a full disk only now.
    if (said->length) return false;
    text_printf(said, "Saved %s", path);
    return true;
}

void recorder_finish(const char *ending) {
    SCOPED_TEXT(said);
    if (recorder_is_on() && !recorder_save(ending, &said)) console_error("%s\n", said.chars);
}
