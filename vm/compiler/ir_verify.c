// What the checked build demands of the graph after each pass.
#include "vm/compiler/ir.h"

typedef struct {
    const char *stage;
    uint32_t *positions; // By node id: where it stands among all nodes, from 1. Zero if it is in no block.
    const Node *user;
    const Block *block; // Where the value is needed. For a phi that is the end of a predecessor.
} Verifier;

#define REQUIRE(condition, what, node) CHECK(condition, "after %s, node %u %s", verifier->stage, (node)->id, what)

static void verify_use(Node **value, void *context) {
    const Verifier *verifier = context;
    const Node *used = *value, *user = verifier->user;
    if (is_constant(used) || used->is_virtual) return;
    REQUIRE(verifier->positions[used->id] && !used->replacement, "uses one that has been removed", user);
    REQUIRE(used->kind != KIND_VOID, "uses one that has no value", user);
    REQUIRE(block_dominates(used->block, verifier->block), "uses one that some paths do not compute", user);
    REQUIRE(user->operation == IR_PHI || verifier->positions[used->id] < verifier->positions[user->id],
            "comes before one that it uses", user);
}

static void verify_phi(Verifier *verifier, Node *phi) {
    REQUIRE(!phi->previous || phi->previous->operation == IR_PHI, "is a phi behind other nodes", phi);
    REQUIRE(phi->input_count == phi->block->predecessor_count, "lacks an input for some predecessor", phi);
    for (uint32_t i = 0; i < phi->input_count; i++) {
        REQUIRE(phi->inputs[i] && phi->inputs[i]->kind == phi->kind, "merges values of different kinds", phi);
        verifier->block = phi->block->predecessors[i];
        verify_use(&phi->inputs[i], verifier);
    }
}

static bool needs_state(IrOperation operation) {
    return operation == IR_GUARD || operation == IR_TRAP || operation == IR_POLL || operation == IR_CALL ||
           operation == IR_NEW || operation == IR_NEW_ARRAY || operation == IR_LOCK;
}

static void verify_node(Verifier *verifier, Graph *graph, Node *node) {
    verifier->user = node;
    REQUIRE(!node->is_marked, "is still marked", node);
    REQUIRE(node->state || !needs_state(node->operation), "has no frame state", node);
    REQUIRE(node->next ? node->operation < IR_GOTO : node->operation >= IR_CALL, "does not end its block rightly",
            node);
    if (node->operation == IR_PHI) {
        verify_phi(verifier, node);
        return;
    }
    verifier->block = node->block;
    node_each_input(node, verify_use, verifier);
    node_each_state_value(node, ++graph->visit, verify_use, verifier);
}

static void verify_edges(const Verifier *verifier, const Block *block) {
    for (const Edge *edge = block->successors; edge < block->successors + block->successor_count; edge++) {
        REQUIRE(edge->to->predecessors[edge->predecessor_index] == block, "has an edge that its target lacks",
                block->last);
        REQUIRE(edge->to->index > block->index || edge->to->loop_end == block, "jumps back from inside a loop",
                block->last);
    }
}

void graph_verify(Graph *graph, const char *stage) {
    Verifier verifier = {stage, .positions = NEW_ARRAY(uint32_t, graph->node_count)};
    uint32_t position = 0;
    EACH_BLOCK(block, graph) { EACH_NODE(node, block) verifier.positions[node->id] = ++position; }
    EACH_BLOCK(block, graph) {
        EACH_NODE(node, block) verify_node(&verifier, graph, node);
        verify_edges(&verifier, block);
    }
    free(verifier.positions);
}
