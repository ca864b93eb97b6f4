// Runs every scenario for as long as is asked: gc-soak [CYCLES [WORKERS]].
#include "gc/safeguards.h"
#include "tests/gc/host.h"
#include "tests/gc/scenarios.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    unsigned cycles = argc > 1 ? (unsigned)strtoul(argv[1], NULL, 10) : 20;
    unsigned worker_count = argc > 2 ? (unsigned)strtoul(argv[2], NULL, 10) : 2;
    host_start((GcConfig){
        .max_bytes = 16 * MB, .worker_count = worker_count, .verify = true, .stress = true, .runs_young_cycles = true});
    static const uint32_t failure_periods[] = {0, 1, 7};
    for (size_t i = 0; i < COUNT_OF(failure_periods); i++) {
        gc_fail_every_nth_copy(failure_periods[i]);
        scenario_shadow_graph(cycles);
        scenario_shared_counters(cycles);
        scenario_rising_slot(cycles);
        scenario_weak_churn(cycles);
        scenario_thread_churn(cycles);
    }
    printf("%lu collections, %u of them full, and no fault\n", gc_usage().cycle_count,
           u32_load(&full_collection_count));
    world_stop(); // So that no cycle runs while the process ends.
    return 0;
}
