#include "gc/heap/area_chunks.h"
#include "gc/heap/workers.h"
#include "gc/mark/closing.h"
#include "gc/mark/mark_pool.h"
#include "support/lock.h"
#include "support/vector.h"

enum { FIRST_CHUNK_SLOTS = 6, MAX_CHUNK_SLOTS = 1024, AREAS_PER_CLAIM = 64 };

static Lock lock = LOCK_INITIALIZER(RANK_HEAP); // Guards the two lists.
static HandleArea *root_areas, *other_areas;

static void link_locked(HandleArea *area, HandleArea **list) {
    area->next = *list;
    area->link = list;
    if (area->next) area->next->link = &area->next;
    *list = area;
}

static void unlink_locked(HandleArea *area) {
    *area->link = area->next;
    if (area->next) area->next->link = area->link;
}

static void keep_alive(HandleArea *area) {
    if (!area_try_claim(area, STRENGTH_STRONG) || !gc_epochs.is_marking[GENERATION_OLD]) return;
    AreaChunk *chunk = area_first_chunk(area);
    MarkTask task = task_for_handles(chunk, STRENGTH_STRONG);
    if (!chunk) return;
    mark_pool_add(GENERATION_OLD, &task, 1);
    closing_detain(current_mutator);
}

// It needs no claim in this cycle: what it will be given is in the snapshot or is new, and unrooting claims it.
void handle_area_open(HandleArea *area) {
    LOCKED_SCOPE(&lock);
    byte_store(&area->is_root, true);
    link_locked(area, &root_areas);
}

// Dropping a root is like overwriting a slot: the marker may not have got there yet.
void handle_area_unroot(HandleArea *area) {
    LOCKED_SCOPE(&lock);
    keep_alive(area);
    byte_store_release(&area->is_root, false);
    unlink_locked(area);
    link_locked(area, &other_areas);
}

void handle_area_close(HandleArea *area) {
    lock_acquire(&lock);
    unlink_locked(area);
    lock_release(&lock);
    for (AreaChunk *chunk = area_first_chunk(area), *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    pointer_store(&area->chunks, NULL);
}

// The object needs no marking: the caller has it, so it is in the snapshot or is new.
Slot *handle_area_add(HandleArea *area, Ref object) {
    ASSERT(!word_load(&area->claim) || !handle_area_is_dead(area), "area %p is dead, so nothing would keep its slots",
           (void *)area);
    AreaChunk *chunk = area_first_chunk(area);
    if (!chunk || u32_load(&chunk->count) == chunk->capacity) {
        uint32_t capacity = chunk ? MIN(4 * chunk->capacity, MAX_CHUNK_SLOTS) : FIRST_CHUNK_SLOTS;
        AreaChunk *added = memory_allocate(sizeof(AreaChunk) + (size_t)capacity * SLOT_BYTES);
        added->next = chunk;
        added->capacity = capacity;
        pointer_store_release(&area->chunks, chunk = added);
    }
    uint32_t index = u32_load(&chunk->count);
    slot_write(chunk_slot(chunk, index), ref_address(object));
    gc_after_store(chunk_slot(chunk, index), ref_address(object));
    u32_store_release(&chunk->count, index + 1);
    return chunk_slot(chunk, index);
}

void handle_area_each(HandleArea *area, void (*visit)(Slot *slot, void *context), void *context) {
    for (AreaChunk *chunk = area_first_chunk(area); chunk; chunk = chunk->next)
        each_slot_of_run(chunk_slot(chunk, 0), u32_load_acquire(&chunk->count), visit, context);
}

void handle_area_verify(HandleArea *area) {
    for (AreaChunk *chunk = area_first_chunk(area); chunk; chunk = chunk->next) {
        uint32_t count = u32_load(&chunk->count);
        CHECK(count == chunk->capacity || (count < chunk->capacity && chunk == area_first_chunk(area)),
              "a chunk of area %p has %u of %u slots, and only the newest may have room", (void *)area, count,
              chunk->capacity);
    }
    LOCKED_SCOPE(&lock);
    CHECK(area->link && *area->link == area, "area %p is on no list", (void *)area);
}

bool handle_area_is_dead(const HandleArea *area) {
    return !byte_load_acquire(&area->is_root) &&
           word_load(&area->claim) < area_claim_for(gc_epochs.marked, STRENGTH_FINAL);
}

bool handle_area_try_keep_alive(HandleArea *area) {
    if (handle_area_is_dead(area)) return false;
    keep_alive(area);
    return true;
}

void areas_each_root(void (*visit)(HandleArea *area, void *context), void *context) {
    LOCKED_SCOPE(&lock);
    for (HandleArea *area = root_areas; area; area = area->next) visit(area, context);
}

static void mark_root(HandleArea *area, void *context) { keep_alive(area); }
void areas_mark_roots(void) { areas_each_root(mark_root, NULL); }

typedef struct {
    VECTOR(HandleArea *) areas; // Live, so none is closed during this cycle.
    AtomicWord next_index;
    SlotVisitor *visit;
} AreaWalk;

static void walk_on_worker(unsigned worker_index, void *context) {
    AreaWalk *walk = context;
    for (size_t start; (start = word_add_acq_rel(&walk->next_index, AREAS_PER_CLAIM)) < walk->areas.count;)
        for (size_t i = start; i < MIN(start + AREAS_PER_CLAIM, walk->areas.count); i++)
            handle_area_each(walk->areas.items[i], walk->visit, NULL);
}

void areas_each_live_slot(SlotVisitor *visit) {
    AreaWalk walk = {.visit = visit};
    lock_acquire(&lock);
    for (HandleArea *area = root_areas; area; area = area->next) VECTOR_PUSH(&walk.areas, area);
    for (HandleArea *area = other_areas; area; area = area->next)
        if (!handle_area_is_dead(area)) VECTOR_PUSH(&walk.areas, area);
    lock_release(&lock);
    gc_run_on_workers(walk_on_worker, &walk);
    VECTOR_FREE(&walk.areas);
}
