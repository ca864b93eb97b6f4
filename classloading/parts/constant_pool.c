#include "classloading/parts/constant_pool.h"

#include "support/check.h"

Symbol *constant_symbol(const ConstantPool *pool, unsigned utf8_index) {
    ASSERT(pool->tags[utf8_index] == CONSTANT_UTF8, "constant %u has the tag %d", utf8_index, pool->tags[utf8_index]);
    AtomicWord *cell = &pool->constants[utf8_index].utf8;
    uintptr_t seen = word_load_acquire(cell);
    if (LIKELY(!(seen & 1))) return (Symbol *)seen;
    Bytes text = constant_bytes(pool, utf8_index);
    Symbol *symbol = symbol_intern((const char *)text.start, text.length);
    // A racing thread has stored the same symbol, with a hold of its own.
    if (!word_try_cas_acq_rel(cell, seen, (uintptr_t)symbol)) symbol_release(symbol);
    return symbol;
}

Symbol *constant_text(const ConstantPool *pool, unsigned index) {
    return constant_symbol(pool, pool->constants[index].first);
}

Symbol *constant_member_name(const ConstantPool *pool, unsigned index) {
    return constant_symbol(pool, pool->constants[pool->constants[index].second].first);
}

Symbol *constant_member_descriptor(const ConstantPool *pool, unsigned index) {
    return constant_symbol(pool, pool->constants[pool->constants[index].second].second);
}

void constant_pool_intern_texts(ConstantPool *pool) {
    for (unsigned index = 1; index < pool->count; index++) {
        if (pool->tags[index] != CONSTANT_UTF8) continue;
        Bytes text = constant_bytes(pool, index);
        word_store(&pool->constants[index].utf8, (uintptr_t)symbol_intern((const char *)text.start, text.length));
    }
}

void constant_pool_release(ConstantPool *pool) {
    if (!pool->tags) return;
    // The entry past the end is for a hidden class's name.
    for (unsigned index = 1; index <= pool->count; index++) {
        uintptr_t word = word_load(&pool->constants[index].utf8);
        if (pool->tags[index] == CONSTANT_UTF8 && !(word & 1)) symbol_release((Symbol *)word);
    }
}
