// The verifier is on, so a lost object ends a test even where no assertion would see it.
#include "tests/gc/host.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <stdio.h>

TestSuite(marking, .init = host_start_verified, .timeout = 60);

Test(marking, keeps_what_is_reachable_and_frees_the_rest) {
    push_nodes(0, 1000);
    push_nodes(1, 100000);
    set_root(1, NULL_REF);
    cr_assert_gt(gc_usage().used_bytes, 3 * MB);
    collect();
    cr_assert_lt(gc_usage().used_bytes, 128 * KB);
    cr_assert_eq(list_length(root(0)), 1000);
    cr_assert_eq(value_of(root(0)), 1000);
}

static Ref take_by_store(Slot *slot) {
    Ref object = gc_load(slot);
    gc_store(slot, NULL_REF);
    return object;
}
static Ref take_by_exchange(Slot *slot) { return gc_exchange(slot, NULL_REF); }
static Ref take_by_cas(Slot *slot) { return gc_compare_and_exchange(slot, gc_load(slot), NULL_REF); }
static Ref take_by_copy(Slot *slot) {
    Ref object = gc_load(slot);
    gc_copy_slots(slot, ref_slot(root(0), RIGHT), 1);
    return object;
}

// The stack has been marked by then, and the node that holds the only reference has not been scanned.
static void move_to_the_stack_while_marking(Ref (*take)(Slot *slot)) {
    set_root(0, new_node(1));
    put_new_node(0, LEFT, 2);
    gc_run_until(HOLD_AFTER_MARK_ROOTS);
    set_root(1, take(ref_slot(root(0), LEFT)));
    gc_finish_cycle();
    cr_assert_eq(value_of(root(1)), 2);
}

Test(marking, hazard_1_every_kind_of_overwrite_logs_the_old_value) {
    move_to_the_stack_while_marking(take_by_store);
    move_to_the_stack_while_marking(take_by_exchange);
    move_to_the_stack_while_marking(take_by_cas);
    move_to_the_stack_while_marking(take_by_copy);
}

static Ref take_without_barrier(Slot *slot) {
    Ref object = gc_load(slot);
    slot_write(slot, 0);
    return object;
}

Test(marking, the_verifier_catches_an_overwrite_that_logs_nothing, .signal = SIGABRT) {
    cr_assert(freopen("/dev/null", "w", stderr));
    move_to_the_stack_while_marking(take_without_barrier);
}

Test(marking, what_lies_behind_a_logged_object_is_marked_too) {
    set_root(0, new_node(0));
    push_nodes(1, 3);
    put(root(0), LEFT, root(1));
    set_root(1, NULL_REF);
    gc_run_until(HOLD_AFTER_MARK_ROOTS);
    set_root(1, get(root(0), LEFT));
    put(root(0), LEFT, NULL_REF);
    gc_finish_cycle();
    cr_assert_eq(list_length(root(1)), 3);
}

Test(marking, hazard_1_releasing_a_strong_handle_logs_its_object) {
    Slot *handle = strong_handle_new(new_node(7));
    gc_run_until(HOLD_AFTER_MARK_ROOTS);
    set_root(0, gc_load(handle));
    strong_handle_release(handle);
    gc_finish_cycle();
    cr_assert_eq(value_of(root(0)), 7);
}

enum { LONG_LIST = 10000 }; // Several times the budget of Final Mark.
static Slot *weak_list, *strong_list;
static void revive_list(unsigned index) { gc_store(strong_list, gc_load_weak(weak_list, WEAK_PHANTOM_KEEP_ALIVE)); }

static void hold_with_a_long_list_unmarked(HoldPoint point) {
    push_nodes(0, LONG_LIST);
    weak_list = weak_handle_new(root(0));
    strong_list = strong_handle_new(NULL_REF);
    set_root(0, NULL_REF);
    gc_run_until(point);
}

Test(marking, hazard_2_final_mark_goes_back_to_marking_when_much_is_left) {
    hold_with_a_long_list_unmarked(HOLD_BEFORE_FINAL_MARK);
    revive_list(0);
    gc_finish_cycle();
    cr_assert_eq(list_length(gc_load(strong_list)), LONG_LIST);
    cr_assert_eq(gc_usage().pause_count, 3);
}

Test(marking, hazard_2_what_was_logged_while_marking_is_not_left_to_the_pause) {
    hold_with_a_long_list_unmarked(HOLD_AFTER_MARK_ROOTS);
    set_root(0, gc_load_weak(weak_list, WEAK_PHANTOM_KEEP_ALIVE));
    gc_finish_cycle();
    cr_assert_eq(list_length(root(0)), LONG_LIST);
    cr_assert_eq(gc_usage().pause_count, 2);
}

Test(marking, hazard_2_a_thread_that_ends_flushes_its_buffer) {
    hold_with_a_long_list_unmarked(HOLD_BEFORE_FINAL_MARK);
    host_run_threads(1, revive_list);
    gc_finish_cycle();
    cr_assert_eq(list_length(gc_load(strong_list)), LONG_LIST);
}

Test(marking, hazard_3_objects_made_in_any_phase_live_and_are_updated) {
    set_root(0, new_node(42));
    for (HoldPoint point = HOLD_AFTER_INIT_MARK; point <= HOLD_BEFORE_FREEING; point++) {
        gc_run_until(point);
        Ref array = new_refs(point % 2 ? 200001 : 3);
        gc_store(array_slot(array, (size_t)array_length(array) - 1), root(0));
        set_root(point, array);
    }
    gc_finish_cycle();
    for (int i = HOLD_AFTER_INIT_MARK; i <= HOLD_BEFORE_FREEING; i++)
        cr_assert(ref_same(gc_load(array_slot(root(i), (size_t)array_length(root(i)) - 1)), root(0)));
}

Test(marking, hazard_5_a_wide_array_and_a_long_list, .disabled = SANITIZES_THREADS) {
    enum { COUNT = 300000 };
    set_root(0, new_refs(COUNT));
    for (size_t i = 0; i < COUNT; i++) put_new_node(0, ARRAY_DATA_OFFSET + i * SLOT_BYTES, i);
    push_nodes(1, COUNT);
    collect();
    cr_assert_eq(list_length(root(1)), COUNT);
    size_t right_count = 0;
    for (size_t i = 0; i < COUNT; i++) right_count += value_of(gc_load(array_slot(root(0), i))) == i;
    cr_assert_eq(right_count, COUNT);
}

Test(marking, finds_fields_that_lie_far_into_an_object_and_the_statics_of_a_mirror) {
    static const SlotRun runs[] = {{8, 1}, {400, 2}};
    ClassId wide = shape_register((Shape){SHAPE_PLAIN, .run_count = 2, .size_bytes = 408, .runs = runs});
    set_root(0, gc_allocate(&self->gc, wide, 408));
    put_new_node(0, 404, 5);
    set_root(1, gc_allocate_mirror(&self->gc, classes.mirror, MIRROR_BYTES + 12, 3, NULL));
    put_new_node(1, MIRROR_BYTES + 8, 6);
    collect();
    cr_assert_eq(value_of(get(root(0), 404)), 5);
    cr_assert_eq(value_of(get(root(1), MIRROR_BYTES + 8)), 6);
    cr_assert_eq(object_size_bytes(root(1)), MIRROR_BYTES + 16);
}
