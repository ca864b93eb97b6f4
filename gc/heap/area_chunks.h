// The inside of a handles area, for the rest of the collector.
//
// Invariant: chunks are linked newest first, and only the newest has room. An area's claim only ever rises.
#pragma once

#include "gc/handle_area.h"
#include "gc/heap/marks.h"
#include "gc/heap/tracing.h"

typedef struct AreaChunk {
    struct AreaChunk *next;
    AtomicU32 count; // Released after the slot is written (hazard 29).
    uint32_t capacity;
    uint32_t slots[];
} AreaChunk;

static inline AreaChunk *area_first_chunk(HandleArea *area) { return pointer_load_acquire(&area->chunks); }
static inline Slot *chunk_slot(AreaChunk *chunk, size_t index) { return (Slot *)&chunk->slots[index]; }
static inline uintptr_t area_claim_for(uint64_t epoch, Strength strength) { return epoch << 1 | strength; }

// True for the one caller that must now scan the area. A strong claim on top of a final one counts again (hazard 20).
static inline bool area_try_claim(HandleArea *area, Strength strength) {
    uintptr_t claim = area_claim_for(gc_epochs.marking[GENERATION_OLD], strength);
    for (uintptr_t seen = word_load(&area->claim); UNLIKELY(seen < claim); seen = word_load(&area->claim))
        if (word_try_cas_acq_rel(&area->claim, seen, claim)) return true;
    return false;
}

// These are for the thread that drives the cycle.
void areas_mark_roots(void);
void areas_each_root(void (*visit)(HandleArea *area, void *context), void *context); // Under the list's lock.
// After marking: visits the slots of every live area, on all workers.
void areas_each_live_slot(SlotVisitor *visit);

// From handles.c. Strong handles are the slots of a root area; weak ones, of an area that is on no list.
void handles_initialize(void);
void weak_handles_each(SlotVisitor *visit, void *context);
void weak_handles_clear_and_heal(bool includes_old);
