// A counted loop that has no effect takes all its remaining steps at once, at the end of its first round. Each of its
// values that is used afterwards must grow by the same amount in every round.
#include "vm/compiler/passes/passes.h"

typedef struct {
    Graph *graph;
    Block *header;
    Node *counter, *limit;
    int64_t step; // One up or one down.
    VECTOR(Node *) needed;
} Loop;

// What the phi gains in a round, if that is the same in all.
static Node *step_of(const Block *header, const Node *phi) {
    if (phi->operation != IR_PHI || phi->block != header || (phi->kind != KIND_INT && phi->kind != KIND_LONG))
        return NULL;
    const Node *next = phi->inputs[1];
    return next->operation == IR_ADD && next->inputs[0] == phi && !loop_contains(header, next->inputs[1])
               ? next->inputs[1]
               : NULL;
}

static bool try_count(Loop *loop, Test goes_on) {
    if (goes_on.predicate.relation != IS_LESS && goes_on.predicate.relation != IS_GREATER) return false;
    if (!loop_contains(loop->header, goes_on.left)) goes_on = test_swapped(goes_on);
    const Node *step = step_of(loop->header, goes_on.left);
    loop->counter = goes_on.left;
    loop->limit = goes_on.right;
    loop->step = goes_on.predicate.relation == IS_LESS ? 1 : -1;
    return step && is_number(step, loop->step) && !loop_contains(loop->header, loop->limit);
}

// Its one way out is the test in its header.
static bool is_empty(Loop *loop) {
    Block *header = loop->header;
    unsigned exit_count = 0;
    for (uint32_t i = header->index; i <= header->loop_end->index; i++) {
        Block *block = loop->graph->blocks.items[i];
        EACH_NODE(node, block) {
            bool is_plain = node->operation == IR_GOTO || node->operation == IR_POLL ||
                            ir_properties(node->operation) & PURE || node->operation == IR_PHI;
            if (is_plain) continue;
            if (node->operation != IR_GUARD && node->operation != IR_BRANCH) return false;
            bool is_branch = node->operation == IR_BRANCH;
            bool leaves_if_so = is_branch && !loop_contains(header, block->successors[0].to->last);
            if (is_branch && !leaves_if_so && loop_contains(header, block->successors[1].to->last)) continue;
            if (block != header || exit_count++ ||
                !try_count(loop, leaves_if_so ? test_negated(node_test(node)) : node_test(node)))
                return false;
        }
        if (block != header && block->loop_end) return false; // It might never end.
    }
    return exit_count == 1;
}

static void need(Node **value, void *context) {
    Loop *loop = context;
    if ((*value)->is_marked || !loop_contains(loop->header, *value)) return;
    (*value)->is_marked = true;
    VECTOR_PUSH(&loop->needed, *value);
}

// The frame state of the poll does not count, since the poll goes too.
static bool are_results_linear(Loop *loop) {
    uint32_t visit = ++loop->graph->visit;
    for (size_t i = loop->header->index; i < loop->graph->blocks.count; i++) {
        EACH_NODE(node, loop->graph->blocks.items[i]) {
            if (loop_contains(loop->header, node) && node->operation != IR_GUARD) continue;
            node_each_input(node, need, loop);
            node_each_state_value(node, visit, need, loop);
        }
    }
    for (size_t i = 0; i < loop->header->index; i++) // The back edges of the loops around it.
        for (Node *phi = loop->graph->blocks.items[i]->first; phi->operation == IR_PHI; phi = phi->next)
            node_each_input(phi, need, loop);
    bool are_linear = true;
    for (size_t i = 0; i < loop->needed.count; i++) {
        Node *node = loop->needed.items[i];
        are_linear &= node->operation != IR_PHI || step_of(loop->header, node);
        node_each_input(node, need, loop);
    }
    while (loop->needed.count) VECTOR_POP(&loop->needed)->is_marked = false;
    VECTOR_FREE(&loop->needed);
    return are_linear;
}

static Node *add_at_end(Loop *loop, IrOperation operation, Kind kind, Node *left, Node *right) {
    Node *node = node_new(loop->graph, operation, kind, right ? 2 : 1);
    node->type = kind == KIND_LONG ? TYPE_LONG : TYPE_INT;
    node->inputs[0] = left;
    if (right) node->inputs[1] = right;
    block_insert(loop->header->loop_end, node, loop->header->loop_end->last);
    return node;
}

static Node *as_kind(Loop *loop, Kind kind, Node *value) {
    return value->kind == kind ? value : add_at_end(loop, IR_CONVERT, kind, value, NULL);
}

static void skip_to_end(Loop *loop) {
    Node *counter = as_kind(loop, KIND_LONG, loop->counter), *limit = as_kind(loop, KIND_LONG, loop->limit);
    Node *rounds =
        add_at_end(loop, IR_SUBTRACT, KIND_LONG, loop->step > 0 ? limit : counter, loop->step > 0 ? counter : limit);
    for (Node *phi = loop->header->first; phi->operation == IR_PHI; phi = phi->next) {
        Node *step = step_of(loop->header, phi);
        if (!step) continue;
        Node *gain = add_at_end(loop, IR_MULTIPLY, phi->kind, as_kind(loop, phi->kind, rounds), step);
        phi->inputs[1] = add_at_end(loop, IR_ADD, phi->kind, phi, gain);
    }
    EACH_NODE(node, loop->header) if (node->operation == IR_POLL) block_remove(node);
}

void skip_empty_loops(Graph *graph) {
    if (!graph->has_loops) return;
    EACH_BLOCK(header, graph) {
        Loop loop = {.graph = graph, .header = header};
        if (header->loop_end && is_empty(&loop) && are_results_linear(&loop)) skip_to_end(&loop);
    }
}
