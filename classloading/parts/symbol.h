// Names and descriptors, in modified UTF-8.
//
// Invariant: equal texts are one Symbol, so pointers compare. A symbol is counted, and freed with its last holder.
#pragma once

#include "support/atomic.h"

typedef struct Symbol {
    AtomicU32 users;
    uint32_t hash;
    uint32_t length;
    char text[]; // Ends with a zero byte.
} Symbol;

// Each gives the caller a hold. One that is never released makes the symbol permanent.
Symbol *symbol_intern(const char *bytes, size_t length);
Symbol *symbol_of(const char *text);
Symbol *symbol_retain(Symbol *symbol);
void symbol_release(Symbol *symbol); // NULL is allowed.

static inline void symbol_scope_end(Symbol **symbol) { symbol_release(*symbol); }
// Releases the hold on the way out of the block: SCOPED_SYMBOL name = symbol_of(text);
#define SCOPED_SYMBOL __attribute__((cleanup(symbol_scope_end))) Symbol *

bool symbol_is(const Symbol *symbol, const char *text);
size_t symbol_count(void);
