#include "gc/handles.h"

#include "gc/heap/area_chunks.h"
#include "gc/heap/remembered.h"
#include "gc/host.h"
#include "support/lock.h"
#include "support/vector.h"

enum { HANDLES_PER_CLEARED_ONE = 8 };

// A released slot holds null until it is used again.
typedef struct {
    Lock lock;
    HandleArea area;
    VECTOR(Slot *) released;
    size_t taken_count;
} HandleStore;

static HandleStore strong = {.lock = LOCK_INITIALIZER(RANK_HANDLES)};
static HandleStore weak = {.lock = LOCK_INITIALIZER(RANK_HANDLES)};
static uint64_t cleared_count;

void handles_initialize(void) { handle_area_open(&strong.area); }

static void fill(HandleKind kind, Slot *handle, Ref object) {
    slot_write(handle, ref_address(object));
    if (region_traits_at(ref_address(object)) & REGION_YOUNG) remember_handle(kind, handle);
}

static Slot *store_take(HandleStore *store, Ref object) {
    LOCKED_SCOPE(&store->lock);
    store->taken_count++;
    Slot *handle = store->released.count ? VECTOR_POP(&store->released) : handle_area_add(&store->area, NULL_REF);
    fill(store == &weak ? HANDLE_WEAK : HANDLE_STRONG, handle, object);
    return handle;
}

static void store_release(HandleStore *store, Slot *handle) {
    slot_write(handle, 0);
    LOCKED_SCOPE(&store->lock);
    VECTOR_PUSH(&store->released, handle);
    store->taken_count--;
}

static size_t store_count(HandleStore *store) {
    LOCKED_SCOPE(&store->lock);
    return store->taken_count;
}

size_t strong_handle_count(void) { return store_count(&strong); }
size_t weak_handle_count(void) { return store_count(&weak); }
uint64_t weak_handles_ever_cleared(void) { return cleared_count; }

Slot *strong_handle_new(Ref object) { return store_take(&strong, object); }

void strong_handle_release(Slot *handle) {
    gc_store(handle, NULL_REF); // Logs the object, which the marker may not have reached (hazard 1).
    store_release(&strong, handle);
}

void strong_handles_each(SlotVisitor *visit, void *context) { handle_area_each(&strong.area, visit, context); }

Slot *weak_handle_new(Ref object) { return store_take(&weak, object); }
void weak_handle_refill(Slot *handle, Ref object) { fill(HANDLE_WEAK, handle, object); }
void weak_handle_release(Slot *handle) { store_release(&weak, handle); }
bool weak_handle_is_cleared(Slot *handle) { return !slot_read(handle); }

void weak_handles_each(SlotVisitor *visit, void *context) { handle_area_each(&weak.area, visit, context); }

// By CAS, since the handle may be released and taken again meanwhile.
static void clear_or_heal(Slot *handle, void *context) {
    uintptr_t object = slot_read(handle);
    if (object && !is_live(object, STRENGTH_FINAL)) {
        slot_cas(handle, object, 0);
        cleared_count++;
    } else {
        evacuate_and_heal(handle, object);
    }
}

// The host's cleaning reads its whole tables, so young cycles wait until enough has died to pay for that.
void weak_handles_clear_and_heal(bool includes_old) {
    static uint64_t cleared_at_cleaning;
    if (includes_old)
        weak_handles_each(clear_or_heal, NULL);
    else
        remembered_handles_each(HANDLE_WEAK, clear_or_heal, NULL);
    if (!includes_old && cleared_count - cleared_at_cleaning <= weak_handle_count() / HANDLES_PER_CLEARED_ONE) return;
    cleared_at_cleaning = cleared_count;
    gc_host_clean_weak_tables();
}
