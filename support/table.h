// A hash set of pointers, by open addressing. An entry carries its own key.
//
// Invariant: no entry is NULL. The table grows and shrinks with its count. The caller does any locking.
#pragma once

#include "support/base.h"

// All zeroes is an empty table.
typedef struct {
    void **entries; // NULL where there is none.
    uint32_t *hashes;
    uint32_t count, capacity;
} Table;

typedef bool TableMatch(const void *entry, const void *key);
typedef bool TableFilter(void *entry, void *context);

void *table_find(const Table *table, uint32_t hash, TableMatch *matches, const void *key);
void table_add(Table *table, uint32_t hash, void *entry);
void table_remove(Table *table, uint32_t hash, const void *entry);
// Asks about each entry once. `should_remove` may free the entry that it says yes to.
void table_remove_if(Table *table, TableFilter *should_remove, void *context);
void table_free(Table *table);

uint32_t hash_bytes(const void *bytes, size_t length);
static inline uint32_t hash_pointer(const void *pointer) {
    return (uint32_t)(((uintptr_t)pointer * 0x9e3779b97f4a7c15U) >> 32);
}
bool table_has_pointer(const Table *table, const void *pointer); // In a table whose hashes are hash_pointer().
