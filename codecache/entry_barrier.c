#include "codecache/entry_barrier.h"

#include "codecache/probes.h"

enum {
    CACHE_LINE_BYTES = 64,
    FIRST_KEY = -8, // Near the limit, so that every test with a few cycles sees the key wrap.
};

AtomicU32 *entry_key_word;

void entry_barrier_initialize(void) {
    // Every call reads it, so it shares its line with nothing. It also keeps any nmethod from having the offset 0.
    entry_key_word = (AtomicU32 *)space_try_allocate(&code_memory.data, CACHE_LINE_BYTES);
    u32_store(entry_key_word, (uint32_t)FIRST_KEY);
}

void entry_barrier_arm(void) {
    uint32_t next = entry_key() + 1;
    u32_store(entry_key_word, next == GUARD_INVALID ? next + 1 : next);
}

void nmethod_arm(NMethod *nmethod) {
    uint32_t stale_key = entry_key() - 1 == GUARD_INVALID ? entry_key() - 2 : entry_key() - 1;
    u32_store(nmethod_is_invalid(nmethod) ? &nmethod->details->healed_key : &nmethod->guard, stale_key);
}

bool nmethod_heal(NMethod *nmethod) {
    uint32_t guard = u32_load_acquire(&nmethod->guard), key = entry_key();
    return guard == key || nmethod_heal_with(nmethod, guard, key, code_root_healer_for_phase());
}

bool nmethod_heal_early(NMethod *nmethod, const char *occasion) {
    if (u32_load_acquire(&nmethod->guard) == entry_key()) return true;
    bool may_run = nmethod_heal(nmethod);
    if (may_run) PROBE(nmethod_healed_early, nmethod, occasion);
    return may_run;
}

void nmethod_heal_dying(NMethod *nmethod) {
    AtomicU32 *healed_key = &nmethod->details->healed_key;
    if (u32_load_acquire(healed_key) == entry_key()) return;
    // Before any dead oop is dropped: a racing thread that no longer sees one then fails its CAS.
    nmethod_invalidate(nmethod, "an embedded oop died");
    if (u32_load_acquire(healed_key) == entry_key()) return;

    CodeRootHealer *heal = code_root_healer_for_phase();
    for (size_t i = 0; i < nmethod->oop_count; i++) {
        Slot *slot = nmethod_oop(nmethod, i);
        if (code_root_is_dead(slot)) code_root_store(slot, NULL_REF);
        heal(slot);
    }
    u32_store_release(healed_key, entry_key());
}
