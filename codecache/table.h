// Every nmethod that has been published and not yet freed, valid or not, and how full the cache is.
//
// Invariant: the table never moves, and while code is armed it only grows, so healing reads it with no lock. The
// nmethods that may embed a young oop stand at its end, so a young cycle looks at no others.
#pragma once

#include "codecache/nmethod.h"

typedef struct {
    NMethod **entries;
    // These are under the code cache's lock.
    size_t count, first_young;
    bool is_armed;     // From Final Mark until all are healed, or, in an old cycle, until Purge.
    bool is_unloading; // In an old cycle.
} NMethodTable;

EXTERN NMethodTable nmethod_table;

MUST_USE bool table_try_reserve(void);
void table_add_nmethod_locked(NMethod *nmethod);
void table_remove_nmethod_locked(NMethod *nmethod);
// Sets the size at which the cache asks for the next cycle.
void table_end_cycle_locked(void);
void code_cache_each_locked(void (*visit)(NMethod *nmethod));
