// A counted loop that has no effect takes all its remaining steps at once, at the end of its first round. Each of its
// values that is used afterwards must grow by the same amount in every round.
#include "vm/compiler/passes/passes.h"

static bool is_harmless(const Block *header, const Node *node) {
    if (node->operation == IR_BRANCH)
        return loop_contains(header, node->block->successors[0].to->last) &&
               loop_contains(header, node->block->successors[1].to->last);
    if (node->operation == IR_POLL) return node->block == header; // An inner loop might never end.
    return node->operation == IR_GOTO || node->operation == IR_PHI || ir_properties(node->operation) & PURE;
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

// The frame state of the poll does not count, since the poll goes too.
static bool are_results_linear(const CountedLoop *loop) {
    Graph *graph = loop->preheader.graph;
    Needs needs = {loop->preheader.header, {0}};
    uint32_t visit = ++graph->visit;
    EACH_BLOCK(block, graph) {
        EACH_NODE(node, block) {
            if (loop_contains(needs.header, node) && node != loop->test) continue;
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

static void skip_to_end(const CountedLoop *loop) {
    Block *header = loop->preheader.header;
    Node *counter = as_kind(loop, KIND_LONG, loop->counter), *limit = as_kind(loop, KIND_LONG, loop->limit);
    Node *rounds = loop_add_at_end(loop, IR_SUBTRACT, KIND_LONG, loop->step > 0 ? limit : counter,
                                   loop->step > 0 ? counter : limit);
    for (Node *phi = header->first; phi->operation == IR_PHI; phi = phi->next) {
        Node *step = loop_step_of(header, phi);
        if (!step) continue;
        Node *gain = loop_add_at_end(loop, IR_MULTIPLY, phi->kind, as_kind(loop, phi->kind, rounds), step);
        phi->inputs[1] = loop_add_at_end(loop, IR_ADD, phi->kind, phi, gain);
    }
    EACH_NODE(node, header) if (node->operation == IR_POLL) block_remove(node);
}

void skip_empty_loops(Graph *graph) {
    if (!graph->has_loops) return;
    EACH_BLOCK(header, graph) {
        CountedLoop loop;
        if (counted_loop_find(&loop, graph, header) && !loop.is_inclusive && is_empty(&loop) &&
            are_results_linear(&loop))
            skip_to_end(&loop);
    }
}
