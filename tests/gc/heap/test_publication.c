// What one thread has made, another finds whole. Only ThreadSanitizer can tell that the order was promised, not given.
#include "tests/gc/host.h"

#include "gc/heap/area_chunks.h"
#include "gc/heap/heap.h"
#include "gc/heap/workers.h"

#include <criterion/criterion.h>
#include <unistd.h>

static Slot *shared;

static void start(void) {
    host_start_verified();
    set_root(0, new_node(1));
    shared = strong_handle_new(root(0));
}

TestSuite(publication, .init = start, .timeout = 60);

static void store_new_node(void) {
    Ref node = new_node(2);
    put(gc_load(shared), RIGHT, node);
}

static void read_right(void) { CHECK(value_of(get(gc_load(shared), RIGHT)) == 2, "the node is not whole"); }

Test(publication, hazard_4_a_store_publishes_a_new_object) { publish_then_read(store_new_node, read_right); }

static void copy_through_left(void) { get(gc_load(shared), LEFT); }

Test(publication, hazard_6_forwarding_publishes_the_copy) {
    put_new_node(0, LEFT, 2);
    put(root(0), RIGHT, get(root(0), LEFT));
    gc_run_until(HOLD_BEFORE_EVACUATION);
    gc_load(shared);
    publish_then_read(copy_through_left, read_right);
}

static HandleArea area;

static void add_new_node(void) { handle_area_add(&area, new_node(2)); }

static void add_value(Slot *slot, void *sum) { *(uintptr_t *)sum += value_of(gc_load(slot)); }

static void read_area(void) {
    CHECK(!area_first_chunk(&area)->next, "the chunk is not whole"); // As a marker reads it: before the count.
    uintptr_t sum = 0;
    handle_area_each(&area, add_value, &sum);
    CHECK(sum == 2, "the handles name nodes worth %lu", sum);
}

Test(publication, hazard_29_an_area_publishes_its_chunk_and_its_object) {
    handle_area_open(&area);
    publish_then_read(add_new_node, read_area);
}

static void fill_released_handle(void) { CHECK(strong_handle_new(new_node(2)) == shared, "another handle is used"); }
static void read_shared(void) { CHECK(value_of(gc_load(shared)) == 2, "the node is not whole"); }

Test(publication, a_reused_handle_publishes_its_object) {
    strong_handle_release(shared);
    publish_then_read(fill_released_handle, read_shared);
}

static int32_t copied_count;

static void copy_new_node(void) {
    set_root(0, new_refs(copied_count));
    put_new_node(0, ARRAY_DATA_OFFSET, 2);
    gc_copy_slots(array_slot(gc_load(shared), 0), array_slot(root(0), 0), (size_t)copied_count);
}

static void read_element(void) {
    CHECK(value_of(get(gc_load(shared), ARRAY_DATA_OFFSET)) == 2, "the node is not whole");
}

Test(publication, hazard_9_a_copy_of_slots_publishes_their_objects) {
    for (copied_count = 1; copied_count <= 4; copied_count += 3) {
        gc_store(shared, new_refs(copied_count));
        publish_then_read(copy_new_node, read_element);
    }
}

static AtomicU32 taken_count;

static void wait_for_the_other(Region *region) {
    u32_add_acq_rel(&taken_count, 1);
    while (u32_load(&taken_count) < 2) usleep(100);
}

static void run_job_or_help(unsigned is_helper) {
    Region *regions[2] = {0};
    if (!is_helper) {
        region_job_add(&(RegionList){.items = regions, .count = 2}, wait_for_the_other);
        region_job_run();
        return;
    }
    while (region_job_progress() == 0) usleep(100);
    region_job_try_help();
}

Test(publication, a_job_is_whole_for_a_thread_that_helps) {
    host_run_threads(2, run_job_or_help);
    cr_assert_eq(u32_load(&taken_count), 2);
}

static const Region *untouched;

static void commit_ahead(void) {
    CHECK(heap_commit_next(REGION_BYTES).start == region_bottom(untouched), "not that one");
}
static void read_as_a_pause_does(void) {
    CHECK(untouched->state == REGION_FREE && !untouched->used_bytes, "it is in use");
}

Test(publication, committing_ahead_writes_nothing_that_a_pause_reads) {
    untouched = &gc_regions[heap_bounds().used_end];
    publish_then_read(commit_ahead, read_as_a_pause_does);
}
