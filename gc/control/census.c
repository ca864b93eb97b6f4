#include "gc/census.h"

#include "gc/control/control.h"
#include "gc/heap/heap.h"
#include "gc/heap/marks.h"
#include "gc/heap/tracing.h"

static AtomicPointer waiting; // A list.
static Census *due;           // Those that this collection takes.

void gc_take_census(Census *census) {
    do census->next = pointer_load(&waiting);
    while (!pointer_try_cas_acq_rel(&waiting, census->next, census));
    while (!byte_load_acquire(&census->is_done)) control_await(control_request(TRIGGER_CENSUS));
}

void censuses_begin(void) { due = pointer_exchange_acq_rel(&waiting, NULL); }

static void count_in(uintptr_t object, void *context) {
    if (!mark_is_set(object, STRENGTH_STRONG)) return; // A handle would revive what only a finalizer reaches.
    ClassId id = class_id_wherever(object);
    for (Census *census = due; census; census = census->next)
        if (census->wants(id))
            census->visit(ref_from_address(in_collection_set(object) ? evacuate(object) : object), census->context);
}

static bool has_marks(Region *region) { return region_is_traced(region, GENERATION_OLD); }

void censuses_take(void) {
    if (!due) return;
    RegionList regions = heap_select(GENERATION_OLD, has_marks);
    for (size_t i = 0; i < regions.count; i++) marks_each_object(regions.items[i], count_in, NULL);
    VECTOR_FREE(&regions);
    while (due) {
        Census *done = due;
        due = done->next;
        byte_store_release(&done->is_done, true); // Its thread may return, and free it.
    }
}
