#include "gc/heap/workers.h"

#include "logging/recorder.h"
#include "support/lock.h"
#include "support/machine.h"
#include "support/service_thread.h"

enum { MAX_WORKERS = 64, MAX_DEFAULT_WORKERS = 16 };

static unsigned active_count = 1, started_count = 1; // Of the driving thread.

static Lock lock = LOCK_INITIALIZER(RANK_LEAF);
static Condition task_posted, task_finished;
static struct {
    WorkerTask *task;
    void *context;
    uint64_t unstarted; // A bit for each worker that has yet to take it.
    unsigned unfinished_count;
} posted;

unsigned workers_processor_count(void) {
    return gc_config.processor_count ? gc_config.processor_count : machine_hardware().processor_count;
}

unsigned workers_parallel_count(void) {
    if (gc_config.worker_count) return MIN(gc_config.worker_count, MAX_WORKERS);
    unsigned processor_count = workers_processor_count();
    return MIN(processor_count, MAX_DEFAULT_WORKERS);
}

unsigned workers_concurrent_count(void) {
    unsigned count = workers_parallel_count();
    return gc_config.worker_count ? count : MAX(count / 2, 1);
}

static void run_posted_task(unsigned index) {
    RECORDED_WORK("Sharing the phase");
    posted.task(index, posted.context);
}

static void *run_worker(void *argument) {
    unsigned index = (unsigned)(uintptr_t)argument;
    uint64_t bit = (uint64_t)1 << index;
    lock_acquire(&lock);
    for (;;) {
        while (!(posted.unstarted & bit)) condition_wait(&task_posted, &lock);
        posted.unstarted &= ~bit;
        lock_release(&lock);
        run_posted_task(index);
        lock_acquire(&lock);
        if (!--posted.unfinished_count) condition_signal(&task_finished);
    }
    return NULL;
}

// With no more threads to be had, the collector makes do with those it has.
void workers_set_active(unsigned count) {
    while (started_count < count &&
           !service_thread_start("GC Worker", SERVICE_STACK_BYTES, run_worker, (void *)(uintptr_t)started_count))
        started_count++;
    active_count = MIN(count, started_count);
}

unsigned gc_active_worker_count(void) { return active_count; }

void gc_run_on_workers(WorkerTask *task, void *context) {
    lock_acquire(&lock);
    posted.task = task;
    posted.context = context;
    posted.unstarted = UINT64_MAX >> (MAX_WORKERS - active_count) & ~(uint64_t)1;
    posted.unfinished_count = active_count - 1;
    lock_release(&lock);
    if (active_count > 1) condition_broadcast(&task_posted);

    task(0, context);

    // Tasks share out their own work, so a worker that has not woken by now would find none.
    LOCKED_SCOPE(&lock);
    posted.unfinished_count -= (unsigned)__builtin_popcountl(posted.unstarted);
    posted.unstarted = 0;
    while (posted.unfinished_count) condition_wait(&task_finished, &lock);
}

typedef struct {
    Region *region;
    RegionAction *action;
} JobPart;

static struct {
    AtomicByte is_open; // Released after the other fields are written.
    VECTOR(JobPart) parts;
    AtomicWord next_index;
} job;

bool region_job_try_help(void) {
    if (!byte_load_acquire(&job.is_open)) return false;
    size_t index = word_add_acq_rel(&job.next_index, 1);
    if (index >= job.parts.count) return false;
    job.parts.items[index].action(job.parts.items[index].region);
    return true;
}

double region_job_progress(void) {
    if (!byte_load_acquire(&job.is_open)) return 0;
    return (double)MIN(word_load(&job.next_index), job.parts.count) / (double)(job.parts.count + 1);
}

static void run_job_on_worker(unsigned worker_index, void *context) {
    while (region_job_try_help()) continue;
}

void region_job_add(const RegionList *regions, RegionAction *action) {
    for (size_t i = 0; i < regions->count; i++) VECTOR_PUSH(&job.parts, (JobPart){regions->items[i], action});
}

void region_job_run(void) {
    word_store(&job.next_index, 0);
    byte_store_release(&job.is_open, true);
    gc_run_on_workers(run_job_on_worker, NULL);
    byte_store(&job.is_open, false);
    handshake_all(NULL, NULL);
    job.parts.count = 0;
}
