#include "classloading/parts/symbol.h"

#include "support/lock.h"
#include "support/memory.h"
#include "support/table.h"

#include <stdlib.h>
#include <string.h>

// A count this high no longer changes, so users that never release it cannot wrap it.
enum { PERMANENT_USERS = 1 << 30 };

static Lock symbols_lock = LOCK_INITIALIZER(RANK_SYMBOLS);
static Table symbols;

typedef struct {
    const char *bytes;
    size_t length;
} Spelling;

static bool has_spelling(const void *entry, const void *key) {
    const Symbol *symbol = entry;
    const Spelling *spelling = key;
    return symbol->length == spelling->length && !memcmp(symbol->text, spelling->bytes, spelling->length);
}

Symbol *symbol_intern(const char *bytes, size_t length) {
    uint32_t hash = hash_bytes(bytes, length);
    LOCKED_SCOPE(&symbols_lock);
    Symbol *symbol = table_find(&symbols, hash, has_spelling, &(Spelling){bytes, length});
    if (symbol) return symbol_retain(symbol);
    symbol = memory_resize(NULL, sizeof(Symbol) + length + 1);
    *symbol = (Symbol){.users = {1}, .hash = hash, .length = length};
    memcpy(symbol->text, bytes, length);
    symbol->text[length] = '\0';
    table_add(&symbols, hash, symbol);
    return symbol;
}

Symbol *symbol_of(const char *text) {
    return symbol_intern(text, memory_affordable_length(strnlen(text, LONGEST_TEXT)));
}

Symbol *symbol_retain(Symbol *symbol) {
    if (u32_load(&symbol->users) < PERMANENT_USERS) u32_add_acq_rel(&symbol->users, 1);
    return symbol;
}

// The last user goes under the lock, so that symbol_intern() never finds a symbol that is being freed.
void symbol_release(Symbol *symbol) {
    if (!symbol) return;
    for (uint32_t users = u32_load(&symbol->users); users > 1; users = u32_load(&symbol->users))
        if (users >= PERMANENT_USERS || u32_try_cas_acq_rel(&symbol->users, users, users - 1)) return;
    LOCKED_SCOPE(&symbols_lock);
    if (u32_add_acq_rel(&symbol->users, -1) > 1) return;
    table_remove(&symbols, symbol->hash, symbol);
    free(symbol);
}

bool symbol_is(const Symbol *symbol, const char *text) { return !strcmp(symbol->text, text); }

size_t symbol_count(void) {
    LOCKED_SCOPE(&symbols_lock);
    return symbols.count;
}
