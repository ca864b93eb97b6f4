// Young cycles, alone and beside old ones. The verifier is on, and checks the remembered sets at every boundary.
#include "tests/gc/host.h"

#include "gc/control/control.h"
#include "gc/cycle.h"
#include "gc/evacuate/selection.h"
#include "gc/heap/remembered.h"
#include "gc/safeguards.h"
#include "support/mutator_protocol.h"
#include "tests/support/interleaving.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static void start(void) {
    host_start((GcConfig){.initial_bytes = 60 * MB, .worker_count = 2, .verify = true, .runs_young_cycles = true});
}

TestSuite(generations, .init = start, .timeout = 120);

static void collect_young(void) { gc_collect(GC_CAUSE_EXPLICIT_YOUNG); }
static bool is_young(Ref object) { return region_traits_at(ref_address(object)) & REGION_YOUNG; }

static void make_old_node(int index) {
    set_root(index, new_node(1));
    collect();
    cr_assert_not(is_young(root(index)));
}

// Until it is old, which takes a few cycles.
static void expect_left_to_survive(uintptr_t value) {
    for (int cycle = 0; cycle <= MAX_YOUNG_AGE; cycle++) {
        collect_young();
        cr_assert_eq(value_of(get(root(0), LEFT)), value);
    }
    cr_assert_not(is_young(get(root(0), LEFT)));
    cr_assert_not(slot_set_has(&gc_remembered, ref_slot(root(0), LEFT)));
}

Test(generations, a_young_cycle_frees_young_garbage_and_leaves_old_garbage) {
    push_nodes(0, 100000);
    collect();
    set_root(0, NULL_REF);
    push_nodes(1, 200000);
    set_root(1, NULL_REF);
    collect_young();
    cr_assert_gt(gc_usage().used_bytes, 3 * MB);
    cr_assert_lt(gc_usage().used_bytes, 4 * MB);
    collect();
    cr_assert_lt(gc_usage().used_bytes, 128 * KB);
}

static void give_by_exchange(Slot *slot, Ref object) { gc_exchange(slot, object); }
static void give_by_cas(Slot *slot, Ref object) { gc_compare_and_exchange(slot, NULL_REF, object); }
static void give_by_copy(Slot *slot, Ref object) {
    put(object, RIGHT, object);
    gc_copy_slots(slot, ref_slot(object, RIGHT), 1);
}

static void give_young_to_old(void (*give)(Slot *slot, Ref object)) {
    make_old_node(0);
    Ref node = new_node(2);
    give(ref_slot(root(0), LEFT), node);
    expect_left_to_survive(2);
}

Test(generations, hazard_48_a_store_is_remembered) { give_young_to_old(gc_store); }
Test(generations, hazard_48_an_exchange_is_remembered) { give_young_to_old(give_by_exchange); }
Test(generations, hazard_48_a_cas_is_remembered) { give_young_to_old(give_by_cas); }
Test(generations, hazard_48_a_copy_of_slots_is_remembered) { give_young_to_old(give_by_copy); }

// A clone is old already if a cycle has passed between its allocation and the copying.
Test(generations, hazard_48_a_copy_of_an_object_is_remembered) {
    make_old_node(0);
    set_root(1, new_node(1));
    put_new_node(1, LEFT, 2);
    gc_copy_object(root(0), root(1));
    set_root(1, NULL_REF);
    expect_left_to_survive(2);
}

static void give_without_barrier(Slot *slot, Ref object) { slot_write(slot, ref_address(object)); }

Test(generations, the_verifier_catches_a_store_that_is_not_remembered, .signal = SIGABRT) {
    cr_assert(freopen("/dev/null", "w", stderr));
    give_young_to_old(give_without_barrier);
}

Test(generations, a_store_at_any_point_of_either_cycle_is_remembered) {
    for (Generation generation = 0; generation < GENERATION_COUNT; generation++) {
        for (HoldPoint point = HOLD_AFTER_INIT_MARK; point <= HOLD_BEFORE_FREEING; point++) {
            if (generation == GENERATION_YOUNG && (point == HOLD_BEFORE_RENDEZVOUS || point == HOLD_BEFORE_PURGE))
                continue;
            for (int holder_age = 0; holder_age < 3; holder_age++) {
                set_root(0, new_node(1));
                for (int age = 0; age < holder_age; age++) collect_young();
                gc_step_to(generation, point);
                put_new_node(0, LEFT, point);
                gc_finish_cycle();
                expect_left_to_survive(point);
            }
        }
    }
}

