// The collector's races, with one side overtaken at each of its atomic steps in turn. The verifier is on.
#include "tests/gc/host.h"

#include "gc/evacuate/updating.h"
#include "gc/heap/area_chunks.h"
#include "gc/heap/heap.h"
#include "gc/safeguards.h"
#include "support/mutator_protocol.h"
#include "tests/support/interleaving.h"

#include <criterion/criterion.h>
#include <unistd.h>

static void start(void) {
    host_start((GcConfig){
        .max_bytes = 8 * MB, .initial_bytes = 8 * MB, .worker_count = 1, .verify = true, .evacuates_all = true});
}

TestSuite(interleavings, .init = start, .timeout = 120);

static HoldPoint destination;

static bool collector_waits_for_me(void) {
    const Mutator *me = &self->gc.mutator;
    return u32_load(&me->state) == MUTATOR_RUNNING && u32_load_acquire(&me->poll) & (POLL_STOP | POLL_ASKED);
}

static void stand_still(void) {
    while (gc_held_at() != destination && !collector_waits_for_me()) usleep(50);
}

// The worst that can happen to a thread that is slow: the collector goes as far as it can without it.
static void collector_runs_on(void) {
    gc_release_towards(destination);
    stand_still();
}

static void end_order(void) {
    gc_await_hold();
    gc_finish_cycle();
}

// Root 0 holds a node whose two fields name one node of value 2.
static void make_pair(void) {
    set_root(0, new_node(1));
    put_new_node(0, LEFT, 2);
    put(root(0), RIGHT, get(root(0), LEFT));
}

static void load_left(void) { set_root(1, get(root(0), LEFT)); }

Test(interleavings, hazards_10_and_26_a_load_that_the_collector_overtakes_gets_the_copy) {
    destination = HOLD_BEFORE_FREEING;
    for (HoldPoint point = HOLD_BEFORE_EVACUATION; point <= HOLD_BEFORE_UPDATING; point++) {
        EACH_ORDER(order) {
            make_pair();
            gc_run_until(point);
            play(&order, load_left, collector_runs_on);
            cr_assert(ref_same(root(1), get(root(0), RIGHT)));
            end_order();
            cr_assert_eq(value_of(root(1)), 2);
        }
    }
}

static void store_left(void) { put(root(0), LEFT, root(0)); }

Test(interleavings, hazard_7_healing_by_a_load_undoes_no_store) {
    EACH_ORDER(order) {
        make_pair();
        gc_run_until(HOLD_BEFORE_EVACUATION);
        play(&order, load_left, store_left);
        cr_assert(ref_same(get(root(0), LEFT), root(0)));
        gc_finish_cycle();
    }
}

static void store_element(void) { gc_store(array_slot(root(2), 0), root(0)); }
static void update_the_array(void) { region_update_references(region_of(ref_address(root(2)))); }

// An array that is made during marking is updated without a walk of the bitmap, in a few steps.
Test(interleavings, hazard_7_updating_undoes_no_store) {
    EACH_ORDER(order) {
        make_pair();
        gc_run_until(HOLD_BEFORE_FINAL_MARK);
        set_root(2, new_refs(1));
        gc_store(array_slot(root(2), 0), get(root(0), LEFT));
        gc_run_until(HOLD_BEFORE_UPDATING);
        play(&order, update_the_array, store_element);
        cr_assert(ref_same(gc_load(array_slot(root(2), 0)), root(0)));
        gc_finish_cycle();
    }
}

static bool first_has_room, second_has_room;

static void load_and_count(size_t offset, bool has_room) {
    uint32_t period = u32_load(&gc_copy_failure_period);
    gc_fail_every_nth_copy(!has_room);
    Ref node = get(root(0), offset);
    word_add_acq_rel(counter_of(node), 1);
    u32_add_acq_rel(object_status(node), 1 << STATUS_HASH_SHIFT);
    gc_fail_every_nth_copy(period);
}

static void count_through_left(void) { load_and_count(LEFT, first_has_room); }
static void count_through_right(void) { load_and_count(RIGHT, second_has_room); }

Test(interleavings, hazards_6_12_and_42_two_loads_agree_on_one_copy_whichever_has_room) {
    for (int rooms = 0; rooms < 4; rooms++) {
        first_has_room = rooms & 1;
        second_has_room = rooms & 2;
        EACH_ORDER(order) {
            make_pair();
            gc_run_until(HOLD_BEFORE_EVACUATION);
            play(&order, count_through_left, count_through_right);
            cr_assert(ref_same(get(root(0), LEFT), get(root(0), RIGHT)));
            cr_assert_eq(word_load(counter_of(get(root(0), LEFT))), 2);
            cr_assert_eq(u32_load(object_status(get(root(0), LEFT))) >> STATUS_HASH_SHIFT, 2);
            gc_finish_cycle();
        }
    }
}

static void mark_one(void) { marks_try_set(GENERATION_OLD, ref_address(root(0)), STRENGTH_STRONG); }
static void mark_its_neighbour(void) {
    marks_try_set(GENERATION_OLD, ref_address(root(0)) + OBJECT_ALIGNMENT, STRENGTH_STRONG);
}

Test(interleavings, two_marks_in_one_word_are_both_kept) {
    set_root(0, new_bytes(2 * MB));
    gc_run_until(HOLD_BEFORE_FREEING);
    EACH_ORDER(order) {
        AtomicWord *word = mark_word(ref_address(root(0)), STRENGTH_STRONG);
        word_store(word, 0);
        play(&order, mark_one, mark_its_neighbour);
        cr_assert_eq(word_load(word), 3);
    }
}

static Slot *weak;
static Region *dead_region;

