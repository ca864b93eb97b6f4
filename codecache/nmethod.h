// An nmethod: the compiled form of a method, or of the rest of one from a loop.
//
// Invariant: the code never changes once it is published. What does change is data, which the code reaches
// RIP-relative: the NMethod itself, with its guard and its oops, and after it one word for each inline cache. That is
// all that unloading reads of a healthy nmethod; everything else is in the details.
//
// A pointer to an nmethod is good until the holder's next safepoint, or while a frame is in it. So is its method.
#pragma once

#include "codecache/draft.h"
#include "codecache/memory.h"

typedef struct NMethod NMethod;
typedef struct InlineCache InlineCache;

typedef struct {
    Method *method;
    const uint8_t *code;
    uint32_t code_bytes, frame_words; // The frame, with its return address.
    uint32_t compile_id;
    int32_t osr_bci;
    uint32_t site_count, inline_cache_count;
    const SiteEntry *sites; // By rising offset.
    const uint8_t *stream;
    void *const *metadata;
    InlineCache *inline_caches;
    AtomicPointer exception_cache;
    AtomicPointer next_osr; // Of the same method.
    void *assumptions;      // This and the next three are the host's.
    int64_t installed_ns;
    bool is_being_patched;
    AtomicU32 trap_count;

    AtomicU32 healed_key;      // Stands in for the guard once the nmethod is invalid.
    AtomicWord seen_in_sweep;  // The sweep number when a frame was last seen in it.
    uint64_t invalid_in_sweep; // No thread has entered it in a later one. This and the next are under the lock.
    AtomicPointer keeper; // NULL, or a weak handle. While its object lives, frames that are on no stack may be in it.
    uint32_t table_index;
    AtomicByte is_idle; // See eviction.h. Written under the lock.
} NMethodDetails;

// Any other guard is an entry key: the current one lets threads in, and an older one means armed.
enum { GUARD_INVALID = 0 };

struct NMethod {
    AtomicU32 guard;
    uint16_t oop_count;
    AtomicByte has_weak_caches; // Some cache has named a class that can unload.
    NMethodDetails *details;
    AtomicU32 oops[];
};

enum { MAX_EMBEDDED_OOPS = UINT16_MAX };

static inline Slot *nmethod_oop(NMethod *nmethod, size_t index) { return (Slot *)&nmethod->oops[index]; }
static inline AtomicPointer *nmethod_cache_words(NMethod *nmethod) {
    return (AtomicPointer *)&nmethod->oops[align_up(nmethod->oop_count, 2)];
}
static inline bool nmethod_is_invalid(const NMethod *nmethod) {
    return u32_load_acquire(&nmethod->guard) == GUARD_INVALID;
}
static inline NMethod *nmethod_at(const uint8_t *pc) { return code_owner(pc); } // NULL in a stub.

// NULL if the cache is full. The caller writes the code and the oops, and publishes, with no safepoint in between.
NMethod *nmethod_try_create(Draft *draft, size_t code_bytes, size_t oop_count);
void nmethod_publish(NMethod *nmethod);
// No thread enters it from now on, though frames may be in it. False if it was already invalid.
bool nmethod_invalidate(NMethod *nmethod, const char *reason);
void nmethod_free_locked(NMethod *nmethod);
void nmethod_verify_locked(NMethod *nmethod); // Of one that is published.

NMethod *nmethod_find_osr(const Method *method, int bci); // Takes no lock.
