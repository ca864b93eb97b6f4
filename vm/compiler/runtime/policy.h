// Which methods are compiled, and in what order.
//
// Invariant: a queued request pins its method's CLD, which keeps it readable but not alive (hazard 32). A method has at
// most one request of each kind, whole and OSR, from when it is queued until policy_finish().
#pragma once

#include "classloading/class.h"
#include "codecache/nmethod.h"
#include "vm/runtime/threads/thread.h"

typedef struct {
    Method *method;
    int osr_bci;
    uint32_t seen_hotness; // When it was last found to have grown,
    int64_t seen_ns;       // and when that was.
} CompileRequest;

typedef enum { COMPILE_DONE, COMPILE_TRY_LATER, COMPILE_NEVER } CompileOutcome;

void policy_open(void); // Until then, requests are ignored.
// Blocks until there is work. False if that is a sweep or a parole; else it gives the hottest request.
bool policy_await_work(JavaThread *thread, CompileRequest *request);
void policy_pass_hold(JavaThread *thread, CompileRequest request); // Before installing. A safepoint.
void policy_finish(CompileRequest request, CompileOutcome outcome);
void policy_want_sweep(void);

void policy_note_class(const Class *class);
// The method's code has been invalidated: it is profiled again before it is compiled again. Takes no lock.
void policy_note_invalidation(const NMethodDetails *details);
void policy_forgive_invalidations(Method *method); // A few, so that it may speculate again.
bool policy_may_speculate(const Method *method);
bool policy_should_be_cautious(const Method *method);

// Compiling stops when the code cache is full, and starts again when enough has been freed.
void policy_note_full_cache(const Method *method);
void policy_note_freed_code(void);
// Code is wanted though the cache is short. Then one of the next sweeps is told to evict what is cold.
void policy_want_room(void);
void policy_evict_if_due(uint64_t sweep); // By the thread that has just made that sweep.
