// Making room in a code cache that runs short, by evicting the code that nobody calls.
//
// Compiled code counts nothing. To learn what is in use, a pass marks each nmethod as idle and leads its method's entry
// to a stub. The next call then comes to nmethod_note_use(), which undoes both. What is still idle at the next pass,
// and was on no stack, is invalidated. If its method grows hot again, it is compiled again.
//
// Invariant: the entry of a method that has an nmethod leads to that stub exactly while the nmethod is idle.
#pragma once

#include "codecache/nmethod.h"

bool code_cache_is_short(void);
// For a running mutator that has just visited every stack in that sweep. It polls. Evicts until half of the cache is
// free, or if its holes are too small, half of what is used. Returns how many nmethods that took.
size_t code_cache_evict_idle(uint64_t sweep_seen, bool is_fragmented);

void nmethod_note_use_slow(NMethod *nmethod);
static inline void nmethod_note_use(NMethod *nmethod) {
    if (UNLIKELY(byte_load(&nmethod->details->is_idle))) nmethod_note_use_slow(nmethod);
}
