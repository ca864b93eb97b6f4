// The barriers and the allocation path, as facts for a compiler. `thread` is the running GcThread, whose `barriers`
// byte changes only at its safepoints; no test of it, and no address, may be carried over one except in a Root.
//
// Load:    if (thread->barriers & BARRIER_FORWARDING && gc_collection_set_map[slot << gc_slot_shift >> REGION_SHIFT])
//              gc_load(&slot)                                 Null needs no test. The map's test may be left out.
//          address = slot << gc_slot_shift                    Once healed, a slot never holds an old copy again.
//
// Store:   if (thread->barriers & BARRIER_MARKING && (old = slot) != 0)
//              if (thread->marking_top == thread->marking_bottom) gc_log_slow(thread, old)
//              else *--thread->marking_top = old              Or, for all three lines, gc_log_overwritten(&slot).
//          slot = address >> gc_slot_shift                    A slot known to hold null needs none of the above.
//          if (gc_region_traits[object >> REGION_SHIFT] & REGION_REMEMBERS
//              && gc_region_traits[address >> REGION_SHIFT] & REGION_MAY_MOVE)
//              gc_remember(&slot)                             Or slot_set_add(&gc_remembered, &slot).
//          An object that was allocated since the last safepoint needs neither barrier.
//
// Weak:    address = thread->barriers ? gc_load_weak_address(&slot, mode) : slot << gc_slot_shift
//
// CAS and exchange: the functions below.
//
// New:     if (size > thread->buffer_end - thread->buffer_top) start = gc_allocate_slow(thread, size)
//          else start = thread->buffer_top, thread->buffer_top += size
//          Either way the memory is zero. Store the class id, and an array's length, before the next safepoint.
//          It pays to prefetch what lies ZEROING_STEP_BYTES ahead.
//
// Of these, only gc_allocate_slow() reaches a safepoint, or fails (with 0). The others need no stack map or anchor.
// All are plain C functions, which may use every caller-saved register, the vector ones too.
#pragma once

#include "gc/allocation.h"
#include "gc/heap/forwarding.h"
#include "gc/heap/remembered.h"

void gc_log_slow(GcThread *thread, uint32_t overwritten);
uintptr_t gc_load_weak_address(Slot *slot, WeakMode mode);
uintptr_t gc_compare_and_exchange_address(Slot *slot, uintptr_t expected, uintptr_t desired); // The value found.
uintptr_t gc_exchange_address(Slot *slot, uintptr_t address);
