// Slots whose values compiled code has taken for constants, though the program may yet overwrite them. Code holds its
// constants weakly and loads them with no barrier, which is safe only while something else keeps them alive.
//
// Invariant: until it is thawed, a value that was frozen lives at least as long as the object that held it, whatever
// the slot holds now. It does not keep that object alive, even if it refers to it.
#pragma once

#include "gc/access.h"
#include "support/vector.h"

typedef uint64_t FrozenId; // Names one slot with one value. Never used again.
typedef VECTOR(FrozenId) FrozenIds;

// The slot has held `value`, which is not null. `holder_hash` stays the same when the holder moves. Reaches no
// safepoint.
FrozenId gc_freeze_slot(Ref holder, uint32_t holder_hash, uint32_t offset, Ref value);
// For gc_host_cycle_starting(): lets go of the values that have been overwritten. The host must stop all code that uses
// them before it returns, and free the vector.
FrozenIds gc_thaw_overwritten_slots(void);

// For the thread that drives the cycle. Call once marking is on: what is overwritten later, the barrier logs.
void frozen_slots_find_overwritten(void);
// Gives each old value the mark that its holder has by now. Marking is not over while this gives it work.
void frozen_slots_mark_old_values(void);
