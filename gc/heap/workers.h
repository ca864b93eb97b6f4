// The collector's parallel workers, and the jobs over regions that they share with threads that help.
//
// Invariant: only the thread that drives the cycle starts work, and it is worker 0. The others are made when first
// needed. gc/code_roots.h declares gc_run_on_workers().
#pragma once

#include "gc/code_roots.h"
#include "gc/heap/heap.h"

// How many work while the program runs, and how many while it waits for them.
unsigned workers_concurrent_count(void);
unsigned workers_parallel_count(void);
unsigned workers_processor_count(void);
void workers_set_active(unsigned count);

typedef void RegionAction(Region *region);
// Adds the action on each of these regions to the next job.
void region_job_add(const RegionList *regions, RegionAction *action);
// Does each part once, and ends with a rendezvous, after which no helper is still at work.
void region_job_run(void);
// For a running mutator: does one region of the job that is open. False if there is none.
bool region_job_try_help(void);
double region_job_progress(void); // From 0 to 1.
