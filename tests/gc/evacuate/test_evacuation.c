#include "tests/gc/host.h"

#include <criterion/criterion.h>

#include "gc/safeguards.h"

TestSuite(evacuation, .init = host_start_verified, .timeout = 60);

// Root 0 holds a node whose LEFT is a node of value 2. Returns the address of that one.
static uintptr_t make_pair(void) {
    set_root(0, new_node(1));
    put_new_node(0, LEFT, 2);
    return ref_address(get(root(0), LEFT));
}

Test(evacuation, a_load_copies_the_object_and_heals_the_slot) {
    uintptr_t original = make_pair();
    gc_run_until(HOLD_AFTER_FINAL_MARK);
    Slot *slot = ref_slot(root(0), LEFT);
    cr_assert_eq(slot_read(slot), original);
    Ref copy = gc_load(slot);
    cr_assert_neq(ref_address(copy), original);
    cr_assert_eq(slot_read(slot), ref_address(copy));
    cr_assert_eq(value_of(copy), 2);
    gc_finish_cycle();
}

Test(evacuation, hazard_7_a_late_heal_leaves_a_newer_store_alone) {
    uintptr_t original = make_pair();
    gc_run_until(HOLD_AFTER_FINAL_MARK);
    put_new_node(0, LEFT, 3);
    gc_load_slow(ref_slot(root(0), LEFT), original);
    cr_assert_eq(value_of(get(root(0), LEFT)), 3);
    gc_finish_cycle();
}

Test(evacuation, hazard_8_a_cas_succeeds_on_a_slot_that_holds_the_old_copy) {
    uintptr_t original = make_pair();
    set_root(1, get(root(0), LEFT));
    put(root(0), RIGHT, root(1));
    gc_run_until(HOLD_AFTER_FINAL_MARK);
    cr_assert_eq(slot_read(ref_slot(root(0), LEFT)), original);
    cr_assert(ref_same(gc_compare_and_exchange(ref_slot(root(0), LEFT), root(1), NULL_REF), root(1)));
    cr_assert(ref_is_null(get(root(0), LEFT)));
    cr_assert(ref_same(gc_exchange(ref_slot(root(0), RIGHT), NULL_REF), root(1)));
    gc_finish_cycle();
}

Test(evacuation, hazard_9_clones_and_array_copies_made_in_any_phase_hold_no_stale_reference) {
    for (HoldPoint point = HOLD_AFTER_INIT_MARK; point <= HOLD_BEFORE_FREEING; point++) {
        make_pair();
        set_root(1, new_refs(1));
        put_new_node(1, ARRAY_DATA_OFFSET, 3);
        gc_run_until(point);
        set_root(2, new_node(0));
        gc_copy_object(root(2), root(0));
        set_root(3, new_refs(1));
        gc_copy_slots(array_slot(root(3), 0), array_slot(root(1), 0), 1);
        gc_finish_cycle();
        cr_assert_eq(value_of(get(root(2), LEFT)), 2);
        cr_assert_eq(value_of(get(root(3), ARRAY_DATA_OFFSET)), 3);
    }
}

Test(evacuation, hazard_10_a_copy_made_by_the_program_has_its_slots_updated) {
    make_pair();
    set_root(1, get(root(0), LEFT));
    put_new_node(1, LEFT, 3);
    set_root(1, NULL_REF);
    gc_run_until(HOLD_BEFORE_EVACUATION);
    set_root(1, get(root(0), LEFT));
    uintptr_t stale = slot_read(ref_slot(root(1), LEFT));
    gc_finish_cycle();
    cr_assert_neq(slot_read(ref_slot(root(1), LEFT)), stale);
    cr_assert_eq(value_of(get(root(1), LEFT)), 3);
}

Test(evacuation, hazards_12_13_and_26_an_object_that_stays_keeps_its_header_and_its_region) {
    enum { STATUS = 1234 << STATUS_HASH_SHIFT | STATUS_LOCKED };
    uintptr_t original = make_pair();
    u32_store(object_status(get(root(0), LEFT)), STATUS);
    gc_run_until(HOLD_BEFORE_EVACUATION);
    set_root(1, new_node(0));
    gc_fail_every_nth_copy(1);
    put(root(1), LEFT, get(root(0), LEFT));
    gc_fail_every_nth_copy(0);
    cr_assert_eq(u32_load(object_status(get(root(1), LEFT))), STATUS | STATUS_STAYS);
    gc_finish_cycle();
    cr_assert_eq(ref_address(get(root(1), LEFT)), original);
    cr_assert_eq(u32_load(object_status(get(root(1), LEFT))), STATUS);
    collect();
    cr_assert_neq(ref_address(get(root(1), LEFT)), original);
    cr_assert_eq(u32_load(object_status(get(root(1), LEFT))), STATUS);
}

Test(evacuation, hazard_14_stack_processing_goes_on_when_no_copy_has_room) {
    make_pair();
    uintptr_t original = ref_address(root(0));
    gc_fail_every_nth_copy(1);
    collect();
    cr_assert_eq(ref_address(root(0)), original);
    cr_assert_eq(value_of(get(root(0), LEFT)), 2);
}

Test(evacuation, hazard_22_a_stack_is_processed_once_in_each_epoch_and_not_in_the_pause) {
    make_pair();
    uintptr_t original = ref_address(root(0));
    gc_run_until(HOLD_BEFORE_FINAL_MARK);
    mutator_block(&self->gc.mutator);
    gc_run_until(HOLD_AFTER_FINAL_MARK);
    uint32_t visit_count = u32_load(&self->visit_count);
    cr_assert_arr_eq(&self->roots[0], &original, sizeof original);
    mutator_unblock(&self->gc.mutator);
    cr_assert_neq(ref_address(root(0)), original);
    gc_run_until(HOLD_BEFORE_EVACUATION);
    cr_assert_eq(u32_load(&self->visit_count), visit_count + 1);
    gc_finish_cycle();
}

Test(evacuation, hazard_45_an_object_pinned_after_the_set_is_chosen_does_not_move) {
    uintptr_t original = make_pair();
    gc_run_until(HOLD_BEFORE_FINAL_MARK);
    gc_pin(get(root(0), LEFT));
    gc_finish_cycle();
    collect();
    cr_assert_eq(ref_address(get(root(0), LEFT)), original);
    gc_unpin(get(root(0), LEFT));
    collect();
    cr_assert_neq(ref_address(get(root(0), LEFT)), original);
}

Test(evacuation, hazard_45_a_pinned_region_is_kept_though_nothing_in_it_is_marked) {
    Ref array = new_bytes(1 << 20);
    char *data = array_data(array);
    data[700000] = 9;
    gc_pin(array);
    collect();
    cr_assert_eq(data[700000], 9);
}

Test(evacuation, embedded_oops_are_weak_and_both_ways_of_healing_agree) {
    uintptr_t original = make_pair();
    code_root_store(code_slot(0), get(root(0), LEFT));
    code_root_store(code_slot(1), get(root(0), LEFT));
    code_root_store(code_slot(2), new_node(3));
    gc_run_until(HOLD_BEFORE_UNLOADING);
    cr_assert(!code_root_is_dead(code_slot(0)) && code_root_is_dead(code_slot(2)));
    code_root_healer_for_phase()(code_slot(0));
    cr_assert_neq(slot_read(code_slot(0)), original);
    gc_finish_cycle();
    cr_assert_eq(code_slots[1], code_slots[0]);
    cr_assert_eq(code_slots[2], 0);
}
