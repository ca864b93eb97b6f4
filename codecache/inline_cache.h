// Inline caches: what a virtual or interface call site remembers of its receivers.
//
// A cache is one word, which points at an immutable record. The site does
//
//     callee = record;  if (record->class_id == the receiver's) callee = record->method;  call callee->entry
//
// so a record that does not match stands in for a Method, and its entry is a stub that finds the real one.
//
//     clean --first receiver--> monomorphic --another class--> megamorphic
//       ^------its class dies-------'
//
// Invariant: class and target change as one, with the word. A record names a method and never its code, so a site
// cannot be bound to a dying nmethod (hazard 38). A replaced record may have readers until the next safepoint.
// Words change by CAS and no nmethod has a lock, so two that call each other cannot deadlock (hazard 39).
#pragma once

#include "codecache/nmethod.h"

typedef struct CacheRecord {
    const void *entry;
    ClassId class_id;    // NO_CLASS_ID unless it is monomorphic.
    int32_t table_index; // The resolved method's.
    Method *method;      // The target if it is monomorphic; else the resolved method.
    Class *interface;    // One that the receiver must implement besides the resolved method's, or NULL.
    InlineCache *cache;
    struct CacheRecord *next_retired;
} CacheRecord;

struct InlineCache {
    CacheRecord clean; // Kept here, so that cleaning allocates nothing (hazard 39).
    NMethod *nmethod;
    AtomicPointer *word;
    bool is_through_interface;
};

// The entries of records. Each is called with the record in place of a Method.
typedef struct {
    const void *miss, *vtable_dispatch, *itable_dispatch;
} CacheStubs;

EXTERN CacheStubs inline_cache_stubs;

void inline_cache_initialize(NMethod *nmethod, size_t index, CallTarget target);
// The site has missed, and `target` is what an instance of `receiver` runs.
void inline_cache_update(InlineCache *cache, const Class *receiver, Method *target);

void inline_caches_clean(NMethod *nmethod); // Of dead classes.
void inline_caches_free(NMethod *nmethod);
