#include "tests/vm/compiler/graphs.h"
#include "vm/compiler/passes/passes.h"

#include <criterion/criterion.h>
#include <signal.h>

TestSuite(passes, .init = graph_set_up, .fini = graph_tear_down, .timeout = 10);

Test(passes, the_verifier_refuses_a_value_that_some_paths_do_not_compute, .signal = SIGABRT) {
    TestLoop loop = begin_loop(int_constant(0), parameter(KIND_INT));
    Node *inside = ADD_NODE(IR_NEGATE, KIND_INT, loop.counter);
    end_loop(&loop);
    finish_and_run(inside, remove_dead_code);
}

Test(passes, a_phi_that_a_loop_never_changes_is_its_first_value) {
    Node *start = parameter(KIND_INT);
    TestLoop loop = begin_loop(int_constant(0), start);
    end_loop(&loop);
    Node *phi = node_new(&graph, IR_PHI, KIND_INT, 2);
    phi->inputs[0] = start;
    phi->inputs[1] = phi;
    block_insert(loop.header, phi, loop.header->first);
    finish_and_run(phi, remove_redundant_phis);
    cr_assert_eq(returned(), start);
    cr_assert_eq(count_of(IR_PHI, NULL), 1, "the counter stays");
}

Test(passes, dead_code_goes_unless_an_effect_or_a_frame_state_needs_it) {
    Node *object = parameter(KIND_REFERENCE), *number = parameter(KIND_INT);
    ADD_NODE(IR_NEGATE, KIND_INT, load_field(object, 0, TYPE_INT));
    store_field(object, 1, ADD_NODE(IR_ADD, KIND_INT, number, number));
    Node *for_interpreter = ADD_NODE(IR_MULTIPLY, KIND_INT, number, number);
    with_local(guard_that(IS_LESS, number, int_constant(5)), for_interpreter);
    finish_and_run(NULL, remove_dead_code);
    cr_assert_eq(count_of(IR_LOAD, NULL) + count_of(IR_NEGATE, NULL), 0);
    cr_assert_eq(count_of(IR_ADD, NULL) + count_of(IR_MULTIPLY, NULL), 2);
}

Test(passes, a_load_leaves_its_loop_unless_the_loop_may_change_it) {
    Node *object = parameter(KIND_REFERENCE), *other = parameter(KIND_REFERENCE);
    TestLoop loop = begin_loop(int_constant(0), parameter(KIND_INT));
    Node *steady = load_field(object, 0, TYPE_INT), *changing = load_field(object, 1, TYPE_INT);
    store_field(other, 1, ADD_NODE(IR_ADD, KIND_INT, steady, changing));
    end_loop(&loop);
    finish_and_run(NULL, hoist_loop_invariants);
    cr_assert_eq(steady->block, loop.entry);
    cr_assert_eq(changing->block, loop.body);
}

static void check_load_behind_null_check(bool may_speculate) {
    task.may_speculate = may_speculate;
    Node *object = parameter(KIND_REFERENCE), *start = parameter(KIND_INT);
    TestLoop loop = begin_loop(start, parameter(KIND_INT));
    Node *check = guard_that(IS_NOT_EQUAL, object, node_new_number(&graph, KIND_REFERENCE, 0));
    Node *load = load_field(object, 0, TYPE_INT);
    end_loop(&loop);
    finish_and_run(NULL, hoist_loop_invariants);
    cr_assert_eq(check->block, may_speculate ? loop.entry : loop.body);
    cr_assert_eq(load->block, check->block);
    if (may_speculate) cr_assert_eq(check->state->values[0], start, "the interpreter would begin the loop");
}

Test(passes, a_load_follows_its_null_check_out_of_the_loop) { check_load_behind_null_check(true); }
Test(passes, a_load_never_gets_ahead_of_its_null_check) { check_load_behind_null_check(false); }

// array[counter + offset], up to the array's length or to another limit.
static TestLoop check_range(bool ends_at_length, int offset) {
    Node *array = parameter(KIND_REFERENCE), *limit = parameter(KIND_INT);
    Node *length = ADD_NODE(IR_LENGTH, KIND_INT, array);
    TestLoop loop = begin_loop(int_constant(0), ends_at_length ? length : limit);
    guard_that(IS_BELOW, offset ? ADD_NODE(IR_ADD, KIND_INT, loop.counter, int_constant(offset)) : loop.counter,
               length);
    end_loop(&loop);
    finish_and_run(NULL, remove_range_checks);
    return loop;
}

Test(passes, a_loop_over_a_whole_array_needs_no_range_check) {
    check_range(true, 0);
    cr_assert_eq(count_of(IR_GUARD, NULL), 0);
}

Test(passes, an_index_that_may_be_wrong_at_either_end_is_checked_twice_ahead_of_the_loop) {
    TestLoop loop = check_range(false, -1);
    cr_assert_eq(count_of(IR_GUARD, loop.entry), 2);
    cr_assert_eq(count_of(IR_GUARD, loop.body), 0);
}

Test(passes, without_speculation_a_doubtful_range_check_stays) {
    task.may_speculate = false;
    TestLoop loop = check_range(true, 1);
    cr_assert_eq(count_of(IR_GUARD, loop.entry), 0);
    cr_assert_eq(count_of(IR_GUARD, loop.body), 1);
}

Test(passes, an_object_that_never_escapes_lives_on_only_in_frame_states) {
    Node *number = parameter(KIND_INT), *object = new_object();
    store_field(object, 0, number);
    Node *guard = with_local(guard_that(IS_LESS, number, int_constant(5)), object);
    finish_and_run(load_field(object, 0, TYPE_INT), replace_scalars);
    cr_assert_eq(count_of(IR_NEW, NULL) + count_of(IR_STORE, NULL), 0);
    cr_assert_eq(returned(), number);
    cr_assert(guard->virtuals->allocation == object && guard->virtuals->values[0] == number);
}

Test(passes, a_field_that_a_loop_changes_becomes_a_phi) {
    Node *limit = parameter(KIND_INT), *object = new_object();
    TestLoop loop = begin_loop(int_constant(0), limit);
    store_field(object, 0, loop.counter);
    end_loop(&loop);
    finish_and_run(load_field(object, 0, TYPE_INT), replace_scalars);
    cr_assert_eq(returned()->operation, IR_PHI);
    cr_assert(is_number(returned()->inputs[0], 0) && returned()->inputs[1] == loop.counter);
}

Test(passes, an_object_that_is_stored_elsewhere_is_allocated) {
    Node *holder = parameter(KIND_REFERENCE);
    store_field(holder, 0, new_object());
    finish_and_run(NULL, replace_scalars);
    cr_assert_eq(count_of(IR_NEW, NULL), 1);
}