Test(generations, hazard_49_the_slots_of_a_promoted_copy_are_remembered) {
    set_root(0, new_node(1));
    collect_young();
    put_new_node(0, LEFT, 2);
    collect_young();
    cr_assert(!is_young(root(0)) && is_young(get(root(0), LEFT)));
    expect_left_to_survive(2);
}

enum { LARGE_LENGTH = 2 * MB / SLOT_BYTES };

// A large array is promoted where it stands, here by its second young cycle.
Test(generations, hazard_49_the_slots_of_a_region_that_is_promoted_in_place_are_remembered) {
    set_root(1, new_refs(LARGE_LENGTH));
    collect_young();
    cr_assert(is_young(root(1)));
    Ref node = new_node(2);
    gc_store(array_slot(root(1), LARGE_LENGTH - 1), node);
    collect_young();
    cr_assert_not(is_young(root(1)));
    collect_young();
    cr_assert_eq(value_of(gc_load(array_slot(root(1), LARGE_LENGTH - 1))), 2);
}

static bool collector_waits_for_me(void) { return u32_load_acquire(&self->gc.mutator.poll) & (POLL_STOP | POLL_ASKED); }

static void run_on_as_far_as_possible(void) {
    gc_release_towards(HOLD_BEFORE_FREEING);
    while (gc_held_at() != HOLD_BEFORE_FREEING && !collector_waits_for_me()) usleep(50);
}

static void store_root_2_in_array(void) { gc_store(array_slot(root(1), 0), root(2)); }

Test(generations, hazard_49_a_store_that_promotion_overtakes_is_remembered) {
    EACH_ORDER(order) {
        set_root(1, new_refs(LARGE_LENGTH));
        while (is_young(root(1))) {
            gc_run_young_until(HOLD_BEFORE_UNLOADING);
            set_root(2, new_node(2));
            play(&order, store_root_2_in_array, run_on_as_far_as_possible);
            gc_await_hold();
            set_root(2, NULL_REF);
            gc_finish_cycle();
        }
        collect_young();
        cr_assert_eq(value_of(gc_load(array_slot(root(1), 0))), 2);
    }
}

Test(generations, hazard_48_handles_that_are_given_young_objects_are_roots) {
    HandleArea area = {0};
    handle_area_open(&area);
    Slot *added = handle_area_add(&area, new_node(1)), *made = strong_handle_new(new_node(2));
    Slot *stored = strong_handle_new(NULL_REF);
    gc_store(stored, new_node(3));
    for (int cycle = 0; cycle <= MAX_YOUNG_AGE; cycle++) collect_young();
    cr_assert_eq(value_of(gc_load(added)), 1);
    cr_assert_eq(value_of(gc_load(made)), 2);
    cr_assert_eq(value_of(gc_load(stored)), 3);
}

Test(generations, a_young_cycle_clears_weak_slots_that_name_young_garbage_and_no_others) {
    make_old_node(0);
    set_root(1, new_node(2));
    set_root(2, new_node(3));
    Slot *handles[3];
    for (int i = 0; i < 3; i++) {
        handles[i] = weak_handle_new(root(i));
        set_root(3 + i, new_reference(classes.weak, i));
    }
    set_root(0, NULL_REF);
    set_root(1, NULL_REF);
    collect_young();
    for (int i = 0; i < 3; i++) {
        cr_assert_eq(weak_handle_is_cleared(handles[i]), i == 1);
        cr_assert_eq(ref_is_null(referent_of(root(3 + i), WEAK_PEEK)), i == 1);
    }
    cr_assert(ref_same(gc_load_weak(handles[2], WEAK_PHANTOM_PEEK), root(2)));
    cr_assert_eq(take_pending_count(), 1);
}

// The collector chains the cleared References, whose regions are candidates that only later cycles evacuate.
Test(generations, hazard_48_the_links_of_the_pending_list_are_remembered) {
    enum { COUNT = 12 * MB / REFERENCE_BYTES };
    set_root(0, new_node(1));
    set_root(1, new_refs(2 * COUNT));
    for (size_t i = 0; i < 2 * COUNT; i++) {
        Ref object = i % 2 ? new_node(i) : new_reference(classes.weak, 0);
        gc_store(array_slot(root(1), i), object);
    }
    collect();
    for (size_t i = 1; i < 2 * COUNT; i += 2) gc_store(array_slot(root(1), i), NULL_REF);
    set_root(0, NULL_REF);
    control_await(control_request(TRIGGER_OCCUPANCY));
    cr_assert_gt(candidates_garbage_bytes(), 0);
    while (candidates_garbage_bytes()) collect_young();
    cr_assert_eq(take_pending_count(), COUNT);
}

