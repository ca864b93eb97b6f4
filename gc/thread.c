// Lazy stack processing. A pause only advances the epoch; each thread then catches up by itself before it runs on, and
// the collector does it, by handshake, for those that are blocked (hazard 22).
#include "gc/thread.h"

#include "gc/forwarding.h"
#include "gc/handle_area.h"
#include "gc/holds.h"
#include "gc/host.h"
#include "gc/snapshot.h"
#include "gc/stalls.h"
#include "logging/recorder.h"
#include "support/host.h"

#include <stdlib.h>

typedef struct {
    RootVisitor visitor;
    GcThread *thread;
} MarkingVisitor;

static void mark_root(RootVisitor *self, Root *root) {
    snapshot_log_root(CONTAINER_OF(self, MarkingVisitor, visitor)->thread, root->raw_address);
}

static void mark_area(RootVisitor *self, HandleArea *area) {
    if (area) handle_area_try_keep_alive(area);
}

static void evacuate_root(RootVisitor *self, Root *root) {
    if (in_collection_set(root->raw_address)) root->raw_address = evacuate(root->raw_address);
}

static void ignore_area(RootVisitor *self, HandleArea *area) {}

void gc_thread_process_roots(GcThread *thread) {
    thread->barriers = byte_load(&gc_barriers);
    if (thread->epoch == gc_epochs.current) return;
    RECORDED_WORK("Processing a stack");
    thread->epoch = gc_epochs.current;
    allocation_retire_buffer(thread); // Its region belongs to the last epoch (hazard 3).
    thread->next_buffer_bytes /= 4;
    if (thread->barriers & BARRIER_MARKING) {
        MarkingVisitor marking = {{mark_root, mark_area}, thread};
        gc_host_visit_thread(thread, &marking.visitor);
        snapshot_flush(thread);
    } else {
        gc_host_visit_thread(thread, &(RootVisitor){evacuate_root, ignore_area});
    }
}

void support_host_resume(Mutator *self) { gc_thread_process_roots(CONTAINER_OF(self, GcThread, mutator)); }

// No pause can end between the two steps, since the thread is running (hazard 23).
void gc_thread_attach(GcThread *self) {
    mutator_attach(&self->mutator);
    self->epoch = gc_epochs.current;
    self->barriers = byte_load(&gc_barriers);
}

// Its roots may be processed once more while it waits to leave, but that ends with a flush too.
void gc_thread_detach(GcThread *self) {
    holds_release_own();
    snapshot_flush(self);
    allocation_retire_buffer(self);
    mutator_detach(&self->mutator);
    free(self->marking_bottom);
    self->marking_top = self->marking_bottom = NULL;
}

// Another thread's figure is good to within one buffer.
uint64_t gc_thread_allocated_bytes(const GcThread *thread) {
    uint64_t allocated_bytes = word_load(&thread->allocated_bytes);
    uintptr_t unused_bytes = thread->buffer_end - thread->buffer_top;
    return unused_bytes < REGION_BYTES ? allocated_bytes - unused_bytes : allocated_bytes;
}
