#include "tests/gc/host.h"

#include <criterion/criterion.h>

TestSuite(references, .init = host_start_verified, .timeout = 60);

// Leaves a Reference in root 1, which alone reaches a node of value 5.
static void make_reference(ClassId kind) {
    set_root(0, new_node(5));
    set_root(1, new_reference(kind, 0));
    set_root(0, NULL_REF);
}

static bool is_cleared(int reference_root) { return ref_is_null(referent_of(root(reference_root), WEAK_PHANTOM_PEEK)); }

Test(references, a_weak_reference_follows_a_live_referent_and_is_queued_once_it_dies) {
    set_root(0, new_node(5));
    set_root(1, new_reference(classes.weak, 0));
    collect();
    cr_assert(ref_same(referent_of(root(1), WEAK_KEEP_ALIVE), root(0)));
    cr_assert(!gc_has_pending_references());
    set_root(0, NULL_REF);
    gc_request(GC_CAUSE_EXPLICIT);
    gc_wait_for_pending_references();
    cr_assert(is_cleared(1));
    cr_assert(ref_same(gc_take_pending_references(), root(1)));
}

Test(references, a_live_referent_is_read_as_its_copy) {
    set_root(0, new_node(5));
    set_root(1, new_reference(classes.weak, 0));
    gc_run_until(HOLD_BEFORE_UPDATING);
    cr_assert(ref_same(referent_of(root(1), WEAK_PEEK), root(0)));
}

Test(references, a_soft_reference_is_kept_until_the_last_resort) {
    make_reference(classes.soft);
    collect();
    cr_assert(!is_cleared(1));
    gc_collect(GC_CAUSE_LAST_RESORT);
    cr_assert(is_cleared(1));
    cr_assert_eq(take_pending_count(), 1);
}

Test(references, a_soft_reference_that_was_last_used_long_ago_is_cleared) {
    make_reference(classes.soft);
    *(int64_t *)ref_data(root(1), SOFT_TIMESTAMP_OFFSET) = -1000000;
    collect();
    cr_assert(is_cleared(1));
}

Test(references, hazard_17_a_referent_got_during_marking_survives) {
    make_reference(classes.weak);
    gc_run_until(HOLD_BEFORE_FINAL_MARK);
    set_root(0, referent_of(root(1), WEAK_KEEP_ALIVE));
    gc_finish_cycle();
    cr_assert(ref_same(referent_of(root(1), WEAK_PEEK), root(0)));
    cr_assert_eq(value_of(root(0)), 5);
}

Test(references, hazard_18_a_dead_referent_reads_as_null_before_it_is_cleared) {
    make_reference(classes.weak);
    Slot *handle = weak_handle_new(referent_of(root(1), WEAK_KEEP_ALIVE));
    gc_run_until(HOLD_AFTER_FINAL_MARK);
    cr_assert(slot_read(ref_slot(root(1), REFERENT_OFFSET)) && !weak_handle_is_cleared(handle));
    cr_assert(ref_is_null(referent_of(root(1), WEAK_KEEP_ALIVE)));
    cr_assert(ref_is_null(gc_load_weak(handle, WEAK_PHANTOM_KEEP_ALIVE)));
    gc_finish_cycle();
    cr_assert(weak_handle_is_cleared(handle));
}

Test(references, hazard_19_peeking_keeps_nothing_alive_and_a_late_clear_loses_no_notice) {
    make_reference(classes.weak);
    gc_run_until(HOLD_AFTER_MARK_ROOTS);
    cr_assert(!is_cleared(1));
    gc_run_until(HOLD_AFTER_FINAL_MARK);
    gc_clear_referent(root(1));
    gc_finish_cycle();
    cr_assert_eq(take_pending_count(), 1);
    collect();
    cr_assert_eq(take_pending_count(), 0);
}

Test(references, hazard_19_clearing_during_marking_keeps_nothing_alive_and_queues_nothing) {
    make_reference(classes.weak);
    Slot *handle = weak_handle_new(referent_of(root(1), WEAK_KEEP_ALIVE));
    gc_run_until(HOLD_BEFORE_FINAL_MARK);
    gc_clear_referent(root(1));
    gc_finish_cycle();
    cr_assert(weak_handle_is_cleared(handle));
    cr_assert_eq(take_pending_count(), 0);
}

Test(references, hazard_20_what_awaits_a_finalizer_is_weakly_dead_but_phantom_alive) {
    set_root(0, new_node(5));
    put_new_node(0, LEFT, 6);
    set_root(1, new_reference(classes.final, 0));
    set_root(0, get(root(0), LEFT));
    set_root(2, new_reference(classes.weak, 0));
    set_root(3, new_reference(classes.phantom, 0));
    Slot *handle = weak_handle_new(root(0));
    set_root(0, NULL_REF);
    collect();
    cr_assert(is_cleared(2) && !is_cleared(3) && !weak_handle_is_cleared(handle));
    cr_assert_eq(take_pending_count(), 2);

    collect(); // The finalizer has yet to run.
    cr_assert_eq(take_pending_count(), 0);
    cr_assert_eq(value_of(get(referent_of(root(1), WEAK_KEEP_ALIVE), LEFT)), 6);

    put(root(1), REFERENT_OFFSET, NULL_REF);
    collect();
    cr_assert(is_cleared(3) && weak_handle_is_cleared(handle));
    cr_assert_eq(take_pending_count(), 1);
}

Test(references, hazard_20_a_strong_mark_after_a_final_one_scans_again_through_a_handles_area) {
    static HandleArea area;
    handle_area_open(&area);
    set_root(0, new_node(6));
    handle_area_add(&area, root(0));
    set_root(2, new_reference(classes.weak, 0));
    set_root(0, gc_allocate(&self->gc, register_node_class(&area), NODE_BYTES));
    handle_area_unroot(&area);
    set_root(1, new_reference(classes.final, 0));
    set_root(3, new_reference(classes.weak, 0));
    set_root(0, NULL_REF);
    gc_run_until(HOLD_BEFORE_FINAL_MARK);
    set_root(0, referent_of(root(3), WEAK_KEEP_ALIVE));
    gc_finish_cycle();
    cr_assert(!is_cleared(2));
    cr_assert_eq(take_pending_count(), 0);
}

// Each chain is more than a Final Mark may trace, and one is revived just before each handshake and each pause.
Test(references, marking_ends_though_a_thread_revives_objects_whenever_it_can) {
    enum { CHAIN_COUNT = 100, CHAIN_NODES = 2000 };
    set_root(0, new_refs(CHAIN_COUNT));
    for (size_t i = 0; i < CHAIN_COUNT; i++) {
        push_nodes(1, CHAIN_NODES);
        Ref reference = new_reference(classes.weak, 1);
        gc_store(array_slot(root(0), i), reference);
        set_root(1, NULL_REF);
    }
    gc_run_until(HOLD_BEFORE_FINAL_MARK);
    gc_release_towards(HOLD_AFTER_FINAL_MARK);
    size_t revived_count = 0;
    while (byte_load(&gc_barriers) & BARRIER_MARKING) {
        if (!u32_load(&self->gc.mutator.poll)) continue;
        cr_assert_lt(revived_count, 20, "marking waits for the thread to stop");
        referent_of(gc_load(array_slot(root(0), revived_count++)), WEAK_KEEP_ALIVE);
        safepoint();
    }
    gc_finish_cycle();
    cr_assert_eq(take_pending_count(), CHAIN_COUNT - revived_count);
}
