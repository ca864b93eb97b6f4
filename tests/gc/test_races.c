#include "gc/safeguards.h"
#include "tests/gc/host.h"
#include "tests/gc/scenarios.h"

#include <criterion/criterion.h>

enum { CYCLES = SANITIZES_THREADS ? 10 : 60 };

// Young and old cycles take turns, and run inside each other.
static void start_stressed(void) {
    host_start((GcConfig){.worker_count = 2, .verify = true, .stress = true, .runs_young_cycles = true});
}

TestSuite(races, .timeout = 120);

Test(races, graphs_match_their_shadows_under_stress, .init = start_stressed) { scenario_shadow_graph(CYCLES); }

Test(races, graphs_match_their_shadows_in_a_heap_so_small_that_threads_help_and_stall) {
    host_start((GcConfig){.max_bytes = 6 * MB, .worker_count = 3});
    scenario_shadow_graph(4 * CYCLES);
}

Test(races, so_they_do_with_young_cycles) {
    host_start((GcConfig){.max_bytes = 8 * MB, .worker_count = 3, .runs_young_cycles = true});
    scenario_shadow_graph(8 * CYCLES);
}

Test(races, hazards_6_and_42_no_increment_or_header_change_is_lost, .init = start_stressed) {
    scenario_shared_counters(CYCLES);
}

Test(races, hazard_12_nor_when_copies_fail, .init = start_stressed) {
    for (uint32_t period = 1; period <= 5; period++) {
        gc_fail_every_nth_copy(period);
        scenario_shared_counters(CYCLES / 5);
    }
}

Test(races, hazard_7_healing_never_undoes_a_store, .init = start_stressed) { scenario_rising_slot(CYCLES); }

Test(races, hazards_17_and_21_a_referent_that_is_got_is_whole, .init = start_stressed) { scenario_weak_churn(CYCLES); }

Test(races, hazard_23_threads_that_come_and_go_miss_no_phase, .init = start_stressed) { scenario_thread_churn(CYCLES); }
