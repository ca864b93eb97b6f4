// A counted loop that has no effect takes all its remaining steps at once, at the end of its first round. Each of its
// values that is used afterwards must grow by the same amount in every round.
#include "vm/compiler/passes/passes.h"
#include <stdlib.h>

static bool is_harmless(const Block *header, const Node *node) {
    if (node->operation == IR_BRANCH || node->operation == IR_GOTO) {
        const Edge *edges = node->block->successors;
        return loop_contains(header, edges[0].to->last) &&
               loop_contains(header, edges[node->block->successor_count - 1].to->last);
    }
    if (node->operation == IR_POLL) return node->block == header; // An inner loop might never end.
    if (node->operation == IR_DIVIDE) return is_constant(node->inputs[1]);
    return node->operation == IR_PHI || ir_properties(node->operation) & PURE;
}

static bool is_empty(const CountedLoop *loop) {
    const Block *header = loop->preheader.header;
    for (uint32_t i = header->index; i <= header->loop_end->index; i++)
        for (const Node *node = loop->preheader.graph->blocks.items[i]->first; node; node = node->next)
            if (node != loop->test && !is_harmless(header, node)) return false;
    return true;
}

typedef struct {
    const Block *header;
    VECTOR(Node *) nodes;
} Needs;

static void need(Node **value, void *context) {
    Needs *needs = context;
    if ((*value)->is_marked || !loop_contains(needs->header, *value)) return;
    (*value)->is_marked = true;
    VECTOR_PUSH(&needs->nodes, *value);
}

// Otherwise the counter may overflow and go round for ever, and the loop keeps its poll.
static bool surely_ends(const CountedLoop *loop) {
    Range limit = node_range(loop->limit);
    int64_t most = loop->counter->kind == KIND_INT ? INT32_MAX : INT64_MAX,
            overshoot = abs(loop->step) - !loop->is_inclusive;
    return loop->step > 0 ? limit.high <= most - overshoot : limit.low >= -most - 1 + overshoot;
}

static bool are_results_linear(const CountedLoop *loop) {
    Graph *graph = loop->preheader.graph;
    Needs needs = {loop->preheader.header, {0}};
    uint32_t visit = ++graph->visit;
    EACH_BLOCK(block, graph) {
        EACH_NODE(node, block) {
            bool stays = node == loop->test || (node->operation == IR_POLL && !surely_ends(loop));
            if (loop_contains(needs.header, node) && !stays) continue;
            node_each_input(node, need, &needs);
            node_each_state_value(node, visit, need, &needs);
        }
    }
    bool are_linear = true;
    for (size_t i = 0; i < needs.nodes.count; i++) {
        Node *node = needs.nodes.items[i];
        are_linear &= node->operation != IR_PHI || loop_step_of(needs.header, node);
        node_each_input(node, need, &needs);
    }
    while (needs.nodes.count) VECTOR_POP(&needs.nodes)->is_marked = false;
    VECTOR_FREE(&needs.nodes);
    return are_linear;
}

static Node *as_kind(const CountedLoop *loop, Kind kind, Node *value) {
    return value->kind == kind ? value : loop_add_at_end(loop, IR_CONVERT, kind, value, NULL);
}

static Node *with_number(const CountedLoop *loop, IrOperation operation, Node *left, int64_t right) {
    return loop_add_at_end(loop, operation, KIND_LONG, left, node_new_number(loop->preheader.graph, KIND_LONG, right));
}

// With the one that is ending.
static Node *count_remaining_rounds(const CountedLoop *loop) {
    Node *counter = as_kind(loop, KIND_LONG, loop->counter), *limit = as_kind(loop, KIND_LONG, loop->limit);
    Node *distance = loop_add_at_end(loop, IR_SUBTRACT, KIND_LONG, loop->step > 0 ? limit : counter,
                                     loop->step > 0 ? counter : limit);
    distance = with_number(loop, IR_ADD, distance, abs(loop->step) - !loop->is_inclusive);
    return abs(loop->step) == 1 ? distance : with_number(loop, IR_DIVIDE, distance, abs(loop->step));
}

static void skip_to_end(const CountedLoop *loop) {
    Block *header = loop->preheader.header;
    Node *rounds = count_remaining_rounds(loop);
    for (Node *phi = header->first; phi->operation == IR_PHI; phi = phi->next) {
        Node *step = loop_step_of(header, phi);
        if (!step) continue;
        Node *gain = loop_add_at_end(loop, IR_MULTIPLY, phi->kind, as_kind(loop, phi->kind, rounds), step);
        phi->inputs[1] = loop_add_at_end(loop, IR_ADD, phi->kind, phi, gain);
    }
    EACH_NODE(node, header) if (node->operation == IR_POLL && surely_ends(loop)) block_remove(node);
}

void skip_empty_loops(Graph *graph) {
    for (size_t i = graph->blocks.count; graph->has_loops && i-- > 0;) { // Inner loops come first.
        CountedLoop loop;
        if (!counted_loop_find(&loop, graph, graph->blocks.items[i])) continue;
        bool can_divide = loop.counter->kind == KIND_INT || abs(loop.step) == 1; // A distance of longs has 64 bits.
        if (can_divide && is_empty(&loop) && are_results_linear(&loop)) skip_to_end(&loop);
    }
}
