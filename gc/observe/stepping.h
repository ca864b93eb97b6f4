// Forcing the collector's races, by holding it at a named point of its cycle.
//
// Invariant: a held collector holds no lock and no thread, so the program may do anything but wait for a cycle. The
// hold ends if the thread that asked for it does so, or detaches.
#pragma once

#include "gc/gc.h"
#include "gc/probes.h"

// Lets a held collector go on, asks for a cycle if none will pass the point, and returns when it is held there. A cycle
// with an empty collection set passes every point too. Reaches safepoints.
void gc_run_until(HoldPoint point);
// The same for a young cycle. An old one that is held before its marking yields to it.
void gc_run_young_until(HoldPoint point);
// Either, but unless such a cycle is under way, in one whose Init Mark comes after the call. For a running mutator.
void gc_step_to(Generation generation, HoldPoint point);
// The two halves of gc_run_until(). The first reaches no safepoint.
void gc_release_towards(HoldPoint point);
void gc_await_hold(void);
HoldPoint gc_held_at(void);
// Lets it go on, and waits for the end of its cycle.
void gc_finish_cycle(void);

// The collector's side.
bool stepping_release_own(void); // True if the calling thread had asked for a hold.
void stepping_begin_cycle(Generation generation);
void stepping_end_cycle(Generation generation);
Generation stepping_generation(void); // Of the cycle that is running.
// Whether an old cycle is being stepped through, which must then do what its program expects of it.
bool stepping_excludes_young_cycles(void);
