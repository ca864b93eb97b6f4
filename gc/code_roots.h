// What the code cache needs to keep the oops embedded in compiled code: weak slots outside the heap.
//
// Invariant: between gc_host_arm_code() and the end of the healing, an embedded oop may name a dead or a
// from-space object. Its owner asks code_root_is_dead() of every slot of an nmethod first, and heals only if none is
// dead. Outside that time every slot is good. Nothing here reaches a safepoint; any thread of the VM may call it.
#pragma once

#include "gc/heap/forwarding.h"
#include "gc/heap/marks.h"

// Logs nothing, since the slot is weak. With null, it drops the oop of a dying nmethod.
static inline void code_root_store(Slot *slot, Ref object) { slot_write(slot, ref_address(object)); }

static inline bool code_root_is_young(Slot *slot) { return region_traits_at(slot_read(slot)) & REGION_YOUNG; }

// From the mark bits; only while code is armed. What a finalizer reaches is alive, and so is null.
ALWAYS_INLINE bool code_root_is_dead(Slot *slot) {
    uintptr_t address = slot_read(slot);
    return address && !is_live(address, STRENGTH_FINAL);
}

// The direct way, for gc_host_unload_classes() and its workers, which know the phase. Threads may race on a slot.
ALWAYS_INLINE void code_root_evacuate_and_update(Slot *slot) { evacuate_and_heal(slot, slot_read(slot)); }

// The general way: what to apply to each live slot in the phase that the collector is in. Good until the next poll.
typedef void CodeRootHealer(Slot *slot);
CodeRootHealer *code_root_healer_for_phase(void);

// For gc_host_unload_classes(): runs `task` on the caller, as worker 0, and on each other worker that wakes before
// that is done; then waits for them. So a task must claim its work from a shared counter. It may load references.
typedef void WorkerTask(unsigned worker_index, void *context);
void gc_run_on_workers(WorkerTask *task, void *context);
unsigned gc_active_worker_count(void); // Fixed for a cycle.
