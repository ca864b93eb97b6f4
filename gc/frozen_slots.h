// Slots whose values compiled code has taken for constants, though the program may yet overwrite them. Code holds its
// constants weakly and loads them with no barrier, which is safe only while something else keeps them alive.
//
// Invariant: a value that was frozen lives at least as long as the object that held it, whatever the slot holds now.
// It does not keep that object alive, even if it refers to it.
#pragma once

#include "gc/access.h"

// The slot has held `value`, which is not null. `holder_hash` stays the same when the holder moves. Reaches no
// safepoint.
void gc_freeze_slot(Ref holder, uint32_t holder_hash, uint32_t offset, Ref value);

// For the thread that drives the cycle. Call once marking is on: what is overwritten later, the barrier logs.
void frozen_slots_find_overwritten(void);
// Gives each old value the mark that its holder has by now. Marking is not over while this gives it work.
void frozen_slots_mark_old_values(void);