Test(generations, embedded_oops_are_roots_of_a_young_cycle_and_follow_their_objects) {
    code_root_store(code_slot(0), new_node(7));
    collect_young();
    cr_assert_eq(value_of(gc_load_weak(code_slot(0), WEAK_PHANTOM_PEEK)), 7);
}

Test(generations, hazard_50_young_cycles_run_while_an_old_marking_is_under_way) {
    push_nodes(0, 1000);
    gc_run_until(HOLD_AFTER_MARK_ROOTS);
    gc_run_young_until(HOLD_BEFORE_FREEING);
    cr_assert(gc_epochs.is_marking[GENERATION_OLD]);
    // Only a young object leads to the list's tail now, and old marking will not look at that.
    set_root(1, new_node(0));
    put(root(1), LEFT, gc_exchange(ref_slot(root(0), LEFT), NULL_REF));
    gc_finish_cycle();
    collect();
    cr_assert_eq(list_length(root(1)), 1000);
}

Test(generations, hazard_51_the_slots_of_a_dead_old_object_are_forgotten_before_classes_unload) {
    make_old_node(0);
    put_new_node(0, LEFT, 2);
    const Slot *slot = ref_slot(root(0), LEFT);
    cr_assert(slot_set_has(&gc_remembered, slot));
    set_root(0, NULL_REF);
    gc_run_until(HOLD_BEFORE_UNLOADING);
    cr_assert_not(slot_set_has(&gc_remembered, slot) || slot_set_has(&gc_remembered_before, slot));
    gc_finish_cycle();
}

// Every second node of the list is dropped, so each of its regions is half garbage.
static void make_sparse_old_list(size_t count) {
    push_nodes(0, 2 * count);
    collect();
    for (Ref node = root(0); !ref_is_null(node); node = get(node, LEFT)) put(node, LEFT, get(get(node, LEFT), LEFT));
}

Test(generations, young_cycles_evacuate_what_an_old_marking_has_listed) {
    enum { COUNT = 12 * MB / NODE_BYTES };
    make_sparse_old_list(COUNT);
    control_await(control_request(TRIGGER_OCCUPANCY));
    cr_assert_gt(candidates_garbage_bytes(), 4 * MB);
    // A slot that comes to name a candidate only after the marking.
    set_root(1, root(0));
    for (size_t i = 0; i < COUNT / 2; i++) set_root(1, get(root(1), LEFT));
    put(root(0), RIGHT, root(1));
    for (int cycle = 0; cycle < 8; cycle++) collect_young();
    cr_assert_eq(candidates_garbage_bytes(), 0);
    cr_assert_lt(gc_usage().used_bytes, 14 * MB);
    cr_assert_eq(list_length(root(0)), COUNT);
    cr_assert(ref_same(get(root(0), RIGHT), root(1)));
}

static AtomicPointer sleeper;
static AtomicByte may_wake;

static void sleep_or_collect(unsigned index) {
    if (index == 0) {
        set_root(0, new_node(5));
        {
            BLOCKED_SCOPE(&self->gc.mutator);
            pointer_store_release(&sleeper, self);
            while (!byte_load_acquire(&may_wake)) usleep(50);
        }
        CHECK(value_of(root(0)) == 5, "the sleeper's root is stale");
        return;
    }
    while (!pointer_load_acquire(&sleeper)) safepoint();
    const HostThread *other = pointer_load(&sleeper);
    for (int cycle = 0; cycle <= MAX_YOUNG_AGE; cycle++) collect_young();
    uint64_t epoch = other->gc.epoch;
    collect_young();
    CHECK(other->gc.epoch == epoch, "a young cycle has processed a stack that has no young root");
    collect();
    CHECK(other->gc.epoch > epoch, "an old cycle has skipped a stack");
    byte_store_release(&may_wake, true);
}

Test(generations, young_cycles_skip_a_sleeping_thread_once_its_roots_are_old) { host_run_threads(2, sleep_or_collect); }
