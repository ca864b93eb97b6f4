// A small host for the code cache: the real collector, made-up classes, and stacks that are lists of nmethods.
#pragma once

#include "classloading/cld.h"
#include "codecache/code_cache.h"
#include "codecache/entry_barrier.h"
#include "codecache/sweeper.h"
#include "gc/allocation.h"
#include "gc/gc.h"
#include "gc/observe/stepping.h"
#include "tests/support/threads.h"

enum { ROOT_COUNT = 8, CODE_BYTES = 40 };

typedef struct {
    GcThread gc;
    Root roots[ROOT_COUNT];
    NMethod *frame;
} HostThread;

typedef struct {
    AtomicU32 invalidated, freed, cleanups_wanted, sweeps_wanted, pauses;
} HostCounts;

extern __thread HostThread *self;
extern HostCounts counts;
extern Class *base;
extern Method *resolved; // A method of `base`.

// Every cycle moves every object, and runs only when it is asked for.
void host_start(size_t cache_bytes, bool direct_closure);
void host_start_for_calls(void); // The same, and makes `base`, `resolved` and the stubs of inline caches.
uint64_t host_sweep(void);       // As the compiler's thread does.

Ref new_box(uintptr_t value);
Ref new_list(int32_t length);
Class *new_class(void); // In a CLD of its own, which lives until kill_class().
Method *new_method(Class *holder);
Draft draft_of(Method *method);
// Embeds the first roots, and frees the draft. NULL if the cache is full.
NMethod *install(Draft *draft, size_t oop_count);
NMethod *install_plain(size_t oop_count);

static inline void kill_class(Class *class) { handle_area_unroot(&class->cld->handles); }
static inline Ref root(int index) { return root_get(self->roots[index]); }
static inline void set_root(int index, Ref object) { self->roots[index] = root_of(object); }
static inline uintptr_t box_value(Ref box) { return *(uintptr_t *)ref_data(box, HEADER_BYTES); }
static inline void collect(void) { gc_collect(GC_CAUSE_EXPLICIT); }
// As compiled code reads it: with no barrier.
static inline uintptr_t embedded_address(NMethod *nmethod, size_t index) {
    return (uintptr_t)u32_load(&nmethod->oops[index]) << gc_slot_shift;
}
static inline bool is_armed(const NMethod *nmethod) { return u32_load(&nmethod->guard) != entry_key(); }
