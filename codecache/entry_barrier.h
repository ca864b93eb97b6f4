// The entry barrier: no thread runs an nmethod whose oops may be dead or in from-space.
//
// Invariant: Final Mark arms every nmethod at once, by advancing the entry key that each prologue compares its guard
// with. Whoever next needs the nmethod, a caller, a stack or a worker, reaches one verdict from the mark bits: it is
// healed and disarmed, or it is invalidated. Any number may race to do so; the guard's CAS decides (hazard 37). When
// unloading ends, none is armed, so an key that wraps around meets no old guard (hazard 35).
#pragma once

#include "codecache/nmethod.h"
#include "gc/code_roots.h"

EXTERN AtomicU32 *entry_key_word; // Among the data, where code can reach it. Written only in a pause.
static inline uint32_t entry_key(void) { return u32_load(entry_key_word); }

void entry_barrier_initialize(void);
void entry_barrier_arm(void);
void nmethod_arm(NMethod *nmethod); // One alone, for a young cycle. In a pause, with the code cache's lock.

// The general way, for any thread in any phase. True if the nmethod may run. If not, it is invalid, and its live oops
// are healed all the same, for the frames that are in it.
bool nmethod_heal(NMethod *nmethod);
// The same, for a thread that needs the nmethod before unloading has come to it. A recording names the occasion.
bool nmethod_heal_early(NMethod *nmethod, const char *occasion);

void nmethod_heal_dying(NMethod *nmethod);

ALWAYS_INLINE bool nmethod_has_dead_oop(NMethod *nmethod) {
    for (size_t i = 0, count = nmethod->oop_count; i < count; i++)
        if (code_root_is_dead(nmethod_oop(nmethod, i))) return true;
    return false;
}

// One loop for both ways: a constant `heal` is inlined into it. `guard` is what the caller found, and is not `key`.
ALWAYS_INLINE bool nmethod_heal_with(NMethod *nmethod, uint32_t guard, uint32_t key, CodeRootHealer *heal) {
    if (LIKELY(guard != GUARD_INVALID && !nmethod_has_dead_oop(nmethod))) {
        for (size_t i = 0, count = nmethod->oop_count; i < count; i++) heal(nmethod_oop(nmethod, i));
        // Release publishes the healed oops; pairs with the prologue's load of the guard.
        if (LIKELY(u32_cas_acq_rel(&nmethod->guard, guard, key) != GUARD_INVALID)) return true;
    }
    nmethod_heal_dying(nmethod);
    return false;
}
