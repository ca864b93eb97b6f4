#include "tests/codecache/host.h"

#include "codecache/host.h"
#include "gc/control/control.h"
#include "gc/handles.h"
#include "gc/safeguards.h"

#include <criterion/criterion.h>

TestSuite(unloading, .timeout = 120);

static void check_healing(bool direct_closure) {
    host_start(MB, direct_closure);
    for (int i = 0; i < 5; i++) set_root(i, new_box(100 + i));
    NMethod *nmethod = install_plain(5);
    uint32_t first_key = entry_key();
    for (int cycle = 0; cycle < 12; cycle++) {
        uintptr_t before = embedded_address(nmethod, 0);
        gc_run_until(HOLD_BEFORE_UNLOADING);
        cr_assert(is_armed(nmethod));
        gc_run_until(HOLD_BEFORE_EVACUATION);
        cr_assert_not(is_armed(nmethod));
        cr_assert_neq(embedded_address(nmethod, 0), before);
        for (int i = 0; i < 5; i++) cr_assert_eq(embedded_address(nmethod, i), ref_address(root(i)));
        gc_finish_cycle();
    }
    cr_assert_lt(entry_key(), first_key, "the key has wrapped");
    cr_assert_eq(u32_load(&counts.invalidated), 0);
}

Test(unloading, hazard_35_the_direct_closure_heals_in_every_cycle) { check_healing(true); }
Test(unloading, hazard_35_the_general_way_heals_in_every_cycle) { check_healing(false); }

static void check_dying(bool direct_closure) {
    host_start(MB, direct_closure);
    set_root(0, new_box(1));
    set_root(1, new_box(2));
    NMethod *survivor = install_plain(1);
    Method *method = install_plain(2)->details->method;
    set_root(1, NULL_REF);
    collect();
    cr_assert_null(pointer_load(&method->nmethod));
    cr_assert_eq(pointer_load(&method->entry), codecache_host_interpreter_entry());
    cr_assert_eq(u32_load(&counts.freed), 1);
    cr_assert_not(nmethod_is_invalid(survivor));
}

Test(unloading, the_direct_closure_frees_code_with_a_dead_oop) { check_dying(true); }
Test(unloading, the_general_way_frees_code_with_a_dead_oop) { check_dying(false); }

Test(unloading, hazard_34_the_entry_barrier_heals_the_living_and_refuses_the_dying) {
    host_start(MB, true);
    set_root(0, new_box(1));
    set_root(1, new_box(2));
    NMethod *living = install_plain(1), *dying = install_plain(2);
    set_root(1, NULL_REF);
    gc_run_until(HOLD_AFTER_FINAL_MARK);
    cr_assert_neq(embedded_address(living, 0), ref_address(root(0)));
    cr_assert(nmethod_heal(living));
    cr_assert_eq(embedded_address(living, 0), ref_address(root(0)));
    cr_assert_not(nmethod_heal(dying));
    cr_assert_null(pointer_load(&dying->details->method->nmethod));
    gc_finish_cycle();
    cr_assert_eq(u32_load(&counts.freed), 1);
}

Test(unloading, hazard_14_the_entry_barrier_goes_on_when_no_copy_has_room) {
    host_start(MB, true);
    set_root(0, new_box(1));
    NMethod *nmethod = install_plain(1);
    uintptr_t original = embedded_address(nmethod, 0);
    Slot *handle = strong_handle_new(root(0));
    set_root(0, NULL_REF);
    gc_run_until(HOLD_AFTER_FINAL_MARK);
    gc_fail_every_nth_copy(1);
    cr_assert(nmethod_heal(nmethod));
    gc_fail_every_nth_copy(0);
    gc_finish_cycle();
    cr_assert(embedded_address(nmethod, 0) == original && ref_address(gc_load(handle)) == original);
}

Test(unloading, hazard_36_code_installed_in_any_phase_is_good) {
    host_start(MB, true);
    set_root(0, new_box(7));
    for (HoldPoint point = HOLD_AFTER_INIT_MARK; point <= HOLD_BEFORE_FREEING; point++) {
        gc_run_until(point);
        NMethod *nmethod = install_plain(1);
        cr_assert_not(is_armed(nmethod));
        gc_finish_cycle();
        cr_assert_not(is_armed(nmethod));
        cr_assert_eq(embedded_address(nmethod, 0), ref_address(root(0)));
    }
}

Test(unloading, hazard_41_dying_code_stays_under_a_frame_with_its_live_oops_healed) {
    host_start(MB, true);
    set_root(0, new_box(1));
    set_root(1, new_box(2));
    NMethod *nmethod = self->frame = install_plain(2);
    set_root(1, NULL_REF);
    for (int cycle = 0; cycle < 3; cycle++) {
        collect();
        cr_assert_eq(u32_load(&counts.freed), 0);
        cr_assert(nmethod_is_invalid(nmethod));
        cr_assert_eq(embedded_address(nmethod, 0), ref_address(root(0)));
        cr_assert_eq(embedded_address(nmethod, 1), 0);
    }
    self->frame = NULL;
    collect();
    cr_assert_eq(u32_load(&counts.freed), 1);
}

Test(unloading, hazards_15_and_41_a_full_collection_too_leaves_dying_code_under_its_frame) {
    host_start(MB, true);
    set_root(0, new_box(1));
    self->frame = install_plain(1);
    set_root(0, NULL_REF);
    control_await(control_request(TRIGGER_FULL));
    cr_assert_eq(u32_load(&counts.freed), 0);
    cr_assert(nmethod_is_invalid(self->frame));
}

