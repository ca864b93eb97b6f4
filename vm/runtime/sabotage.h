// Lets a test make the VM run out of memory at any place where it could: see tests/java/starve.
//
// Invariant: only the checked build asks, and only once it has booted, and only if the test has preloaded a saboteur.
#pragma once

#include "vm/runtime/frames/exception.h"
#include "vm/runtime/library/boot.h"

__attribute__((weak, visibility("default"))) bool saboteur_strikes(void);

// If so, an OutOfMemoryError is pending.
static inline bool is_sabotaged(JavaThread *thread) {
    if (!RAPIDAN_CHECKED || !saboteur_strikes || !vm_is_booted() || !saboteur_strikes()) return false;
    throw_out_of_memory(thread, OUT_OF_HEAP);
    return true;
}
