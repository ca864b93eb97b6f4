#include "gc/mark/references.h"

#include "gc/handles.h"
#include "gc/heap/heap.h"
#include "gc/heap/marks.h"
#include "gc/heap/tracing.h"
#include "logging/log.h"
#include "support/clock.h"
#include "support/lock.h"

static int64_t soft_clock_ms;
static int64_t oldest_soft_use_ms[GENERATION_COUNT]; // A soft referent that was last used before this may be cleared.

static Lock discovery_lock = LOCK_INITIALIZER(RANK_LEAF);
static VECTOR(uint32_t) discovered[GENERATION_COUNT];

static uintptr_t chain_head, chain_tail; // In to-space, from processing until publishing.

static Lock pending_lock = LOCK_INITIALIZER(RANK_GC_CONTROL);
static Condition pending_added;
static Slot *pending;

void references_initialize(void) { pending = strong_handle_new(NULL_REF); }

void references_begin_marking(Generation generation, bool clears_all_soft) {
    uint64_t kept_ms = heap_available_bytes() / MB * MIN(gc_config.soft_ms_per_free_mb, INT64_MAX / (64 * GB / MB));
    oldest_soft_use_ms[generation] = clears_all_soft ? INT64_MAX : soft_clock_ms - (int64_t)kept_ms;
}

// An old cycle always advances it, so that a referent which nobody has used since the last one is older than the clock.
int64_t references_advance_soft_clock(Generation generation) {
    int64_t now_ms = clock_uptime_ns() / NS_PER_MS;
    return soft_clock_ms = MAX(now_ms, soft_clock_ms + (generation == GENERATION_OLD));
}

static bool keeps_its_referent(Generation generation, uintptr_t reference, const Shape *shape) {
    if (shape->kind == SHAPE_SOFT_REFERENCE)
        return (int64_t)word_load((AtomicWord *)(reference + SOFT_TIMESTAMP_OFFSET)) >= oldest_soft_use_ms[generation];
    // One that awaits its finalizer has a `next`.
    return shape->kind == SHAPE_FINAL_REFERENCE && slot_read(slot_at(reference, REFERENCE_NEXT_OFFSET));
}

bool references_try_discover(Generation generation, uintptr_t reference, const Shape *shape) {
    uintptr_t referent = slot_read(slot_at(reference, REFERENT_OFFSET));
    if (!referent || is_live_for(generation, referent, STRENGTH_STRONG) ||
        keeps_its_referent(generation, reference, shape))
        return false;
    LOCKED_SCOPE(&discovery_lock);
    VECTOR_PUSH(&discovered[generation], address_compress(reference));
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

void references_process(Generation generation) {
    size_t queued_count = 0;
    for (size_t i = 0; i < discovered[generation].count; i++) {
        uintptr_t reference = address_expand(discovered[generation].items[i]);
        if (in_collection_set(reference)) reference = evacuate(reference);
        if (!try_retire(reference)) continue;
        Slot *link = slot_at(reference, REFERENCE_DISCOVERED_OFFSET);
        slot_write(link, chain_head);
        gc_after_store(link, chain_head);
        chain_head = reference;
        if (!chain_tail) chain_tail = reference;
        queued_count++;
    }
    LOG_DEBUG(TAGS_GC_REF, "References: %zu discovered, %zu queued", discovered[generation].count, queued_count);
    VECTOR_FREE(&discovered[generation]);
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
