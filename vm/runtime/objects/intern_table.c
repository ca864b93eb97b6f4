// The interned strings, each in a weak handle. Equal strings have the same coder, so their bytes are compared.
#include "gc/handles.h"
#include "support/table.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/long_work.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/objects/strings.h"

#include <string.h>

enum { STRIPE_BITS = 5, SMALL_TABLE_COUNT = 1 << 15, ENTRIES_PER_DEAD_ONE = 16 };

// Stripes keep short the time for which cleaning can hold up a thread.
typedef struct {
    Lock lock;
    Table handles;
} Stripe;
static Stripe stripes[1 << STRIPE_BITS] = {[0 ...(1 << STRIPE_BITS) - 1] = {.lock = LOCK_INITIALIZER(RANK_RUNTIME)}};

// The string that is wanted has the first handle. Those after it are strings that have been found to differ.
typedef struct {
    JavaThread *thread;
    Handle wanted;
} Search;

static Ref value_of(Ref string) { return get_ref(string, known.String_value); }
static size_t size_bytes_of(Ref string) { return (size_t)array_length(value_of(string)); }
static bool is_long(Ref string) { return size_bytes_of(string) > PIECE_BYTES; }

// Long strings are not compared under the lock, where no other thread that wants it could poll.
static bool may_be_equal(const void *handle, const void *context) {
    const Search *search = context;
    Ref candidate = gc_load_weak((Slot *)handle, WEAK_PHANTOM_PEEK), wanted = deref(search->wanted);
    if (ref_is_null(candidate) || string_length(candidate) != string_length(wanted)) return false;
    if (size_bytes_of(candidate) != size_bytes_of(wanted)) return false;
    if (!is_long(wanted))
        return memcmp(array_data(value_of(candidate)), array_data(value_of(wanted)), size_bytes_of(wanted)) == 0;
    for (const Root *different = search->wanted.root + 1; different < search->thread->handles_top; different++)
        if (ref_same(root_get(*different), candidate)) return false;
    return true;
}

static uint32_t hash_of(Ref string) {
    const void *data = array_data(value_of(string));
    size_t size_bytes = size_bytes_of(string);
    LONG_WORK_SCOPE(value_of(string), size_bytes);
    return hash_bytes(data, size_bytes);
}

// Cleaning holds a stripe for as long as it takes to read it all, so the thread waits where no pause waits for it.
static void lock_stripe(JavaThread *thread, Stripe *stripe) {
    while (UNLIKELY(!lock_try_acquire(&stripe->lock))) {
        BLOCKED_SCOPE(thread_mutator(thread));
        LOCKED_SCOPE(&stripe->lock);
    }
}

static Ref find_or_add(const Search *search, uint32_t hash) {
    Stripe *stripe = &stripes[hash >> (32 - STRIPE_BITS)];
    lock_stripe(search->thread, stripe);
    Slot *handle = table_find(&stripe->handles, hash, may_be_equal, search);
    if (!handle) table_add(&stripe->handles, hash, weak_handle_new(deref(search->wanted)));
    Ref found = handle ? gc_load_weak(handle, WEAK_PHANTOM_KEEP_ALIVE) : deref(search->wanted);
    lock_release(&stripe->lock);
    return found;
}

Ref string_intern(JavaThread *thread, Ref string) {
    HANDLE_SCOPE(thread);
    Search search = {thread, handle_new(thread, string)};
    uint32_t hash = hash_of(string);
    for (;;) {
        Ref found = find_or_add(&search, hash);
        if (LIKELY(!is_long(found)) || ref_same(found, deref(search.wanted))) return found;
        Handle candidate = handle_new(thread, found);
        if (byte_arrays_are_equal(thread, value_of(found), value_of(deref(search.wanted)))) return deref(candidate);
    }
}

Ref string_intern_symbol(JavaThread *thread, const Symbol *symbol) {
    Ref string = string_from_utf8(thread, symbol->text, symbol->length);
    return ref_is_null(string) ? NULL_REF : string_intern(thread, string);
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
