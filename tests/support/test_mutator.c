#include "support/host.h"
#include "support/mutator_protocol.h"
#include "tests/support/threads.h"

#include <criterion/criterion.h>
#include <pthread.h>
#include <sched.h>

enum { THREAD_COUNT = 4, ROUNDS = SANITIZES_THREADS ? 50 : 300 };

// `steps` and `inspections` are plain on purpose: the protocol alone keeps two threads from being at them together.
typedef struct {
    Mutator mutator;
    pthread_t thread;
    uint64_t steps, inspections;
    AtomicU32 is_stepping, resume_count;
} Walker;

static Walker walkers[THREAD_COUNT];
static AtomicU32 attached_count, should_stop, violation_count;

void support_host_resume(Mutator *self) { u32_add_acq_rel(&CONTAINER_OF(self, Walker, mutator)->resume_count, 1); }

static void inspect(Mutator *mutator, void *context) {
    Walker *walker = CONTAINER_OF(mutator, Walker, mutator);
    uint64_t steps = walker->steps;
    for (int i = 0; i < 100; i++)
        if (u32_load(&walker->is_stepping) || walker->steps != steps) u32_add_acq_rel(&violation_count, 1);
    walker->inspections++;
}

static void step(Walker *walker) {
    u32_store(&walker->is_stepping, true);
    walker->steps++;
    u32_store(&walker->is_stepping, false);
}

// Half of them poll, and half go in and out of native code as fast as they can.
static void *walk(void *argument) {
    Walker *walker = argument;
    mutator_attach(&walker->mutator);
    u32_add_acq_rel(&attached_count, 1);
    while (!u32_load(&should_stop)) {
        step(walker);
        if ((walker - walkers) % 2)
            mutator_poll(&walker->mutator);
        else
            mutator_unblock(mutator_block(&walker->mutator));
    }
    mutator_detach(&walker->mutator);
    return NULL;
}

static void start_walkers(void *(*run)(void *argument)) {
    for (size_t i = 0; i < THREAD_COUNT; i++) pthread_create(&walkers[i].thread, NULL, run, &walkers[i]);
    while (u32_load_acquire(&attached_count) < THREAD_COUNT) sched_yield();
}

static void expect_inspections(uint64_t count) {
    u32_store(&should_stop, true);
    for (size_t i = 0; i < THREAD_COUNT; i++) pthread_join(walkers[i].thread, NULL);
    for (size_t i = 0; i < THREAD_COUNT; i++) cr_assert_eq(walkers[i].inspections, count);
    cr_assert_eq(u32_load(&violation_count), 0);
}

TestSuite(mutator, .timeout = 120);

Test(mutator, hazard_25_no_thread_runs_while_the_world_is_stopped) {
    start_walkers(walk);
    for (int round = 0; round < ROUNDS; round++) {
        world_stop();
        mutators_each(inspect, NULL);
        world_resume();
        sched_yield();
    }
    expect_inspections(ROUNDS);
}

Test(mutator, a_handshake_runs_once_for_each_thread_and_has_it_to_itself) {
    start_walkers(walk);
    for (int round = 0; round < ROUNDS; round++) handshake_all(inspect, NULL);
    for (size_t i = 0; i < THREAD_COUNT; i++) cr_assert(handshake_one(&walkers[i].mutator, inspect, NULL));
    expect_inspections(ROUNDS + 1);
    cr_assert(!handshake_one(&walkers[0].mutator, inspect, NULL), "it has detached");
}

static void *walk_and_ask(void *argument) {
    static AtomicU32 finished_count;
    Walker *walker = argument;
    mutator_attach(&walker->mutator);
    u32_add_acq_rel(&attached_count, 1);
    while (u32_load(&attached_count) < THREAD_COUNT) mutator_poll(&walker->mutator);
    for (int round = 0; round < ROUNDS; round++) {
        step(walker);
        if (round % 2) world_stop();
        handshake_all(inspect, NULL);
        if (round % 2) world_resume();
    }
    u32_add_acq_rel(&finished_count, 1);
    while (u32_load(&finished_count) < THREAD_COUNT) mutator_poll(&walker->mutator);
    mutator_detach(&walker->mutator);
    return NULL;
}

Test(mutator, running_mutators_may_all_ask_at_once_and_with_the_world_stopped) {
    start_walkers(walk_and_ask);
    expect_inspections((uint64_t)THREAD_COUNT * ROUNDS);
}

static void *stop_world_twice_over(void *argument) {
    world_stop();
    world_stop();
    world_resume();
    *(bool *)argument = world_is_stopped_by_me();
    world_resume();
    return NULL;
}

Test(mutator, hazard_22_a_thread_that_slept_through_a_pause_tells_the_host_as_it_wakes) {
    Walker *walker = &walkers[0];
    mutator_attach(&walker->mutator);
    mutator_block(&walker->mutator);
    bool was_still_stopped = false;
    pthread_create(&walker->thread, NULL, stop_world_twice_over, &was_still_stopped);
    pthread_join(walker->thread, NULL);
    cr_assert(was_still_stopped);
    cr_assert_eq(u32_load(&walker->resume_count), 0);
    mutator_unblock(&walker->mutator);
    mutator_poll(&walker->mutator);
    cr_assert_eq(u32_load(&walker->resume_count), 1);
}

static AtomicU32 is_in_action, has_run_on;

// Until the thread has either gone to sleep in the protocol, or run on.
static void wake_it_and_watch(Mutator *mutator, void *context) {
    u32_store(&is_in_action, true);
    while (!u32_load(&mutators_released.sleeper_count) && !u32_load(&has_run_on)) sched_yield();
    u32_store(&violation_count, u32_load(&has_run_on));
}

static void *ask_for_action(void *action) {
    handshake_all(action, NULL);
    return NULL;
}

Test(mutator, a_thread_that_wakes_while_it_is_acted_for_waits) {
    Walker *walker = &walkers[0];
    mutator_attach(&walker->mutator);
    mutator_block(&walker->mutator);
    pthread_create(&walker->thread, NULL, ask_for_action, wake_it_and_watch);
    while (!u32_load(&is_in_action)) sched_yield();
    mutator_unblock(&walker->mutator);
    u32_store(&has_run_on, true);
    pthread_join(walker->thread, NULL);
    cr_assert_eq(u32_load(&violation_count), 0);
}

Test(mutator, a_thread_that_blocks_wakes_the_one_that_waits_for_it) {
    Walker *walker = &walkers[0];
    mutator_attach(&walker->mutator);
    pthread_create(&walker->thread, NULL, ask_for_action, inspect);
    while (!u32_load(&mutators_progress.sleeper_count)) sched_yield();
    mutator_block(&walker->mutator);
    pthread_join(walker->thread, NULL); // Or the test times out.
    cr_assert_eq(walker->inspections, 1);
}
