// Every atomic operation of the project, over libatomic_ops.
//
// Invariant: a word that threads share without a lock has one of these types, so that a plain read or write stands
// out. Each function names its ordering; no suffix means none.
#pragma once

#include "support/base.h"

#include <atomic_ops.h>

// Threads can tell one order from another only at these operations. So in the checked build a test may stop a thread
// before each in turn, and let another overtake it there: see tests/support/interleaving.h.
EXTERN __thread void (*atomic_step_hook)(void);
void atomic_step(void);
#define AS_STEP(operation) ((RAPIDAN_CHECKED ? atomic_step() : (void)0), (operation))

// `cas` returns the value found, `try_cas` whether it stored; `add` and `exchange` return the old value.
#define DEFINE_ATOMIC(Type, name, Plain, Cell, ao)                                                                   \
    typedef struct {                                                                                                 \
        volatile Cell cell;                                                                                          \
    } Type;                                                                                                          \
    static inline Plain name##_load(const Type *at) { return (Plain)AS_STEP(ao##_load(&at->cell)); }                 \
    static inline Plain name##_load_acquire(const Type *at) { return (Plain)AS_STEP(ao##_load_acquire(&at->cell)); } \
    static inline void name##_store(Type *at, Plain value) { AS_STEP(ao##_store(&at->cell, (Cell)value)); }          \
    static inline void name##_store_release(Type *at, Plain value) {                                                 \
        AS_STEP(ao##_store_release(&at->cell, (Cell)value));                                                         \
    }                                                                                                                \
    static inline Plain name##_cas_acq_rel(Type *at, Plain expected, Plain desired) {                                \
        return (Plain)AS_STEP(ao##_fetch_compare_and_swap_full(&at->cell, (Cell)expected, (Cell)desired));           \
    }                                                                                                                \
    static inline bool name##_try_cas_acq_rel(Type *at, Plain expected, Plain desired) {                             \
        return name##_cas_acq_rel(at, expected, desired) == expected;                                                \
    }                                                                                                                \
    static inline Plain name##_add_acq_rel(Type *at, intptr_t amount) {                                              \
        return (Plain)AS_STEP(ao##_fetch_and_add_full(&at->cell, (Cell)amount));                                     \
    }                                                                                                                \
    static inline Plain name##_exchange_acq_rel(Type *at, Plain value) {                                             \
        Plain old = name##_load(at);                                                                                 \
        while (!name##_try_cas_acq_rel(at, old, value)) old = name##_load(at);                                       \
        return old;                                                                                                  \
    }

DEFINE_ATOMIC(AtomicByte, byte, uint8_t, unsigned char, AO_char)
DEFINE_ATOMIC(AtomicU16, u16, uint16_t, unsigned short, AO_short)
DEFINE_ATOMIC(AtomicU32, u32, uint32_t, unsigned, AO_int)
DEFINE_ATOMIC(AtomicWord, word, uintptr_t, AO_t, AO)
DEFINE_ATOMIC(AtomicPointer, pointer, void *, AO_t, AO)

static inline void word_set_bits(AtomicWord *word, uintptr_t bits) { AS_STEP(AO_or(&word->cell, bits)); }
static inline void word_clear_bits(AtomicWord *word, uintptr_t bits) { AS_STEP(AO_and(&word->cell, ~bits)); }

// Keeps an earlier store ahead of a later load, which x86 would otherwise reorder.
static inline void fence_full(void) { AO_nop_full(); }
static inline void spin_pause(void) { __builtin_ia32_pause(); }
