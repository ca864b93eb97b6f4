// The entry barrier may run in any phase, so for each nmethod it asks the collector what to do, and then calls the
// answer for each oop. Unloading runs in one phase only, and knows the answer beforehand: evacuate and update. It
// applies that closure directly, so that a batch is one loop with no call in it, until an oop has to be copied.
#include "codecache/direct_closure.h"

#include "codecache/entry_barrier.h"

void heal_batch_direct(NMethod *const *nmethods, size_t count) {
    uint32_t key = entry_key();
    for (size_t i = 0; i < count; i++) {
        uint32_t guard = u32_load_acquire(&nmethods[i]->guard);
        if (guard != key) nmethod_heal_with(nmethods[i], guard, key, code_root_evacuate_and_update);
    }
}

void heal_batch_general(NMethod *const *nmethods, size_t count) {
    for (size_t i = 0; i < count; i++) nmethod_heal(nmethods[i]);
}
