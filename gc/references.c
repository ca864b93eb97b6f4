#include "gc/references.h"

#include "gc/handles.h"
#include "gc/heap.h"
#include "gc/marks.h"
#include "gc/tracing.h"
#include "logging/log.h"
#include "support/clock.h"
#include "support/lock.h"

enum { SOFT_MS_PER_FREE_MB = 1000 }; // How long an unused soft referent is kept.

static int64_t soft_clock_ms;
static int64_t oldest_soft_use_ms; // A soft referent that was last used before this may be cleared.

static Lock discovery_lock = LOCK_INITIALIZER(RANK_LEAF);
static VECTOR(uint32_t) discovered;

static uintptr_t chain_head, chain_tail; // In to-space, from processing until publishing.

static Lock pending_lock = LOCK_INITIALIZER(RANK_GC_CONTROL);
static Condition pending_added;
static Slot *pending;

void references_initialize(void) { pending = strong_handle_new(NULL_REF); }

void references_begin_marking(bool clears_all_soft) {
    int64_t free_mb = (int64_t)(heap_available_bytes() / MB);
    oldest_soft_use_ms = clears_all_soft ? INT64_MAX : soft_clock_ms - free_mb * SOFT_MS_PER_FREE_MB;
}

int64_t references_advance_soft_clock(void) { return soft_clock_ms = clock_uptime_ns() / NS_PER_MS; }

static bool keeps_its_referent(uintptr_t reference, const Shape *shape) {
    if (shape->kind == SHAPE_SOFT_REFERENCE)
        return (int64_t)word_load((AtomicWord *)(reference + SOFT_TIMESTAMP_OFFSET)) >= oldest_soft_use_ms;
    // One that awaits its finalizer has a `next`.
    return shape->kind == SHAPE_FINAL_REFERENCE && slot_read(slot_at(reference, REFERENCE_NEXT_OFFSET));
}

bool references_try_discover(uintptr_t reference, const Shape *shape) {
    uintptr_t referent = slot_read(slot_at(reference, REFERENT_OFFSET));
    if (!referent || is_live(referent, STRENGTH_STRONG) || keeps_its_referent(reference, shape)) return false;
    LOCKED_SCOPE(&discovery_lock);
    VECTOR_PUSH(&discovered, address_compress(reference));
    return true;
}

// True if the Reference is to be queued.
static bool try_retire(uintptr_t reference) {
    ShapeKind kind = shape_of(reference)->kind;
    Slot *slot = slot_at(reference, REFERENT_OFFSET);
    uintptr_t referent = slot_read(slot);
    if (!referent || is_live(referent, kind == SHAPE_PHANTOM_REFERENCE ? STRENGTH_FINAL : STRENGTH_STRONG))
        return false;
    if (kind == SHAPE_FINAL_REFERENCE)
        slot_write(slot_at(reference, REFERENCE_NEXT_OFFSET), reference);
    else
        slot_write(slot, 0);
    return true;
}

void references_process(void) {
    size_t queued_count = 0;
    for (size_t i = 0; i < discovered.count; i++) {
        uintptr_t reference = address_expand(discovered.items[i]);
        if (in_collection_set(reference)) reference = evacuate(reference);
        if (!try_retire(reference)) continue;
        slot_write(slot_at(reference, REFERENCE_DISCOVERED_OFFSET), chain_head);
        chain_head = reference;
        if (!chain_tail) chain_tail = reference;
        queued_count++;
    }
    LOG_DEBUG(TAGS_GC_REF, "References: %zu discovered, %zu queued", discovered.count, queued_count);
    VECTOR_FREE(&discovered);
}

void references_publish(void) {
    if (!chain_head) return;
    LOCKED_SCOPE(&pending_lock);
    gc_store(slot_at(chain_tail, REFERENCE_DISCOVERED_OFFSET), gc_exchange(pending, ref_from_address(chain_head)));
    chain_head = chain_tail = 0;
    condition_broadcast(&pending_added);
}

Ref gc_take_pending_references(void) {
    LOCKED_SCOPE(&pending_lock);
    return gc_exchange(pending, NULL_REF);
}

bool gc_has_pending_references(void) { return slot_read(pending); }

void gc_wait_for_pending_references(void) {
    BLOCKED_SCOPE_IF_RUNNING();
    LOCKED_SCOPE(&pending_lock);
    while (!gc_has_pending_references()) condition_wait(&pending_added, &pending_lock);
}

// Logs nothing: whoever got the referent out of it has logged it already (hazard 19).
void gc_clear_referent(Ref reference) {
    Slot *slot = ref_slot(reference, REFERENT_OFFSET);
    bool is_phantom = shape_of(ref_address(reference))->kind == SHAPE_PHANTOM_REFERENCE;
    if (!ref_is_null(gc_load_weak(slot, is_phantom ? WEAK_PHANTOM_PEEK : WEAK_PEEK))) slot_write(slot, 0);
}