Test(unloading, hazard_41_code_entered_after_the_stacks_were_seen_outlives_the_purge) {
    host_start(MB, true);
    NMethod *nmethod = install_plain(0);
    gc_run_until(HOLD_BEFORE_UNLOADING);
    cr_assert(nmethod_heal(nmethod));
    self->frame = nmethod;
    nmethod_invalidate(nmethod, "test");
    gc_finish_cycle();
    cr_assert_eq(u32_load(&counts.freed), 0);
}

Test(unloading, hazard_41_a_hundred_thousand_nmethods_die_at_once, .disabled = SANITIZES_THREADS) {
    enum { COUNT = 100000 };
    host_start(256 * MB, true);
    set_root(0, new_box(1));
    size_t empty_bytes = code_cache_usage().used_bytes;
    for (int i = 0; i < COUNT; i++) install_plain(1);
    set_root(0, NULL_REF);
    collect();
    cr_assert_eq(u32_load(&counts.freed), COUNT);
    cr_assert_eq(code_cache_usage().used_bytes, empty_bytes);
}

static void mark_nmethods_at_a_safepoint(void) {
    world_stop();
    code_cache_mark_nmethods();
    world_resume();
}

Test(unloading, mark_nmethods_frees_invalid_code_without_a_cycle) {
    host_start(MB, true);
    NMethod *idle = install_plain(0), *running = self->frame = install_plain(0);
    mark_nmethods_at_a_safepoint();
    cr_assert_eq(u32_load(&counts.sweeps_wanted), 0);

    nmethod_invalidate(idle, "test");
    nmethod_invalidate(running, "test");
    cr_assert_eq(u32_load(&counts.cleanups_wanted), 1);
    host_sweep();
    cr_assert_eq(u32_load(&counts.freed), 0, "nothing goes in the sweep in which it could be entered");
    mark_nmethods_at_a_safepoint();
    cr_assert_eq(u32_load(&counts.sweeps_wanted), 1);
    host_sweep();
    cr_assert_eq(u32_load(&counts.freed), 1);

    self->frame = NULL;
    sweeper_note_frame_left();
    mark_nmethods_at_a_safepoint();
    host_sweep();
    cr_assert_eq(u32_load(&counts.freed), 2);
}

Test(unloading, a_sweep_frees_nothing_under_the_workers) {
    host_start(MB, true);
    nmethod_invalidate(install_plain(0), "test");
    gc_run_until(HOLD_BEFORE_UNLOADING);
    host_sweep();
    cr_assert_eq(u32_load(&counts.freed), 0);
    gc_finish_cycle();
    cr_assert_eq(u32_load(&counts.freed), 1);
}

Test(unloading, osr_code_leaves_only_its_own_loop) {
    host_start(MB, true);
    Method *method = new_method(NULL);
    NMethod *loops[3];
    for (int bci = 0; bci < 3; bci++) {
        Draft draft = draft_of(method);
        draft.osr_bci = bci;
        loops[bci] = install(&draft, 0);
    }
    nmethod_invalidate(loops[1], "test");
    cr_assert_eq(nmethod_find_osr(method, 0), loops[0]);
    cr_assert_null(nmethod_find_osr(method, 1));
    cr_assert_eq(nmethod_find_osr(method, 2), loops[2]);
    cr_assert_null(pointer_load(&method->nmethod));
}

// Enough of them for the workers to share. Every third embeds a second box, which dies.
enum { RACED_COUNT = 9000, RACER_COUNT = 3 };
static Method *raced[RACED_COUNT];
static AtomicU32 racer_count, wrong_count;

static void enter_each(unsigned racer) {
    if (u32_add_acq_rel(&racer_count, 1) == RACER_COUNT) {
        gc_finish_cycle();
        return;
    }
    for (size_t i = 0; i < RACED_COUNT; i++) {
        mutator_poll(&self->gc.mutator);
        NMethod *nmethod = pointer_load_acquire(&raced[i]->nmethod);
        bool enters = nmethod && nmethod_heal(nmethod);
        bool is_right = enters == (i % 3 != 0);
        if (enters) {
            uintptr_t address = embedded_address(nmethod, 0);
            Ref box = gc_load(nmethod_oop(nmethod, 0));
            is_right &= ref_address(box) == address && box_value(box) == i;
        }
        if (!is_right) u32_add_acq_rel(&wrong_count, 1);
    }
}

Test(unloading, hazard_37_threads_and_workers_reach_one_verdict) {
    host_start(64 * MB, true);
    set_root(2, new_list(RACED_COUNT));
    for (size_t i = 0; i < RACED_COUNT; i++) {
        set_root(0, new_box(i));
        set_root(1, new_box(0));
        gc_store(array_slot(root(2), i), root(0));
        raced[i] = install_plain(i % 3 ? 1 : 2)->details->method;
    }
    set_root(1, NULL_REF);
    gc_run_until(HOLD_BEFORE_UNLOADING);
    host_run_threads(RACER_COUNT + 1, enter_each);
    cr_assert_eq(u32_load(&wrong_count), 0);
    cr_assert_eq(u32_load(&counts.invalidated), RACED_COUNT / 3);
    cr_assert_eq(u32_load(&counts.freed), RACED_COUNT / 3);
}

Test(unloading, a_young_cycle_arms_and_heals_only_the_code_that_embeds_a_young_object) {
    host_start(MB, true);
    set_root(0, new_box(1));
    NMethod *settled = install_plain(1);
    collect();
    set_root(1, new_box(2));
    NMethod *fresh = install_plain(2);
    uintptr_t before = embedded_address(fresh, 1);
    gc_run_young_until(HOLD_BEFORE_UNLOADING);
    cr_assert(is_armed(fresh) && !is_armed(settled));
    gc_finish_cycle();
    cr_assert_not(is_armed(fresh));
    cr_assert_neq(embedded_address(fresh, 1), before);
    cr_assert_eq(embedded_address(fresh, 1), ref_address(root(1)));
}
