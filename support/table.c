// Linear probing. A removal moves later entries back, so there are no tombstones (Knuth, TAOCP 6.4, Algorithm R).
#include "support/table.h"

#include "support/check.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

enum { SMALLEST_CAPACITY = 8 };

// Fibonacci hashing takes the top bits of a product, so that a weak hash still spreads.
static uint32_t home_index(const Table *table, uint32_t hash) {
    return (hash * 0x9e3779b9U) >> (__builtin_clz(table->capacity) + 1);
}

static uint32_t next_index(const Table *table, uint32_t index) { return (index + 1) & (table->capacity - 1); }

static void place(Table *table, uint32_t hash, void *entry) {
    uint32_t index = home_index(table, hash);
    while (table->entries[index]) index = next_index(table, index);
    table->entries[index] = entry;
    table->hashes[index] = hash;
}

static void resize(Table *table, uint32_t capacity) {
    Table old = *table;
    table->entries = memory_allocate(capacity * (sizeof(void *) + sizeof(uint32_t)));
    table->hashes = (uint32_t *)(table->entries + capacity);
    table->capacity = capacity;
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i]) place(table, old.hashes[i], old.entries[i]);
    free(old.entries);
}

static void shrink_if_sparse(Table *table) {
    uint32_t capacity = table->capacity;
    while (capacity > SMALLEST_CAPACITY && table->count < capacity / 8) capacity /= 2;
    if (capacity != table->capacity) resize(table, capacity);
}

static void remove_at(Table *table, uint32_t hole) {
    uint32_t mask = table->capacity - 1;
    for (uint32_t index = next_index(table, hole); table->entries[index]; index = next_index(table, index)) {
        uint32_t distance_from_home = (index - home_index(table, table->hashes[index])) & mask;
        if (distance_from_home < ((index - hole) & mask)) continue;
        table->entries[hole] = table->entries[index];
        table->hashes[hole] = table->hashes[index];
        hole = index;
    }
    table->entries[hole] = NULL;
    table->count--;
}

void *table_find(const Table *table, uint32_t hash, TableMatch *matches, const void *key) {
    if (!table->count) return NULL;
    for (uint32_t index = home_index(table, hash); table->entries[index]; index = next_index(table, index))
        if (table->hashes[index] == hash && matches(table->entries[index], key)) return table->entries[index];
    return NULL;
}

static bool is_same(const void *entry, const void *key) { return entry == key; }

bool table_has_pointer(const Table *table, const void *pointer) {
    return table_find(table, hash_pointer(pointer), is_same, pointer);
}

void table_add(Table *table, uint32_t hash, void *entry) {
    ASSERT(entry, "a table cannot hold NULL");
    if (table->count >= table->capacity / 4 * 3) resize(table, MAX(2 * table->capacity, SMALLEST_CAPACITY));
    place(table, hash, entry);
    table->count++;
}

void table_remove(Table *table, uint32_t hash, const void *entry) {
    if (!table->count) return;
    for (uint32_t index = home_index(table, hash); table->entries[index]; index = next_index(table, index)) {
        if (table->entries[index] != entry) continue;
        remove_at(table, index);
        shrink_if_sparse(table);
        return;
    }
}

void table_remove_if(Table *table, TableFilter *should_remove, void *context) {
    if (!table->count) return;
    // No entry moves back over a gap, so a walk that starts at one meets each entry once.
    uint32_t gap = 0;
    while (table->entries[gap]) gap++;
    for (uint32_t index = next_index(table, gap); index != gap; index = next_index(table, index))
        while (table->entries[index] && should_remove(table->entries[index], context)) remove_at(table, index);
    shrink_if_sparse(table);
}

void table_free(Table *table) {
    free(table->entries);
    *table = (Table){0};
}

static uint64_t mix_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 32);
}

// Eight bytes a step: class files bring tens of thousands of long names at start-up.
uint32_t hash_bytes(const void *bytes, size_t length) {
    const uint8_t *at = bytes;
    uint64_t hash = length;
    uint64_t word = 0;
    if (length < sizeof word) {
        for (size_t i = 0; i < length; i++) word = word << 8 | at[i];
        return (uint32_t)mix_word(hash << 56, word);
    }
    const uint8_t *last = at + length - sizeof word;
    for (; at < last; at += sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = mix_word(hash, word);
    }
    memcpy(&word, last, sizeof word);
    return (uint32_t)mix_word(hash, word);
}
