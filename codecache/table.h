// Every nmethod that has been published and not yet freed, valid or not, and how full the cache is.
//
// Invariant: the table never moves, and from Final Mark until Purge it only grows. So unloading reads it with no lock.
#pragma once

#include "codecache/nmethod.h"

typedef struct {
    NMethod **entries;
    size_t count;      // Under the code cache's lock.
    bool is_unloading; // The same.
} NMethodTable;

EXTERN NMethodTable nmethod_table;

MUST_USE bool table_try_reserve(void);
void table_add_nmethod_locked(NMethod *nmethod);
void table_remove_nmethod_locked(NMethod *nmethod);
// Sets the size at which the cache asks for the next cycle.
void table_end_cycle_locked(void);
