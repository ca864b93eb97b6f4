// Races between threads and a collector that never rests. They are plain functions, which end the process on a fault,
// so that soak.c can run them without Criterion. Each needs a started host, and runs for so many cycles.
#pragma once

void scenario_shadow_graph(unsigned cycles);
void scenario_shared_counters(unsigned cycles);
void scenario_rising_slot(unsigned cycles);
void scenario_weak_churn(unsigned cycles);
void scenario_thread_churn(unsigned cycles);