static void load_weakly(void) { set_root(1, gc_load_weak(weak, WEAK_PHANTOM_KEEP_ALIVE)); }

// The handshake for the stacks changes nothing that a weak load reads. So answering that one alone, in the middle of
// the load, is as if the load had begun just after it: in the moment before clearing, where there is no hold.
static void collector_clears_and_regions_are_reused(void) {
    collector_runs_on();
    cr_assert(poll_try_change(&self->gc.mutator, POLL_ASKED, POLL_ASKED, 0));
    handshake_run_action(&self->gc.mutator);
    event_advance(&mutators_progress);
    stand_still();
    while (dead_region->state == REGION_FREE) heap_try_carve(AGE_OLD, MAX_SMALL_OBJECT_BYTES, MAX_SMALL_OBJECT_BYTES);
}

Test(interleavings, hazard_21_a_weak_load_that_clearing_overtakes_gives_no_dead_object) {
    destination = HOLD_BEFORE_EVACUATION;
    EACH_ORDER(order) {
        weak = weak_handle_new(new_bytes(REGION_BYTES - KB)); // In a region of its own, which Cleanup frees.
        dead_region = region_of(slot_read(weak));
        gc_run_until(HOLD_AFTER_FINAL_MARK);
        play(&order, load_weakly, collector_clears_and_regions_are_reused);
        cr_assert(ref_is_null(root(1)));
        end_order();
    }
}

static void clear_weak_handles(void) { weak_handles_clear_and_heal(true); }

static void reuse_the_weak_handle(void) {
    weak_handle_release(weak);
    cr_assert_eq(weak_handle_new(root(0)), weak);
}

Test(interleavings, clearing_spares_a_weak_handle_that_has_been_reused) {
    set_root(0, new_node(1));
    EACH_ORDER(order) {
        weak = weak_handle_new(new_node(2));
        gc_run_until(HOLD_AFTER_FINAL_MARK);
        play(&order, clear_weak_handles, reuse_the_weak_handle);
        cr_assert(ref_same(gc_load_weak(weak, WEAK_PHANTOM_PEEK), root(0)));
        weak_handle_release(weak);
        gc_finish_cycle();
    }
}

static int32_t array_length_wanted;

static void make_array_and_publish_it(void) {
    Ref array = new_refs(array_length_wanted);
    gc_store(array_slot(array, (size_t)array_length_wanted - 1), get(root(0), LEFT));
    put(root(0), RIGHT, array);
}

// Both pauses come at each step. The regions are dirty, so whatever read the array too early would meet poison.
Test(interleavings, hazards_3_and_4_the_collector_never_meets_a_half_made_array) {
    static const HoldPoint points[] = {HOLD_BEFORE_FINAL_MARK, HOLD_BEFORE_FREEING};
    static const int32_t lengths[] = {3, REGION_BYTES / SLOT_BYTES, MAX_MEDIUM_OBJECT_BYTES / SLOT_BYTES};
    for (size_t i = 0; i < COUNT_OF(lengths) * COUNT_OF(points); i++) {
        array_length_wanted = lengths[i % COUNT_OF(lengths)];
        destination = points[i / COUNT_OF(lengths)];
        EACH_ORDER(order) {
            make_pair();
            gc_run_until(destination);
            play(&order, make_array_and_publish_it, collector_runs_on);
            end_order();
            Ref array = get(root(0), RIGHT);
            cr_assert_eq(array_length(array), array_length_wanted);
            cr_assert(ref_is_null(gc_load(array_slot(array, 0))));
            cr_assert(ref_same(gc_load(array_slot(array, (size_t)array_length_wanted - 1)), get(root(0), LEFT)));
        }
    }
}

static HandleArea area;

static void add_handle(void) { handle_area_add(&area, root(0)); }
static void expect_root(Slot *slot, void *context) { cr_assert(ref_same(gc_load(slot), root(0))); }
static void read_the_handles(void) { handle_area_each(&area, expect_root, NULL); }

Test(interleavings, hazard_29_a_handle_is_written_before_it_is_counted) {
    set_root(0, new_node(1));
    handle_area_open(&area);
    EACH_ORDER(order) play(&order, add_handle, read_the_handles);
}

static void block_and_return(void) { mutator_unblock(mutator_block(&self->gc.mutator)); }

static void expect_to_be_in_step(void) {
    uint8_t barriers = byte_load(&gc_barriers);
    cr_assert_eq(self->gc.barriers & barriers, barriers);
    cr_assert_eq(self->gc.epoch, gc_epochs.current);
}

Test(interleavings, hazards_22_and_25_a_thread_that_leaves_native_code_misses_no_pause) {
    destination = HOLD_AFTER_FINAL_MARK;
    EACH_ORDER(order) {
        make_pair();
        gc_run_until(HOLD_BEFORE_FINAL_MARK);
        play(&order, block_and_return, collector_runs_on);
        expect_to_be_in_step();
        cr_assert(!(self->gc.barriers & BARRIER_FORWARDING) || !in_collection_set(ref_address(root(0))));
        end_order();
    }
}

Test(interleavings, hazard_23_a_thread_that_attaches_misses_no_pause) {
    static const HoldPoint before_pauses[] = {HOLD_BEFORE_FREEING, HOLD_BEFORE_FINAL_MARK};
    static const HoldPoint after_pauses[] = {HOLD_AFTER_INIT_MARK, HOLD_AFTER_FINAL_MARK};
    for (size_t i = 0; i < COUNT_OF(before_pauses); i++) {
        destination = after_pauses[i];
        EACH_ORDER(order) {
            host_detach();
            gc_run_until(before_pauses[i]);
            play(&order, host_attach, collector_runs_on);
            expect_to_be_in_step();
            end_order();
        }
    }
}
