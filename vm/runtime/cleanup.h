// The five tasks that run at every safepoint.
//
// Invariant: each has a fixed budget. What it leaves waits for the next safepoint, which it asks for.
#pragma once

void cleanup_run_tasks(void); // With the world stopped.
// Does what need not wait for a safepoint, beside the program. The caller is no mutator.
void cleanup_finish_concurrently(void);
