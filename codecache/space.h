// Hands out runs of equal granules from one range of addresses.
//
// Invariant: a bit is set for each granule in use, and nothing is kept in the range itself. So neighbours merge by
// themselves, and freeing costs the same in any order (hazard 41). The caller does any locking.
#pragma once

#include "support/base.h"

typedef struct {
    uint8_t *start;
    unsigned granule_shift;
    size_t granule_count;
    size_t next_granule; // Where the next search starts. Freeing moves it back, which keeps the low end full.
    size_t used_bytes;
    uint64_t freed_bytes; // Ever.
    uint64_t *bits;
} Space;

void space_initialize(Space *space, uint8_t *start, size_t size_bytes, unsigned granule_shift);
uint8_t *space_try_allocate(Space *space, size_t size_bytes);
void space_free(Space *space, const uint8_t *block, size_t size_bytes);
