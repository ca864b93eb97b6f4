// An object that is only loaded from, stored into and named by frame states is never allocated. Its fields become
// values, and each frame state that names it says what they hold, for deoptimization to make it after all.
#include "vm/compiler/passes/passes.h"

// An object that was stored only into one that has gone can go in the next round.
enum { MAX_ROUNDS = 3, MAX_ARRAY_LENGTH = 16, MAX_FIELDS = 128 };

typedef struct {
    Graph *graph;
    unsigned candidate_count, field_count;
    Node *stores[MAX_FIELDS]; // One store into each field of the candidates, which are marked.
    Node *zeroes[MAX_FIELDS];
    Node *values[MAX_FIELDS]; // What the fields hold here; NULL where the object does not exist.
    Node ***values_after;     // By block.
    Node *current;
} Replacer;

static bool is_small_allocation(const Node *node) {
    if (node->operation != IR_NEW_ARRAY) return node->operation == IR_NEW;
    return is_constant(node->inputs[0]) && (uint64_t)node->inputs[0]->number <= MAX_ARRAY_LENGTH;
}

static bool is_plain_access(const Node *node) {
    return (node->operation == IR_LOAD || node->operation == IR_STORE) && !node->inputs[1] && node->alias < ALIAS_COUNT;
}

// A length may have become a constant only after the access was built. Its check will fail, but deoptimization would
// then store the element, as it does every field.
static bool is_past_the_end(const Node *access) {
    const Node *array = access->inputs[0];
    return array->operation == IR_NEW_ARRAY && is_constant(array->inputs[0]) &&
           (access->number - ARRAY_DATA_OFFSET) >> type_size_shift(access->type) >= array->inputs[0]->number;
}

static void reject(Replacer *replacer, Node *node) {
    replacer->candidate_count -= node->is_marked;
    node->is_marked = false;
}

static int find_field(const Replacer *replacer, const Node *access) {
    for (unsigned i = 0; i < replacer->field_count; i++)
        if (replacer->stores[i]->inputs[0] == access->inputs[0] && replacer->stores[i]->number == access->number)
            return (int)i;
    return -1;
}

// A phi may come before its input, so all are marked before any is rejected.
static void find_candidates(Replacer *replacer) {
    EACH_BLOCK(block, replacer->graph) {
        EACH_NODE(node, block) replacer->candidate_count += node->is_marked = is_small_allocation(node);
    }
    EACH_BLOCK(block, replacer->graph) {
        EACH_NODE(node, block) {
            bool spares_base = is_plain_access(node) && !is_past_the_end(node);
            for (uint32_t i = spares_base; i < node->input_count; i++)
                if (node->inputs[i]) reject(replacer, node->inputs[i]);
        }
    }
}

static void find_fields(Replacer *replacer) {
    EACH_BLOCK(block, replacer->graph) {
        EACH_NODE(node, block) {
            if (node->operation != IR_STORE || !node->inputs[0]->is_marked || find_field(replacer, node) >= 0) continue;
            if (replacer->field_count == MAX_FIELDS) {
                reject(replacer, node->inputs[0]);
                continue;
            }
            replacer->zeroes[replacer->field_count] = node_new_number(replacer->graph, node->inputs[2]->kind, 0);
            replacer->stores[replacer->field_count++] = node;
        }
    }
}

// A loop's phi gets its second input when the loop's end is reached. Until then its `number` is its field.
static Node *merge_field(Replacer *replacer, Block *block, unsigned field) {
    Node *first = replacer->values_after[block->predecessors[0]->index][field];
    bool differs = block->loop_end;
    if (!first || !block_dominates(replacer->stores[field]->inputs[0]->block, block->dominator)) return NULL;
    unsigned known_count = block->loop_end ? 1 : block->predecessor_count;
    for (unsigned i = 1; i < known_count; i++)
        differs |= replacer->values_after[block->predecessors[i]->index][field] != first;
    if (!differs) return first;
    Node *phi = node_new(replacer->graph, IR_PHI, first->kind, block->predecessor_count);
    for (unsigned i = 0; i < known_count; i++)
        phi->inputs[i] = replacer->values_after[block->predecessors[i]->index][field];
    phi->number = field;
    block_insert(block, phi, block->first);
    return phi;
}

static void describe(Node **value, void *context) {
    Replacer *replacer = context;
    Node *allocation = *value, *user = replacer->current;
    if (!allocation->is_marked) return;
    for (VirtualState *virtual = user->virtuals; virtual; virtual = virtual->next)
        if (virtual->allocation == allocation) return;
    unsigned count = 0;
    for (unsigned i = 0; i < replacer->field_count; i++) count += replacer->stores[i]->inputs[0] == allocation;
    Arena *arena = &replacer->graph->arena;
    VirtualState *virtual = ARENA_NEW(arena, VirtualState);
    *virtual = (VirtualState){user->virtuals, allocation, 0, ARENA_NEW_ARRAY(arena, Node *, count),
                              ARENA_NEW_ARRAY(arena, Node *, count)};
    for (unsigned i = 0; i < replacer->field_count; i++) {
        if (replacer->stores[i]->inputs[0] != allocation) continue;
        virtual->stores[virtual->count] = replacer->stores[i];
        virtual->values[virtual->count++] = replacer->values[i];
    }
    user->virtuals = virtual;
}

static void rewrite(Replacer *replacer, Node *node) {
    if (node->is_marked) {
        for (unsigned i = 0; i < replacer->field_count; i++)
            if (replacer->stores[i]->inputs[0] == node) replacer->values[i] = replacer->zeroes[i];
    } else if (is_plain_access(node) && node->inputs[0]->is_marked) {
        int field = find_field(replacer, node);
        if (node->operation == IR_LOAD) {
            node->replacement = field >= 0 ? replacer->values[field] : node_new_number(replacer->graph, node->kind, 0);
        } else {
            replacer->values[field] = node->inputs[2];
            block_remove(node);
        }
    } else if (node->state) {
        replacer->current = node;
        node_each_state_value(node, ++replacer->graph->visit, describe, replacer);
    }
}

static void rewrite_block(Replacer *replacer, Block *block) {
    for (unsigned i = 0; i < replacer->field_count; i++)
        replacer->values[i] = block->dominator ? merge_field(replacer, block, i) : NULL;
    EACH_NODE(node, block) rewrite(replacer, node);
    replacer->values_after[block->index] =
        arena_copy(&replacer->graph->arena, replacer->values, replacer->field_count * sizeof(Node *));
    Block *header = block->successor_count ? block->successors[0].to : NULL;
    if (!header || header->loop_end != block) return;
    for (Node *phi = header->first; phi->operation == IR_PHI; phi = phi->next)
        if (!phi->inputs[1]) phi->inputs[1] = replacer->values[phi->number];
}

static bool run_round(Graph *graph) {
    Replacer replacer = {.graph = graph};
    find_candidates(&replacer);
    if (!replacer.candidate_count) return false;
    find_fields(&replacer);
    replacer.values_after = ARENA_NEW_ARRAY(&graph->arena, Node **, graph->blocks.count);
    EACH_BLOCK(block, graph) rewrite_block(&replacer, block);
    EACH_BLOCK(block, graph) {
        EACH_NODE(node, block) {
            node->is_virtual = node->is_marked;
            node->is_marked = false;
            if (node->is_virtual) block_remove(node);
        }
    }
    graph_apply_replacements(graph);
    remove_redundant_phis(graph);
    return true;
}

void replace_scalars(Graph *graph) {
    for (int round = 0; graph->has_allocations && round < MAX_ROUNDS; round++)
        if (!run_round(graph)) return;
}
