// What the code cache needs from later folders. Bound at link time; none of these may reach a safepoint.
#pragma once

#include "codecache/nmethod.h"

// Where compiled code calls a method that has no nmethod.
const void *codecache_host_interpreter_entry(void);
const void *codecache_host_idle_entry(void); // Calls nmethod_note_use(), and goes on to the method's entry.
// Called with the code cache's lock, just before the nmethod refuses entry. Its method is readable, but may be dead.
void codecache_host_invalidated(NMethod *nmethod, const char *reason);
// Called without a lock, just before the nmethod is freed: forget its assumptions.
void codecache_host_freeing(NMethod *nmethod);
void codecache_host_freed(void); // After each batch, without a lock.

// A safepoint's cleanup tasks have work. May be called with the code cache's lock.
void codecache_host_cleanup_wanted(void);
// Have some thread visit every stack, between sweeper_begin() and sweeper_finish(). Called without a lock.
void codecache_host_sweep_wanted(void);
