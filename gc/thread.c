// Lazy stack processing. A pause only advances the epoch; each thread then catches up by itself before it runs on, and
// the collector does it, by handshake, for those that are blocked (hazard 22).
#include "gc/thread.h"

#include "gc/control/stalls.h"
#include "gc/handle_area.h"
#include "gc/heap/forwarding.h"
#include "gc/host.h"
#include "gc/mark/closing.h"
#include "gc/mark/mark_pool.h"
#include "gc/mark/snapshot.h"
#include "gc/observe/stepping.h"
#include "logging/recorder.h"
#include "support/host.h"

#include <stdlib.h>

typedef struct {
    RootVisitor visitor;
    MarkBatch batch;
    uint8_t traits_seen;
} Processor;

static void mark_root(RootVisitor *self, Root *root) {
    Processor *processor = CONTAINER_OF(self, Processor, visitor);
    processor->traits_seen |= region_traits_at(root->raw_address);
    mark_batch_add(&processor->batch, root->raw_address);
}

static void mark_area(RootVisitor *self, HandleArea *area) {
    if (area) handle_area_try_keep_alive(area);
}

static void evacuate_root(RootVisitor *self, Root *root) {
    if (in_collection_set(root->raw_address)) root->raw_address = evacuate(root->raw_address);
}

static void ignore_area(RootVisitor *self, HandleArea *area) {}

// A young cycle takes every class to be alive.
static void mark_roots(GcThread *thread, Generation generation) {
    Processor processor = {
        {mark_root, generation == GENERATION_OLD ? mark_area : ignore_area}, {.generation = generation}, 0};
    gc_host_visit_thread(thread, &processor.visitor);
    mark_batch_flush(&processor.batch);
    thread->is_dormant = !(processor.traits_seen & REGION_YOUNG) && &thread->mutator != current_mutator;
}

static void copy_barriers(GcThread *thread) {
    thread->barriers = byte_load(&gc_barriers);
    thread->is_forwarding = thread->barriers & BARRIER_FORWARDING;
}

void gc_thread_process_roots(GcThread *thread) {
    copy_barriers(thread);
    if (thread->epoch == gc_epochs.current) return;
    RECORDED_WORK("Processing a stack");
    thread->epoch = gc_epochs.current;
    allocation_retire_buffer(thread); // Its region belongs to an earlier epoch (hazard 3).
    thread->next_buffer_bytes /= 4;
    if (gc_epochs.root_work == ROOTS_MARK) mark_roots(thread, gc_epochs.generation);
    if (gc_epochs.root_work == ROOTS_EVACUATE) gc_host_visit_thread(thread, &(RootVisitor){evacuate_root, ignore_area});
}

// Most of a server's threads sleep through hundreds of young cycles. One that is skipped stays behind in its epoch, so
// if it wakes in the middle of a cycle it still heals the code on its stack.
void gc_thread_catch_up(GcThread *thread) {
    if (thread->is_dormant && !gc_epochs.concerns_old)
        copy_barriers(thread);
    else
        gc_thread_process_roots(thread);
}

void support_host_resume(Mutator *self) {
    GcThread *thread = CONTAINER_OF(self, GcThread, mutator);
    thread->is_dormant = false;
    gc_thread_process_roots(thread);
}

// No pause can end between the two steps, since the thread is running (hazard 23).
void gc_thread_attach(GcThread *self) {
    mutator_attach(&self->mutator);
    self->epoch = gc_epochs.current;
    copy_barriers(self);
    closing_detain(&self->mutator);
}

// Its roots may be processed once more while it waits to leave, but that ends with a flush too.
void gc_thread_detach(GcThread *self) {
    stepping_release_own();
    snapshot_flush(self);
    allocation_retire_buffer(self);
    mutator_detach(&self->mutator);
    free(self->marking_bottom);
    self->marking_top = self->marking_bottom = NULL;
}

size_t gc_thread_unused_bytes(const GcThread *thread) {
    uintptr_t unused_bytes = thread->buffer_limit - thread->buffer_top;
    return unused_bytes < REGION_BYTES ? unused_bytes : 0;
}

// Another thread's figure is good to within one buffer.
uint64_t gc_thread_allocated_bytes(const GcThread *thread) {
    uint64_t allocated_bytes = word_load(&thread->allocated_bytes);
    return allocated_bytes - gc_thread_unused_bytes(thread);
}
