#include "gc/control/control.h"
#include "tests/gc/host.h"

#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

static const size_t HEAP_BYTES = 8 * MB;

static void start_small(void) { host_start((GcConfig){.max_bytes = HEAP_BYTES, .worker_count = 2, .verify = true}); }
static void collect_fully(void) { control_await(control_request(TRIGGER_FULL)); }

TestSuite(exhaustion, .init = start_small, .timeout = 120);

// Keeps one node in every `period`. Returns how many bytes it kept.
static size_t fill_heap(size_t period) {
    for (size_t count = 0;; count++) {
        Ref node = new_node(count);
        if (ref_is_null(node)) return count / period * NODE_BYTES;
        if (count % period) continue;
        put(node, LEFT, root(0));
        set_root(0, node);
    }
}

Test(exhaustion, hazard_16_allocation_fails_only_after_a_full_collection_and_then_the_program_goes_on,
     .disabled = SANITIZES_THREADS) {
    cr_assert_gt(fill_heap(1), HEAP_BYTES * 9 / 10);
    cr_assert_gt(u32_load(&full_collection_count), 0);
    cr_assert(!ref_is_null(new_node(0)), "a handler needs some room");
    set_root(0, NULL_REF);
    cr_assert(!ref_is_null(new_bytes(6 << 20)));
}

Test(exhaustion, a_heap_that_fills_slowly_with_small_objects_does_not_thrash, .disabled = SANITIZES_THREADS) {
    cr_assert_gt(fill_heap(8), HEAP_BYTES * 85 / 100);
    cr_assert_lt(u32_load(&full_collection_count), 40);
}

static void fill_softly(unsigned index) {
    enum { COUNT = 1000 };
    set_root(0, new_refs(COUNT));
    for (size_t i = 0; i < COUNT; i++) {
        set_root(1, new_bytes(10000));
        Ref reference = new_reference(classes.soft, 1);
        CHECK(!ref_is_null(root(1)) && !ref_is_null(reference), "out of memory with the heap full of soft referents");
        *(int64_t *)ref_data(reference, SOFT_TIMESTAMP_OFFSET) = INT64_MAX - 1;
        gc_store(array_slot(root(0), i), reference);
    }
}

Test(exhaustion, hazard_16_threads_that_fill_the_heap_softly_never_run_out) {
    host_run_threads(8, fill_softly);
    cr_assert_gt(take_pending_count(), 0);
}

Test(exhaustion, a_request_larger_than_the_heap_clears_soft_references_and_compacts_nothing) {
    set_root(0, new_node(1));
    set_root(0, new_reference(classes.soft, 0));
    *(int64_t *)ref_data(root(0), SOFT_TIMESTAMP_OFFSET) = INT64_MAX - 1;
    cr_assert(ref_is_null(new_refs(INT32_MAX)));
    cr_assert(ref_is_null(referent_of(root(0), WEAK_PEEK)));
    cr_assert_eq(u32_load(&full_collection_count), 0);
}

Test(exhaustion, large_arrays_slide_together_to_make_room_for_a_larger_one) {
    for (int i = 0; i < 12; i++) {
        set_root(i, new_bytes(500000));
        memset(array_data(root(i)), i, 500000);
    }
    for (int i = 0; i < 12; i += 2) set_root(i, NULL_REF);
    cr_assert(!ref_is_null(new_bytes(4 << 20)));
    for (int i = 1; i < 12; i += 2) cr_assert_eq(((char *)array_data(root(i)))[499999], i);
}

