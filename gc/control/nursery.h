// When to start a young cycle, how soon to promote, and when young cycles are not worth it.
//
// The nursery is what the program may allocate between two young cycles. It is small while that is cheap, since it then
// stays in the cache, and grows while the cycles take too large a share of the time. If most of even a large one
// survives, young cycles only add to the old ones' work, so they back off until an old cycle finds that the newest
// objects die. While the live data grows, old cycles are too rare for that. So now and then all that is young is
// promoted unseen, and one small young cycle finds out.
//
// Invariant: a young cycle starts early enough to end, at the program's allocation rate, before the heap is full.
#pragma once

#include "gc/heap/heap.h"

// Any thread may call these. Neither reaches a safepoint.
void nursery_note_allocation(void); // Asks for a young cycle if the time has come.
bool nursery_is_in_use(void);       // False if young cycles are off, have backed off, or lack room.

// These are for the thread that drives the cycle.
void nursery_log_trigger(void);
bool nursery_is_better_tenured(void); // Than collected, now that it is due.
bool nursery_may_hide_the_room(void); // That an old cycle needs, which would tenure it.
Age nursery_tenuring_age(void);
void nursery_learn_from_young_cycle(double duration_ns, double bytes_per_ns);
void nursery_learn_from_old_cycle(bool has_live_grown);
// Sets when the next is due: at the start, and after any cycle or tenuring. `is_empty` if nothing is young.
void nursery_restart(bool is_empty);
