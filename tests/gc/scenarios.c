#include "tests/gc/scenarios.h"

#include "support/vector.h"
#include "tests/gc/host.h"

#include <string.h>

enum { THREAD_COUNT = 4 };

static uint64_t last_cycle;
static Slot *shared;

static void run_for(unsigned cycles, unsigned thread_count, void (*body)(unsigned index)) {
    last_cycle = gc_usage().cycle_count + cycles;
    host_run_threads(thread_count, body);
}

static bool goes_on(void) { return gc_usage().cycle_count < last_cycle; }

static uint32_t random_below(uint64_t *seed, uint32_t limit) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 33) % limit;
}

// The shadow of a thread's graph: node n has the value n, and 0 stands for null. The heap's side hangs from a table.
enum { TABLE_SLOTS = 256 };
typedef struct {
    uint32_t child[2];
    uint32_t checked_round;
} ShadowNode;
typedef struct {
    VECTOR(ShadowNode) nodes;
    uint32_t table[TABLE_SLOTS];
    uint64_t seed;
} Shadow;

static Slot *table_slot(size_t index) { return array_slot(root(0), index); }
static size_t side_offset(uint32_t side) { return side ? RIGHT : LEFT; }

static void add_node(Shadow *shadow, uint32_t index) {
    Ref node = new_node(shadow->nodes.count);
    CHECK(!ref_is_null(node), "out of memory");
    bool keeps_old = random_below(&shadow->seed, 2);
    Ref old = gc_exchange(table_slot(index), node);
    if (keeps_old) put(node, LEFT, old);
    VECTOR_PUSH(&shadow->nodes, (ShadowNode){.child = {keeps_old ? shadow->table[index] : 0}});
    shadow->table[index] = (uint32_t)shadow->nodes.count - 1;
}

static void replace_table_with_clone(void) {
    Ref clone = new_refs(TABLE_SLOTS);
    gc_copy_object(clone, root(0));
    set_root(0, clone);
}

// Garbage of all sizes, which must come zeroed and is left dirty.
static void make_garbage(Shadow *shadow) {
    int32_t length = 1 << random_below(&shadow->seed, 20);
    Ref bytes = new_bytes(length);
    CHECK(!ref_is_null(bytes), "out of memory");
    char *data = array_data(bytes);
    CHECK(!data[0] && !memcmp(data, data + 1, (size_t)length - 1), "a new array of %d bytes is not zero", length);
    memset(data, 0x55, (size_t)length);
}

static void mutate(Shadow *shadow) {
    uint32_t to = random_below(&shadow->seed, TABLE_SLOTS - 8);
    uint32_t from = random_below(&shadow->seed, TABLE_SLOTS - 8);
    uint32_t side = random_below(&shadow->seed, 2);
    uint32_t choice = random_below(&shadow->seed, 1000);
    uint32_t *child = &shadow->nodes.items[shadow->table[from]].child[side];
    if (choice < 400 || !shadow->table[from]) {
        add_node(shadow, to);
    } else if (choice < 650) { // Moves what may be the only reference from a node to the table.
        gc_store(table_slot(to), gc_exchange(ref_slot(gc_load(table_slot(from)), side_offset(side)), NULL_REF));
        shadow->table[to] = *child;
        *child = 0;
    } else if (choice < 950) {
        put(gc_load(table_slot(from)), side_offset(side), gc_load(table_slot(to)));
        *child = shadow->table[to];
    } else if (choice < 990) {
        gc_copy_slots(table_slot(to), table_slot(from), 7);
        memmove(&shadow->table[to], &shadow->table[from], 7 * sizeof(uint32_t));
    } else if (choice < 995) {
        replace_table_with_clone();
    } else {
        make_garbage(shadow);
    }
    safepoint();
}

static void check_against_shadow(Shadow *shadow, uint32_t round) {
    VECTOR(struct Pair {
        Slot *slot;
        uint32_t expected;
    })
    pairs = {0};
    for (size_t i = 0; i < TABLE_SLOTS; i++) VECTOR_PUSH(&pairs, (struct Pair){table_slot(i), shadow->table[i]});
    while (pairs.count) {
        struct Pair pair = VECTOR_POP(&pairs);
        Ref node = gc_load(pair.slot);
        uintptr_t found = ref_is_null(node) ? 0 : value_of(node);
        CHECK(found == pair.expected, "the heap has node %lu where its shadow has %u", found, pair.expected);
        if (!found || shadow->nodes.items[found].checked_round == round) continue;
        shadow->nodes.items[found].checked_round = round;
        for (uint32_t side = 0; side < 2; side++)
            VECTOR_PUSH(&pairs,
                        (struct Pair){ref_slot(node, side_offset(side)), shadow->nodes.items[found].child[side]});
    }
    VECTOR_FREE(&pairs);
}

static void mutate_own_graph(unsigned index) {
    Shadow shadow = {.seed = index + 1};
    VECTOR_PUSH(&shadow.nodes, (ShadowNode){0});
    set_root(0, new_refs(TABLE_SLOTS));
    for (uint32_t round = 1; round == 1 || goes_on(); round++) {
        for (int i = 0; i < 2000; i++) mutate(&shadow);
        check_against_shadow(&shadow, round);
    }
    VECTOR_FREE(&shadow.nodes);
}

void scenario_shadow_graph(unsigned cycles) { run_for(cycles, THREAD_COUNT, mutate_own_graph); }

