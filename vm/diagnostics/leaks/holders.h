// From a suspect's cuts to its *holders*: cuts whose paths differ only in indexes, keys and lengths are one holder.
#pragma once

#include "vm/diagnostics/leaks/report.h"

typedef struct {
    Hop cut; // The nearest.
    uint32_t signature;
    size_t cut_count;
} Holder;
typedef VECTOR(Holder) Holders;

Holders holders_of(Search *search, const Suspect *suspect); // Nearest first. The caller frees it.

// The edges from a root, or from the last static field on the way, to a cut.
typedef VECTOR(Hop) Trail;
Trail trail_to(Search *search, Hop cut);
bool hop_starts_trail(Search *search, Hop hop);
Node trail_thread(const Search *search, const Trail *trail); // That of its root, or null.

Path path_along(Arena *arena, Search *search, const Suspect *suspect, const Trail *trail);

const Advice *advice_for(Search *search, const Suspect *suspect, const Trail *trail); // Or NULL.
// A thread that the loader's code has started also inherits from it. Ending the thread cuts those edges too.
void advice_join_threads(Path *paths, size_t count);
