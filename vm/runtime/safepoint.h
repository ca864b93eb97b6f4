// Safepoints: stop the world, run the cleanup tasks, run one operation, and log what each cost.
#pragma once

#include <stdbool.h>

// Any thread may call it. `operation` may be NULL; it must not allocate in the Java heap or call Java.
void safepoint_run(const char *name, void (*operation)(void *context), void *context);
// The last one: the world stays stopped, so that no Java runs while the process is taken apart.
void safepoint_for_exit(void);
// Some cleanup task has work: a safepoint will run within a second even if nothing else needs one. Takes a leaf lock.
void safepoint_cleanup_wanted(void);
bool safepoint_start_periodic_thread(void); // False if the system refuses.
