#include "gc/heap/heap.h"
#include "tests/gc/host.h"

#include <criterion/criterion.h>
#include <stdio.h>

enum { REGION_COUNT = 64, NODES_PER_REGION = REGION_BYTES / NODE_BYTES, NODE_COUNT = REGION_COUNT * NODES_PER_REGION };

TestSuite(selection, .init = host_start_verified, .timeout = 60);

// Each region's worth of nodes has a larger share of survivors than the last. Returns how many there are.
static size_t fill_regions(uintptr_t *addresses) {
    set_root(0, new_refs(NODE_COUNT));
    size_t count = 0;
    for (size_t i = 0; i < NODE_COUNT; i++) {
        Ref node = new_node(i);
        if (i % REGION_COUNT > i / NODES_PER_REGION) continue;
        put(root(0), ARRAY_DATA_OFFSET + count * SLOT_BYTES, node);
        addresses[count++] = ref_address(node);
    }
    return count;
}

// The lab on policy reads the score: what a cycle frees, less half of what it copies.
Test(selection, a_cycle_frees_more_than_half_of_what_it_copies) {
    static uintptr_t addresses[NODE_COUNT];
    size_t count = fill_regions(addresses);
    int64_t used_bytes = (int64_t)heap_usage().used_bytes, copied_bytes = 0;
    collect();
    for (size_t i = 0; i < count; i++)
        if (ref_address(get(root(0), ARRAY_DATA_OFFSET + i * SLOT_BYTES)) != addresses[i]) copied_bytes += NODE_BYTES;
    int64_t freed_bytes = used_bytes - (int64_t)heap_usage().used_bytes;
    (void)fprintf(stderr, "Freed %ld KiB and copied %ld KiB. Score: %ld\n", freed_bytes >> 10, copied_bytes >> 10,
                  (freed_bytes - copied_bytes / 2) >> 10);
    cr_assert(copied_bytes > 0 && freed_bytes > copied_bytes / 2);
}
