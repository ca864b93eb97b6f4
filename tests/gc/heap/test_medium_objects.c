#include "gc/control/control.h"
#include "gc/heap/heap.h"
#include "gc/safeguards.h"
#include "tests/gc/host.h"
#include "tests/support/threads.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static const size_t HEAP_BYTES = 64 * MB;

TestSuite(medium_objects, .timeout = 120);

// An array of references whose first element goes on with the list, and whose last is a node with its length.
static bool try_push_array(int list_root, size_t size_bytes) {
    int32_t length = (int32_t)(size_bytes / SLOT_BYTES);
    set_root(ROOT_COUNT - 1, new_node((uintptr_t)length));
    Ref array = ref_is_null(root(ROOT_COUNT - 1)) ? NULL_REF : new_refs(length);
    if (ref_is_null(array)) return false;
    gc_store(array_slot(array, 0), root(list_root));
    gc_store(array_slot(array, (size_t)length - 1), root(ROOT_COUNT - 1));
    set_root(list_root, array);
    return true;
}

static size_t checked_list_bytes(int list_root) {
    size_t size_bytes = 0;
    for (Ref array = root(list_root); !ref_is_null(array); array = gc_load(array_slot(array, 0))) {
        size_t length = (size_t)array_length(array);
        cr_assert_eq(value_of(gc_load(array_slot(array, length - 1))), length);
        size_bytes += length * SLOT_BYTES;
    }
    return size_bytes;
}

// The worst sizes are those just above a whole part, or a whole multiple, of a region.
Test(medium_objects, arrays_of_any_one_size_fill_four_fifths_of_the_heap, .disabled = SANITIZES_THREADS) {
    host_start((GcConfig){.max_bytes = HEAP_BYTES});
    for (size_t n = 1; n <= 2 * 10; n++) {
        size_t size_bytes = n % 2 ? REGION_BYTES / (n / 2 + 1) : REGION_BYTES * (n / 2);
        while (try_push_array(0, size_bytes)) continue;
        cr_assert_geq(checked_list_bytes(0), HEAP_BYTES * 4 / 5, "with arrays of %zu bytes", size_bytes);
        set_root(0, NULL_REF);
        collect();
    }
}

Test(medium_objects, a_cycle_wins_back_the_room_between_those_that_live) {
    host_start((GcConfig){.max_bytes = HEAP_BYTES, .initial_bytes = HEAP_BYTES, .verify = true});
    for (int i = 0; i < 80; i++) try_push_array(i % 2, 300000);
    set_root(1, NULL_REF);
    collect();
    cr_assert_lt(heap_occupied_bytes(), checked_list_bytes(0) * 5 / 4 + MB);
    cr_assert_eq(u32_load(&full_collection_count), 0);
}

Test(medium_objects, they_stay_whole_through_evacuation_pins_and_compaction, .disabled = SANITIZES_THREADS) {
    enum { LISTS = 6, PINNED = LISTS };
    host_start((GcConfig){.max_bytes = 32 * MB, .verify = true, .evacuates_all = true});
    size_t list_bytes[LISTS] = {0};
    unsigned seed = 1;
    for (int step = 0; step < 1500; step++) {
        int list = rand_r(&seed) % LISTS, choice = rand_r(&seed) % 100;
        size_t size_bytes = align_up(8 + (size_t)rand_r(&seed) % (2 * MB >> rand_r(&seed) % 7), SLOT_BYTES);
        if (choice < 80 && list_bytes[list] < 2 * MB) {
            cr_assert(try_push_array(list, size_bytes));
            list_bytes[list] += size_bytes;
        } else if (choice < 88) {
            set_root(list, NULL_REF);
            list_bytes[list] = 0;
        } else if (choice < 92) {
            if (!ref_is_null(root(PINNED))) gc_unpin(root(PINNED));
            set_root(PINNED, root(list));
            if (!ref_is_null(root(PINNED))) gc_pin(root(PINNED));
        } else if (choice < 96) {
            gc_fail_every_nth_copy(choice % 2 ? 3 : 0);
            gc_request(GC_CAUSE_EXPLICIT);
        } else {
            control_await(control_request(TRIGGER_FULL));
        }
        cr_assert_eq(checked_list_bytes(list), list_bytes[list]);
    }
}
