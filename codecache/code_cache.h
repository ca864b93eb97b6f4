// The code cache, as the runtime drives it.
//
// Invariant: an nmethod never keeps a class loaded. It is invalid from the Final Mark that finds one of its oops dead,
// and is freed once every stack has been seen without it. Nothing here reaches a safepoint.
#pragma once

#include "gc/host.h"
#include "support/text.h"

typedef struct {
    size_t size_bytes, used_bytes, peak_used_bytes; // Machine code and the data that it reaches.
    size_t nmethod_count;
    uint64_t nmethods_installed, nmethods_freed, freed_bytes; // Ever.
} CodeCacheUsage;

// Returns NULL, or why it cannot.
MUST_USE const char *code_cache_initialize(size_t size_bytes, bool direct_closure);
void code_cache_choose_closure(bool is_direct); // While no code is being healed.
CodeCacheUsage code_cache_usage(void);
void code_cache_invalidate_all(const char *reason);
void code_cache_describe_usage(Text *text); // Two lines, with no end to the second.

// The steps of an old cycle, in order. Every stack is visited between the first two, and a rendezvous follows the
// second.
void code_cache_arm(CodeScope scope);
void code_cache_unlink(bool classes_died); // "Unlink Stale: Code Roots", on the collector's workers.
void code_cache_purge(void);               // "Purge Unlinked: Code Roots"
void code_cache_purge_exception_caches(void);
// Those of a young cycle: this, code_cache_arm() if anything moves, and then healing. No oop dies in one.
void code_cache_visit_young_oops(void (*visit)(Slot *slot, void *context), void *context);
void code_cache_heal(void);
// With the world stopped.
void code_cache_visit_oops(void (*visit)(Slot *slot, void *context), void *context);

// The safepoint cleanup tasks "updating inline caches" and "mark nmethods". The caller times them; they log their own
// counts, and ask for another safepoint if work is left.
void code_cache_update_inline_caches(void);
void code_cache_mark_nmethods(void);
void code_cache_free_unread_records(void); // What the first has left. Purge does it too.
