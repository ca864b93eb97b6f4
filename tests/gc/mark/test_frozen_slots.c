// Hazard 36: a constant of compiled code is overwritten where it was loaded from.
#include "gc/frozen_slots.h"
#include "gc/mark/marking.h"
#include "tests/gc/host.h"

#include <criterion/criterion.h>

TestSuite(frozen_slots, .init = host_start_verified, .timeout = 60);

// Freezes the left slot of a new node in root 0, and overwrites it. Returns a weak handle of the old value, which
// refers to its holder.
static Slot *freeze_and_overwrite(void) {
    set_root(0, new_node(1));
    put_new_node(0, LEFT, 2);
    Ref value = get(root(0), LEFT);
    put(value, LEFT, root(0));
    gc_freeze_slot(root(0), 7, LEFT, value);
    put(root(0), LEFT, NULL_REF);
    return weak_handle_new(value);
}

Test(frozen_slots, an_old_value_lives_exactly_as_long_as_its_holder) {
    size_t handles_before = weak_handle_count();
    Slot *old_value = freeze_and_overwrite();
    for (int cycle = 0; cycle < 3; cycle++) collect();
    cr_assert(!weak_handle_is_cleared(old_value));
    cr_assert_eq(value_of(gc_load_weak(old_value, WEAK_PHANTOM_PEEK)), 2);
    set_root(0, NULL_REF);
    collect();
    cr_assert(weak_handle_is_cleared(old_value));
    collect();
    cr_assert_eq(weak_handle_count(), handles_before + 1);
}

Test(frozen_slots, so_it_does_if_the_holder_is_found_only_in_the_pause) {
    Slot *old_value = freeze_and_overwrite(), *holder = weak_handle_new(root(0));
    set_root(0, NULL_REF);
    gc_run_until(HOLD_BEFORE_FINAL_MARK);
    set_root(0, gc_load_weak(holder, WEAK_PHANTOM_KEEP_ALIVE));
    gc_run_until(HOLD_BEFORE_FREEING);
    cr_assert(!weak_handle_is_cleared(old_value));
}

Test(frozen_slots, so_it_does_if_it_is_stored_back_behind_a_thread_that_helps_to_mark) {
    Slot *old_value = freeze_and_overwrite();
    gc_step_to(GENERATION_OLD, HOLD_AFTER_INIT_MARK);
    while (marking_try_slice(GENERATION_OLD, SIZE_MAX)) continue;
    put(root(0), LEFT, gc_load_weak(old_value, WEAK_PHANTOM_PEEK)); // As code loads it: with no barrier.
    gc_finish_cycle();
    cr_assert(!weak_handle_is_cleared(old_value));
}

Test(frozen_slots, an_old_value_does_not_keep_its_holder_from_being_finalized) {
    Slot *old_value = freeze_and_overwrite();
    set_root(1, new_reference(classes.final, 0));
    set_root(0, NULL_REF);
    collect();
    cr_assert_eq(take_pending_count(), 1);
    cr_assert(!weak_handle_is_cleared(old_value));
}

Test(frozen_slots, an_old_value_follows_its_holder_from_a_final_mark_to_a_strong_one) {
    Slot *old_value = freeze_and_overwrite(), *holder = weak_handle_new(root(0));
    set_root(1, new_reference(classes.final, 0));
    set_root(0, NULL_REF);
    gc_step_to(GENERATION_OLD, HOLD_BEFORE_FINAL_MARK);
    set_root(0, gc_load_weak(holder, WEAK_PHANTOM_KEEP_ALIVE));
    gc_run_until(HOLD_AFTER_FINAL_MARK);
    cr_assert(!ref_is_null(gc_load_weak(old_value, WEAK_PEEK)));
}

Test(frozen_slots, freezing_again_costs_nothing) {
    Slot *old_value = freeze_and_overwrite();
    collect();
    size_t handles_before = weak_handle_count();
    gc_freeze_slot(root(0), 7, LEFT, gc_load_weak(old_value, WEAK_PHANTOM_KEEP_ALIVE));
    cr_assert_eq(weak_handle_count(), handles_before);
}

Test(frozen_slots, only_an_overwritten_value_is_thawed_and_then_it_can_die) {
    Slot *old_value = freeze_and_overwrite();
    FrozenId overwritten = gc_freeze_slot(root(0), 7, LEFT, gc_load_weak(old_value, WEAK_PHANTOM_KEEP_ALIVE));
    put_new_node(0, LEFT, 3);
    cr_assert_neq(gc_freeze_slot(root(0), 7, LEFT, get(root(0), LEFT)), overwritten);
    FrozenIds thawed = gc_thaw_overwritten_slots();
    cr_assert(thawed.count == 1 && thawed.items[0] == overwritten);
    VECTOR_FREE(&thawed);
    collect();
    cr_assert(weak_handle_is_cleared(old_value));
}
