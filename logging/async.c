#include "logging/async.h"

#include "logging/config.h"
#include "logging/outputs.h"
#include "support/service_thread.h"

#include <string.h>

typedef struct {
    Text records; // Each is a LogEvent, then its message with the closing zero.
    uint32_t dropped_counts[TAG_SET_COUNT][LEVEL_OFF];
    bool has_work;
} Batch;

static Lock queue_lock = LOCK_INITIALIZER(RANK_LOG_QUEUE);
static Condition work_arrived;
static Batch waiting;          // Under queue_lock.
static AtomicWord batch_limit; // In bytes: half the buffer, since one batch fills while another is written.

bool async_try_enqueue(const LogEvent *event, const Text *message) {
    size_t limit_bytes = word_load(&batch_limit);
    if (!limit_bytes) return false;
    LOCKED_SCOPE(&queue_lock);
    if (waiting.records.length + sizeof *event + message->length < limit_bytes) {
        text_append(&waiting.records, (const char *)event, sizeof *event);
        text_append(&waiting.records, text_chars(message), message->length + 1);
    } else {
        waiting.dropped_counts[event->tags][event->level]++;
    }
    if (!waiting.has_work) condition_signal(&work_arrived);
    waiting.has_work = true;
    return true;
}

static Batch take_batch(void) {
    LOCKED_SCOPE(&queue_lock);
    Batch batch = waiting;
    waiting = (Batch){0};
    return batch;
}

static void report_dropped_locked(LogOutput *output, const Batch *batch) {
    unsigned count = 0;
    for (TagSet tags = 0; tags < TAG_SET_COUNT; tags++)
        for (LogLevel level = output->levels[tags]; level < LEVEL_OFF; level++)
            count += batch->dropped_counts[tags][level];
    if (!count) return;
    SCOPED_TEXT(message);
    text_printf(&message, "%6u messages dropped due to async logging", count);
    LogEvent event = log_event_now(LEVEL_WARNING, TAG_SET_COUNT);
    output_write_locked(output, &event, message.chars);
}

void log_flush(void) {
    if (!word_load(&batch_limit)) return;
    LOCKED_SCOPE(&log_outputs_lock);
    Batch batch = take_batch();
    for (size_t offset = 0; offset < batch.records.length;) {
        LogEvent event;
        memcpy(&event, batch.records.chars + offset, sizeof event);
        const char *message = batch.records.chars + offset + sizeof event;
        outputs_write_locked(&event, message);
        offset += sizeof event + strlen(message) + 1;
    }
    for (LogOutput *output = &log_stdout; output; output = output->next) report_dropped_locked(output, &batch);
    text_free(&batch.records);
}

static void wait_for_work(void) {
    LOCKED_SCOPE(&queue_lock);
    while (!waiting.has_work) condition_wait(&work_arrived, &queue_lock);
}

static _Noreturn void *write_for_ever(void *unused) {
    for (;;) {
        wait_for_work();
        log_flush();
    }
}

void log_start_async(size_t buffer_bytes) {
    int error = service_thread_start("Log Writer", SERVICE_STACK_BYTES, write_for_ever, NULL);
    if (error) {
        LOG_WARNING(TAGS_LOGGING, "Logging stays synchronous: its thread cannot start (%s).", strerror(error));
        return;
    }
    word_store(&batch_limit, buffer_bytes / 2);
}
