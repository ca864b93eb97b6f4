#include "support/arena.h"
#include "support/table.h"
#include "support/vector.h"

#include <criterion/criterion.h>
#include <string.h>

enum { KEYS = 3000 };

typedef struct {
    bool is_present;
    int times_asked;
} Entry;

static Entry entries[KEYS];

static bool is_same(const void *entry, const void *key) { return entry == key; }
// Few distinct hashes make long runs that wrap around the end of the table.
static uint32_t poor_hash(const Entry *entry) { return (uint32_t)(entry - entries) % 97; }

static void assert_table_matches_model(const Table *table) {
    uint32_t count = 0;
    for (Entry *entry = entries; entry < entries + KEYS; entry++) {
        if (entry->is_present != (table_find(table, poor_hash(entry), is_same, entry) != NULL))
            cr_assert_fail("the table is wrong about entry %td", entry - entries);
        count += entry->is_present;
    }
    cr_assert_eq(table->count, count);
}

Test(table, agrees_with_a_model_under_random_changes) {
    Table table = {0};
    unsigned seed = 1;
    for (int step = 0; step < 20000; step++) {
        Entry *entry = &entries[rand_r(&seed) % KEYS];
        if (entry->is_present)
            table_remove(&table, poor_hash(entry), entry);
        else
            table_add(&table, poor_hash(entry), entry);
        entry->is_present = !entry->is_present;
        if (step % 1000 == 0) assert_table_matches_model(&table);
    }
    table_free(&table);
}

static bool remove_nine_in_ten(void *untyped, void *context) {
    Entry *entry = untyped;
    entry->times_asked++;
    entry->is_present = (entry - entries) % 10 == 0;
    return !entry->is_present;
}

Test(table, filtering_asks_once_about_each_entry_and_shrinks) {
    Table table = {0};
    for (Entry *entry = entries; entry < entries + KEYS; entry++) table_add(&table, poor_hash(entry), entry);
    uint32_t full_capacity = table.capacity;
    table_remove_if(&table, remove_nine_in_ten, NULL);
    for (int i = 0; i < KEYS; i++) cr_assert_eq(entries[i].times_asked, 1);
    assert_table_matches_model(&table);
    cr_assert_lt(table.capacity, full_capacity);
    table_free(&table);
}

Test(table, every_byte_counts_in_a_hash) {
    char bytes[40] = {0};
    for (size_t length = 1; length <= sizeof bytes; length++) {
        uint32_t plain = hash_bytes(bytes, length);
        cr_assert_neq(plain, hash_bytes(bytes, length - 1));
        for (size_t i = 0; i < length; i++) {
            bytes[i] = 1;
            cr_assert_neq(hash_bytes(bytes, length), plain, "byte %zu of %zu", i, length);
            bytes[i] = 0;
        }
    }
}

Test(arena, blocks_are_zeroed_aligned_and_apart) {
    enum { BLOCKS = 400 };
    Arena arena = {0};
    uint8_t *blocks[BLOCKS];
    size_t sizes[BLOCKS];
    unsigned seed = 2;
    for (int i = 0; i < BLOCKS; i++) {
        sizes[i] = i % 50 == 49 ? 100000 : rand_r(&seed) % 700;
        blocks[i] = arena_allocate(&arena, sizes[i]);
        cr_assert(blocks[i] && (uintptr_t)blocks[i] % 8 == 0);
        for (size_t j = 0; j < sizes[i]; j++)
            if (blocks[i][j]) cr_assert_fail("block %d is not zeroed", i);
        memset(blocks[i], i % 255 + 1, sizes[i]);
    }
    for (int i = 0; i < BLOCKS; i++)
        for (size_t j = 0; j < sizes[i]; j++)
            if (blocks[i][j] != i % 255 + 1) cr_assert_fail("block %d was overwritten", i);
    arena_free(&arena);
    cr_assert_eq(arena.reserved_bytes, 0);
}

Test(arena, starts_small) {
    Arena arena = {0};
    cr_assert_str_eq(arena_copy(&arena, "text", 5), "text");
    cr_assert_leq(arena.reserved_bytes, KB);
    arena_free(&arena);
}

Test(vector, keeps_its_items_as_it_grows) {
    VECTOR(int) numbers = {0};
    VECTOR_PUSH(&numbers, 0);
    for (int i = 1; i < 1000; i++) VECTOR_PUSH(&numbers, numbers.items[i - 1] + 1);
    for (int i = 999; i >= 0; i--) cr_assert_eq(VECTOR_POP(&numbers), i);
    VECTOR_FREE(&numbers);
}