enum { COUNTER_COUNT = 512, HASH_UNIT = 1 << STATUS_HASH_SHIFT };
static AtomicWord increment_count;

// The hash bits count too, so that a lost change of the header shows.
static void increment_counters(unsigned index) {
    uint64_t seed = index + 1;
    do {
        for (int i = 0; i < 1000; i++, safepoint()) {
            Ref node = gc_load(array_slot(gc_load(shared), random_below(&seed, COUNTER_COUNT)));
            word_add_acq_rel(counter_of(node), 1);
            u32_add_acq_rel(object_status(node), HASH_UNIT);
        }
        word_add_acq_rel(&increment_count, 1000);
    } while (goes_on());
}

void scenario_shared_counters(unsigned cycles) {
    set_root(0, new_refs(COUNTER_COUNT));
    for (size_t i = 0; i < COUNTER_COUNT; i++) put_new_node(0, ARRAY_DATA_OFFSET + i * SLOT_BYTES, i);
    shared = strong_handle_new(root(0));
    word_store(&increment_count, 0);
    run_for(cycles, THREAD_COUNT, increment_counters);
    uintptr_t sum = 0;
    for (size_t i = 0; i < COUNTER_COUNT; i++) {
        Ref node = gc_load(array_slot(root(0), i));
        uintptr_t count = word_load(counter_of(node));
        CHECK(u32_load(object_status(node)) / HASH_UNIT == count, "node %zu has lost a change of its header", i);
        sum += count;
    }
    CHECK(sum == word_load(&increment_count), "%lu of %lu increments are left", sum, word_load(&increment_count));
    strong_handle_release(shared);
}

// Thread 0 steps the slot through old nodes, which are the ones that get copied, and appends one at each step.
static void raise_or_watch_slot(unsigned index) {
    uintptr_t highest = 0;
    if (index == 0) {
        set_root(1, get(gc_load(shared), RIGHT));
        for (uintptr_t value = 1; value < 5000; value++) {
            put_new_node(1, LEFT, value);
            set_root(1, get(root(1), LEFT));
        }
    }
    while (goes_on()) {
        safepoint();
        Slot *slot = ref_slot(gc_load(shared), RIGHT);
        Ref node = gc_load(slot);
        CHECK(value_of(node) >= highest, "the slot went back from %lu to %lu", highest, value_of(node));
        highest = value_of(node);
        if (index != 0) continue;
        CHECK(ref_same(gc_compare_and_exchange(slot, node, get(node, LEFT)), node), "an uncontended CAS failed");
        highest++;
        put_new_node(1, LEFT, value_of(root(1)) + 1);
        set_root(1, get(root(1), LEFT));
    }
}

void scenario_rising_slot(unsigned cycles) {
    set_root(0, new_node(0));
    put_new_node(0, RIGHT, 0);
    shared = strong_handle_new(root(0));
    run_for(cycles, 3, raise_or_watch_slot);
    strong_handle_release(shared);
}

enum { WEAK_COUNT = 64 };

// A referent that is got in time is kept in a root for a while; whatever is got must be whole.
static void revive_referents(unsigned index) {
    uint64_t seed = index + 1;
    Slot *handles[WEAK_COUNT] = {0};
    set_root(0, new_refs(WEAK_COUNT));
    for (; goes_on(); safepoint()) {
        uint32_t at = random_below(&seed, WEAK_COUNT);
        Ref reference = gc_load(array_slot(root(0), at));
        if (handles[at] && random_below(&seed, 64)) {
            Ref node =
                at % 2 ? referent_of(reference, WEAK_KEEP_ALIVE) : gc_load_weak(handles[at], WEAK_PHANTOM_KEEP_ALIVE);
            CHECK(ref_is_null(node) || value_of(get(node, LEFT)) == at, "referent %u has been damaged", at);
            set_root(2 + (int)random_below(&seed, 8), node);
            continue;
        }
        set_root(1, new_node(at));
        put_new_node(1, LEFT, at);
        if (handles[at]) weak_handle_release(handles[at]);
        handles[at] = weak_handle_new(root(1));
        reference = new_reference(classes.weak, 1);
        gc_store(array_slot(root(0), at), reference);
        take_pending_count();
    }
    for (size_t i = 0; i < WEAK_COUNT; i++)
        if (handles[i]) weak_handle_release(handles[i]);
}

void scenario_weak_churn(unsigned cycles) { run_for(cycles, THREAD_COUNT, revive_referents); }

// Reverses the shared list, so that a thread that had missed a barrier would lose its nodes.
static void reverse_shared_list(unsigned index) {
    set_root(0, gc_exchange(shared, NULL_REF));
    if (ref_is_null(root(0))) return;
    while (!ref_is_null(root(0))) {
        Ref node = root(0);
        set_root(0, gc_exchange(ref_slot(node, LEFT), root(1)));
        set_root(1, node);
    }
    gc_store(shared, root(1));
}

void scenario_thread_churn(unsigned cycles) {
    set_root(0, NULL_REF);
    push_nodes(0, 300);
    shared = strong_handle_new(root(0));
    set_root(0, NULL_REF);
    last_cycle = gc_usage().cycle_count + cycles;
    while (goes_on()) host_run_threads(THREAD_COUNT, reverse_shared_list);
    CHECK(list_length(gc_load(shared)) == 300, "the list has %zu nodes", list_length(gc_load(shared)));
    strong_handle_release(shared);
}
