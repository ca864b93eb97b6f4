// What an nmethod remembers of the exceptions that have reached it: for a site and a class, which catch takes it.
//
// Invariant: threads only push entries, and read with no lock. Only unloading removes one, when its class has died, and
// frees it after the rendezvous (hazard 40).
#pragma once

#include "codecache/sites.h"

enum { NOT_CAUGHT = -1, CAUGHT_BY_INTERPRETER = -2 };

// One of those two, or the index of a compiled catch of the call that returns to `pc`.
int32_t exception_cache_find_catch(NMethod *nmethod, const uint8_t *pc, const Class *thrown, const uint8_t **landing);

void exception_cache_clean(NMethod *nmethod); // Of dead classes.
void exception_cache_free(NMethod *nmethod);