Test(exhaustion, hazard_15_compaction_keeps_headers_and_mends_every_kind_of_root) {
    static HandleArea area;
    enum { STATUS = 99 << STATUS_HASH_SHIFT | STATUS_LOCKED };
    push_nodes(1, 30000);
    push_nodes(0, 1000);
    set_root(1, NULL_REF);
    uintptr_t original = ref_address(root(0));
    u32_store(object_status(root(0)), STATUS);
    handle_area_open(&area);
    Slot *slots[] = {strong_handle_new(root(0)), weak_handle_new(root(0)), handle_area_add(&area, root(0)),
                     code_slot(0)};
    code_root_store(code_slot(0), root(0));
    collect_fully();
    cr_assert_lt(ref_address(root(0)), original);
    cr_assert_eq(u32_load(object_status(root(0))), STATUS);
    cr_assert_eq(list_length(root(0)), 1000);
    for (size_t i = 0; i < COUNT_OF(slots); i++) cr_assert_eq(slot_read(slots[i]), ref_address(root(0)));
}

Test(exhaustion, hazard_15_a_compaction_asked_for_in_any_phase_waits_for_the_cycle) {
    push_nodes(0, 1000);
    for (HoldPoint point = HOLD_AFTER_INIT_MARK; point <= HOLD_BEFORE_FREEING; point++) {
        gc_run_until(point);
        Ticket ticket = control_request(TRIGGER_FULL);
        gc_finish_cycle();
        control_await(ticket);
        cr_assert_eq(list_length(root(0)), 1000);
    }
    cr_assert_eq(u32_load(&full_collection_count), HOLD_BEFORE_FREEING);
}

Test(exhaustion, hazard_45_compaction_slides_around_pinned_regions) {
    new_bytes(300000);
    set_root(0, new_node(1));
    set_root(1, new_bytes(300000));
    gc_pin(root(0));
    gc_pin(root(1));
    uintptr_t small = ref_address(root(0));
    uintptr_t large = ref_address(root(1));
    set_root(2, new_refs(200000));
    push_nodes(3, 30000);
    put(root(0), LEFT, root(3));
    collect_fully();
    cr_assert(ref_address(root(0)) == small && ref_address(root(1)) == large);
    cr_assert_eq(list_length(root(0)), 30001);
    cr_assert_eq(array_length(root(2)), 200000);
}

TestSuite(sizing, .timeout = 60);

Test(sizing, impossible_sizes_are_refused_by_name) {
    cr_assert_str_eq(gc_initialize(&(GcConfig){.max_bytes = MB}), "Too small maximum heap");
    cr_assert(strstr(gc_initialize(&(GcConfig){.max_bytes = 64 * GB}), "31G"));
    cr_assert(strstr(gc_initialize(&(GcConfig){.max_bytes = 8 * MB, .initial_bytes = GB}), "Initial heap size"));
}

Test(sizing, cycles_start_unasked_and_idle_regions_go_back_to_the_system, .disabled = SANITIZES_THREADS) {
    host_start((GcConfig){.max_bytes = GB});
    push_nodes(0, 64 * MB / NODE_BYTES);
    cr_assert_gt(gc_usage().cycle_count, 0);
    cr_assert_geq(gc_usage().committed_bytes, 64 * MB);
    set_root(0, NULL_REF);
    collect();
    BLOCKED_SCOPE(&self->gc.mutator);
    while (gc_usage().committed_bytes > MB) usleep(50000); // Or until the test's timeout.
}

Test(sizing, a_program_that_keeps_little_gets_its_next_cycle_early_however_large_the_heap) {
    host_start((GcConfig){.max_bytes = GB});
    collect();
    for (int i = 0; i < 10; i++) new_bytes(MB);
    BLOCKED_SCOPE(&self->gc.mutator);
    for (int i = 0; i < 1000 && gc_usage().cycle_count < 2; i++) usleep(10000);
    cr_assert_geq(gc_usage().cycle_count, 2);
}

Test(sizing, a_thread_counts_the_bytes_that_it_allocates) {
    host_start((GcConfig){0});
    push_nodes(0, 1000);
    collect();
    new_bytes(100000);
    new_bytes(1000000);
    cr_assert_eq(gc_thread_allocated_bytes(&self->gc), 1000 * NODE_BYTES + 1100000 + 2 * ARRAY_DATA_OFFSET);
}
