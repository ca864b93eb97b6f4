// Where each value is needed, for the register allocator. Nodes have rising positions in the order of the code, and a
// value's id becomes its index here. Constants and virtual objects are no values.
#pragma once

#include "vm/compiler/ir.h"

typedef struct Use {
    struct Use *next;
    uint32_t position;
} Use;

typedef struct Death {
    struct Death *next;
    Node *value;
} Death;

typedef struct {
    Node *node;
    Use *uses; // Those that want it in a register, the earliest first.
    uint32_t start, end;
    Node *phi;             // One that it flows into.
    uint8_t argument_slot; // One more than a slot in which it is passed; or zero.
} Lifetime;

typedef struct {
    uint32_t start, end; // The positions of its first and last nodes.
    uint64_t *live_in;   // Without its own phis.
    Block *loop;         // The header of the innermost loop that it is in.
    bool calls_often;    // In a header: most iterations make a call.
    bool has_inner_loop;
} BlockLife;

typedef struct {
    uint32_t value_count, set_words;
    Lifetime *values;
    BlockLife *blocks;
    Death **deaths; // By position: the values that nothing in the block, or after it, needs any more.
    uint32_t max_argument_slots;
    bool makes_java_calls;
} Liveness;

Liveness analyze_liveness(Graph *graph);

static inline bool is_value(const Node *node) { return !is_constant(node) && !node->is_virtual; }
static inline bool set_has(const uint64_t *set, uint32_t id) { return set[id / 64] >> (id % 64) & 1; }
static inline void set_add(uint64_t *set, uint32_t id) { set[id / 64] |= (uint64_t)1 << (id % 64); }
static inline void set_remove(uint64_t *set, uint32_t id) { set[id / 64] &= ~((uint64_t)1 << (id % 64)); }

// `word` is an expression in `word_index` that gives that word of the set.
#define EACH_MEMBER(id, liveness, word)                                                                           \
    for (uint32_t word_index = 0, id; word_index < (liveness)->set_words; word_index++)                           \
        for (uint64_t id##_bits = (word); id##_bits && (id = word_index * 64 + __builtin_ctzll(id##_bits), true); \
             id##_bits &= id##_bits - 1)
