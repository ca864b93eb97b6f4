// The interned strings, each in a weak handle. Equal strings have the same coder, so their bytes are compared.
#include "gc/handles.h"
#include "support/table.h"
#include "vm/runtime/known.h"
#include "vm/runtime/object.h"
#include "vm/runtime/strings.h"

#include <string.h>

enum { STRIPE_BITS = 5, SMALL_TABLE_COUNT = 1 << 15, ENTRIES_PER_DEAD_ONE = 16 };

// Stripes keep short the time for which cleaning can hold up a thread.
static struct {
    Lock lock;
    Table handles;
} stripes[1 << STRIPE_BITS] = {[0 ...(1 << STRIPE_BITS) - 1] = {.lock = LOCK_INITIALIZER(RANK_RUNTIME)}};

static bool holds_equal_string(const void *handle, const void *key) {
    Ref candidate = gc_load_weak((Slot *)handle, WEAK_PHANTOM_PEEK), wanted = *(const Ref *)key;
    if (ref_is_null(candidate) || string_length(candidate) != string_length(wanted)) return false;
    Ref one = get_ref(candidate, known.String_value), other = get_ref(wanted, known.String_value);
    return array_length(one) == array_length(other) &&
           memcmp(array_data(one), array_data(other), (size_t)array_length(one)) == 0;
}

Ref string_intern(Ref string) {
    Ref bytes = get_ref(string, known.String_value);
    uint32_t hash = hash_bytes(array_data(bytes), (size_t)array_length(bytes));
    __auto_type stripe = &stripes[hash >> (32 - STRIPE_BITS)];
    LOCKED_SCOPE(&stripe->lock);
    Slot *handle = table_find(&stripe->handles, hash, holds_equal_string, &string);
    if (handle) return gc_load_weak(handle, WEAK_PHANTOM_KEEP_ALIVE);
    table_add(&stripe->handles, hash, weak_handle_new(string));
    return string;
}

Ref string_intern_symbol(JavaThread *thread, const Symbol *symbol) {
    Ref string = string_from_utf8(thread, symbol->text, symbol->length);
    return ref_is_null(string) ? NULL_REF : string_intern(string);
}

static bool release_if_cleared(void *handle, void *context) {
    if (!weak_handle_is_cleared(handle)) return false;
    weak_handle_release(handle);
    return true;
}

// The pass reads the handles in the order of their hashes, at a cache miss each. So a large table waits until enough
// may have died to pay for that.
static bool is_worth_a_pass(void) {
    static uint64_t cleared_before;
    size_t count = weak_handle_count();
    uint64_t cleared = weak_handles_ever_cleared();
    if (count > SMALL_TABLE_COUNT && cleared - cleared_before < count / ENTRIES_PER_DEAD_ONE) return false;
    cleared_before = cleared;
    return true;
}

void strings_drop_dead(void) {
    if (!is_worth_a_pass()) return;
    for (size_t i = 0; i < COUNT_OF(stripes); i++) {
        LOCKED_SCOPE(&stripes[i].lock);
        table_remove_if(&stripes[i].handles, release_if_cleared, NULL);
    }
}
