#include "tests/gc/host.h"

#include <criterion/criterion.h>

TestSuite(handle_areas, .init = host_start_verified, .timeout = 60);

static HandleArea area;
static Slot *handle;

static void open_area(void) {
    handle_area_open(&area);
    handle = handle_area_add(&area, new_node(8));
}

// The area lives, with its handles, for as long as root 0 or the frame names it.
static void expect_alive_until_dropped(void) {
    handle_area_unroot(&area);
    collect();
    cr_assert(!handle_area_is_dead(&area));
    cr_assert_eq(value_of(gc_load(handle)), 8);
    set_root(0, NULL_REF);
    self->frame_area = NULL;
    collect();
    cr_assert(handle_area_is_dead(&area));
    cr_assert(!handle_area_try_keep_alive(&area));
    handle_area_close(&area);
    collect();
}

Test(handle_areas, an_instance_keeps_its_area) {
    open_area();
    set_root(0, gc_allocate(&self->gc, register_node_class(&area), NODE_BYTES));
    expect_alive_until_dropped();
}

Test(handle_areas, a_loader_keeps_its_area) {
    open_area();
    set_root(0, gc_allocate(&self->gc, classes.loader, LOADER_BYTES));
    *(HandleArea **)ref_data(root(0), AREA_OFFSET) = &area;
    expect_alive_until_dropped();
}

Test(handle_areas, a_mirror_keeps_its_area) {
    open_area();
    set_root(0, gc_allocate_mirror(&self->gc, classes.mirror, MIRROR_BYTES, 0, &area));
    expect_alive_until_dropped();
}

Test(handle_areas, a_frame_keeps_its_area) {
    open_area();
    self->frame_area = &area;
    expect_alive_until_dropped();
}

Test(handle_areas, one_that_stops_being_a_root_before_the_roots_are_marked_lives_through_that_cycle) {
    open_area();
    gc_run_until(HOLD_AFTER_INIT_MARK);
    handle_area_unroot(&area);
    gc_finish_cycle();
    cr_assert(!handle_area_is_dead(&area));
    cr_assert_eq(value_of(gc_load(handle)), 8);
}

Test(handle_areas, one_that_is_opened_in_any_phase_lives_through_that_cycle) {
    for (HoldPoint point = HOLD_AFTER_INIT_MARK; point < HOLD_BEFORE_FREEING; point++) {
        set_root(0, new_node(8));
        gc_run_until(point);
        area = (HandleArea){0};
        handle_area_open(&area);
        handle = handle_area_add(&area, root(0));
        set_root(0, NULL_REF);
        gc_run_until(point + 1);
        handle_area_unroot(&area);
        gc_finish_cycle();
        cr_assert(!handle_area_is_dead(&area));
        cr_assert_eq(value_of(gc_load(handle)), 8);
        collect();
        handle_area_close(&area);
    }
}

Test(handle_areas, hazard_17_one_reached_by_a_weak_route_during_marking_survives) {
    open_area();
    handle_area_unroot(&area);
    gc_run_until(HOLD_BEFORE_FINAL_MARK);
    cr_assert(handle_area_try_keep_alive(&area));
    self->frame_area = &area;
    gc_finish_cycle();
    cr_assert_eq(value_of(gc_load(handle)), 8);
}

Test(handle_areas, hazard_29_handles_added_after_the_claim_are_kept_and_healed) {
    open_area();
    push_nodes(0, 3000);
    gc_run_until(HOLD_BEFORE_FINAL_MARK);
    Slot *first = handle_area_add(&area, root(0));
    for (Ref node = root(0); !ref_is_null(node); node = get(node, LEFT)) handle = handle_area_add(&area, node);
    uintptr_t original = slot_read(handle);
    gc_finish_cycle();
    cr_assert_neq(slot_read(handle), original);
    cr_assert(ref_same(gc_load(first), root(0)));
}

static ClassId doomed_class;

static void reuse_the_class_id(void) {
    unloading_hook = NULL;
    shape_release(doomed_class);
    cr_assert_eq(shape_register((Shape){SHAPE_PLAIN, .size_bytes = 8}), doomed_class);
}

Test(handle_areas, hazard_33_dead_objects_are_not_read_once_their_class_id_is_reused) {
    doomed_class = shape_register((Shape){SHAPE_REF_ARRAY, .element_shift = 2});
    gc_allocate_array(&self->gc, doomed_class, 500000);
    for (int i = 0; i < 100; i++) {
        gc_allocate_array(&self->gc, doomed_class, 100);
        push_nodes(0, 1);
    }
    unloading_hook = reuse_the_class_id;
    collect();
    cr_assert_eq(list_length(root(0)), 100);
    cr_assert_lt(gc_usage().used_bytes, 64 * KB);
}
