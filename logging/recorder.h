// The event recorder behind -XX:Record.
//
// Invariant: while it is off, each macro here costs a load and a branch, and evaluates no argument. While it is on,
// recording takes one lock, which may be taken under any but the log's, and never reaches a safepoint.
#pragma once

#include "logging/recording/kinds.h"
#include "support/atomic.h"
#include "support/clock.h"
#include "support/text.h"

// What happened. recording/kinds.c says which texts and values each kind has.
typedef struct {
    const char *name;     // A literal, for the kinds that have no fixed name.
    const char *texts[2]; // Copied.
    int64_t values[4];
    int64_t start_ns; // Of a span, which ends when it is recorded.
} Fact;

EXTERN AtomicByte recorder_state;
static inline bool recorder_is_on(void) { return UNLIKELY(byte_load(&recorder_state)); }

void recorder_add(RecordKind kind, const Fact *fact);
// What follows the kind initializes the Fact.
#define RECORD(kind, ...) (recorder_is_on() ? recorder_add(kind, &(Fact){__VA_ARGS__}) : (void)0)

typedef struct {
    const char *name; // NULL if nothing is recorded.
    int64_t start_ns;
} Work;
static inline void work_end(const Work *work) {
    if (work->name) recorder_add(RECORD_WORK, &(Fact){.name = work->name, .start_ns = work->start_ns});
}
// Records the rest of the block as something that this thread did for the collector, or waited for.
#define RECORDED_WORK(name) \
    SCOPED(work_end, Work) = recorder_is_on() ? (Work){name, clock_now_ns()} : (Work) { 0 }

// These two are about the calling thread. One that is given no name has that of the system.
void recorder_name_thread(const char *name, bool runs_java);
void recorder_end_thread(void);

// The name may hold %p and %t, and its suffix chooses the format. A thread calls `sample` now and then, more and more
// rarely, with a rising number. Until it is finished, the file holds an empty recording that says so.
MUST_USE bool recorder_start(const char *file_name, const char *title, void (*sample)(int64_t number), Text *why_not);
// Writes the file, and records no more. `ending` says how the run ended.
bool recorder_save(const char *ending, Text *said); // `said` starts empty.
// The same at exit, if there is a recording.
void recorder_finish(const char *ending);
