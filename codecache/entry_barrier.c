#include "codecache/entry_barrier.h"

#include "logging/recorder.h"

enum {
    CACHE_LINE_BYTES = 64,
    FIRST_EPOCH = -8, // Near the limit, so that every test with a few cycles sees the epoch wrap.
};

AtomicU32 *entry_epoch_word;

void entry_barrier_initialize(void) {
    // Every call reads it, so it shares its line with nothing. It also keeps any nmethod from having the offset 0.
    entry_epoch_word = (AtomicU32 *)space_try_allocate(&code_memory.data, CACHE_LINE_BYTES);
    u32_store(entry_epoch_word, (uint32_t)FIRST_EPOCH);
}

void entry_barrier_arm(void) {
    uint32_t next = entry_epoch() + 1;
    u32_store(entry_epoch_word, next == GUARD_INVALID ? next + 1 : next);
}

bool nmethod_heal(NMethod *nmethod) {
    uint32_t guard = u32_load_acquire(&nmethod->guard), epoch = entry_epoch();
    return guard == epoch || nmethod_heal_with(nmethod, guard, epoch, code_root_healer_for_phase());
}

bool nmethod_heal_early(NMethod *nmethod, const char *occasion) {
    if (u32_load_acquire(&nmethod->guard) == entry_epoch()) return true;
    bool may_run = nmethod_heal(nmethod);
    if (may_run) RECORD(RECORD_NMETHOD_HEALED, .texts = {occasion}, .values = {nmethod->details->compile_id});
    return may_run;
}

void nmethod_heal_dying(NMethod *nmethod) {
    AtomicU32 *healed_epoch = &nmethod->details->healed_epoch;
    if (u32_load_acquire(healed_epoch) == entry_epoch()) return;
    // Before any dead oop is dropped: a racing thread that no longer sees one then fails its CAS.
    nmethod_invalidate(nmethod, "an embedded oop died");
    if (u32_load_acquire(healed_epoch) == entry_epoch()) return;

    CodeRootHealer *heal = code_root_healer_for_phase();
    for (size_t i = 0; i < nmethod->oop_count; i++) {
        Slot *slot = nmethod_oop(nmethod, i);
        if (code_root_is_dead(slot)) code_root_store(slot, NULL_REF);
        heal(slot);
    }
    u32_store_release(healed_epoch, entry_epoch());
}
