#include "codecache/space.h"

#include "support/check.h"
#include "support/memory.h"

void space_initialize(Space *space, uint8_t *start, size_t size_bytes, unsigned granule_shift) {
    size_t granule_count = size_bytes >> granule_shift;
    *space = (Space){.start = start, .granule_shift = granule_shift, .granule_count = granule_count};
    space->bits = NEW_ARRAY(uint64_t, granule_count / 64 + 1);
}

static size_t granules_for(const Space *space, size_t size_bytes) {
    return align_up(size_bytes, (size_t)1 << space->granule_shift) >> space->granule_shift;
}

// The first granule in [from, limit) that is in that state, or else `limit`.
static size_t find(const Space *space, size_t from, size_t limit, bool is_used) {
    for (; from < limit; from = align_down(from, 64) + 64) {
        uint64_t word = is_used ? space->bits[from / 64] : ~space->bits[from / 64];
        word >>= from % 64;
        if (word) return MIN(from + (size_t)__builtin_ctzl(word), limit);
    }
    return limit;
}

// Returns granule_count if there is none.
static size_t find_free_run(const Space *space, size_t from, size_t count) {
    for (;;) {
        size_t first = find(space, from, space->granule_count, false);
        if (count > space->granule_count - first) return space->granule_count;
        from = find(space, first, first + count, true);
        if (from == first + count) return first;
    }
}

static void set_run(Space *space, size_t first, size_t count, bool is_used) {
    for (size_t granule = first; granule < first + count; granule++) {
        uint64_t bit = (uint64_t)1 << granule % 64;
        ASSERT(!(space->bits[granule / 64] & bit) == is_used, "granule %zu is already in that state", granule);
        space->bits[granule / 64] ^= bit;
    }
}

uint8_t *space_try_allocate(Space *space, size_t size_bytes) {
    size_t count = granules_for(space, size_bytes);
    size_t first = find_free_run(space, space->next_granule, count);
    if (first == space->granule_count) first = find_free_run(space, 0, count);
    if (first == space->granule_count) return NULL;
    set_run(space, first, count, true);
    space->next_granule = first + count;
    space->used_bytes += count << space->granule_shift;
    return space->start + (first << space->granule_shift);
}

void space_free(Space *space, const uint8_t *block, size_t size_bytes) {
    size_t first = (size_t)(block - space->start) >> space->granule_shift;
    size_t count = granules_for(space, size_bytes);
    set_run(space, first, count, false);
    space->freed_bytes += count << space->granule_shift;
    space->next_granule = MIN(space->next_granule, first);
    space->used_bytes -= count << space->granule_shift;
}
