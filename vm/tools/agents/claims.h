// Two threads must not change one class at once, or the work of one's transformers would be lost.
//
// Invariant: a class is claimed by one thread at most. That thread may claim it again, from a transformer.
#pragma once

#include "support/table.h"
#include "vm/runtime/threads/thread.h"

typedef struct Claim {
    Table classes; // By hash_pointer(). The caller fills it, and keeps them alive.
    JavaThread *thread;
    struct Claim *next;
} Claim;

// Waits until no other thread has any of the classes, and then takes them all. A safepoint.
void claim_take(JavaThread *thread, Claim *claim);
void claim_release(Claim *claim);
